#include "base/text.h"
#include "doc/json_text.h"
#include "kube/http/exchange.h"
#include "kube/http/http.h"
#include "kube/http/remote.h"
#include "kube/http/server.h"
#include "kube/transport/path.h"

static const struct {
	const char *method, *content_type;
} verbs[] = {
	[SV_GET] = {"GET"},
	[SV_CREATE] = {"POST", "application/json"},
	[SV_REPLACE] = {"PUT", "application/json"},
	[SV_APPLY] = {"PATCH", "application/apply-patch+yaml"},
	[SV_JSON_PATCH] = {"PATCH", "application/json-patch+json"},
	[SV_MERGE_PATCH] = {"PATCH", "application/merge-patch+json"},
	[SV_DELETE] = {"DELETE", "application/json"},
};

/* With a body, the server ignores ?dryRun and really deletes. */
static char *delete_options(const struct sv_call *call)
{
	json_auto_t *options =
		json_is_object(call->body) ? json_deep_copy(call->body) : json_object();
	if (call->dry_run)
		json_object_set_new(options, "dryRun", json_pack("[s]", "All"));
	return sv_json_dump(options, SV_JSON_PLAIN);
}

static void prepare(struct sv_exchange *exchange, const struct sv_calling *calling)
{
	const struct sv_call *call = calling->call;
	struct sv_buffer *path = &exchange->path;
	exchange->method = verbs[call->verb].method;
	exchange->content_type = verbs[call->verb].content_type;
	exchange->accept = call->metadata_only ? SV_ACCEPT_METADATA("PartialObjectMetadata") : NULL;
	sv_path_add_collection(path, calling->kind, calling->namespace);
	if (call->verb != SV_CREATE || !sv_empty(call->subresource))
		sv_path_add_segment(path, call->ref.name);
	sv_path_add_segment(path, call->subresource);
	if (call->verb == SV_GET)
		return;
	exchange->writes = !call->dry_run;
	sv_path_add_query(path, "dryRun", call->dry_run ? "All" : NULL);
	if (call->verb == SV_DELETE) {
		exchange->body = delete_options(call);
		return;
	}
	sv_path_add_query(path, "fieldManager", sv_or(call->field_manager, "kubectl-sveltos"));
	sv_path_add_query(path, "force", call->verb == SV_APPLY ? "true" : NULL);
	/* The server reads an apply as YAML, which has no place for raw control characters. */
	exchange->body = sv_json_dump(call->body, SV_JSON_PLAIN | SV_JSON_INERT);
}

/* A proxy, or a server that lost the kind, also answers 404, but does not name the object. */
static bool proves_absence(const json_t *status, const struct sv_calling *calling)
{
	const char *kind = sv_text_at(status, "details", "kind");
	const char *name = sv_text_at(status, "details", "name");
	if (!*name)
		return false;
	if (sv_equal(kind, "namespaces") && sv_equal(name, calling->namespace))
		return true;
	return sv_equal(name, calling->call->ref.name) &&
	       sv_one_of(kind, calling->kind->resource, calling->kind->kind, "");
}

static bool answers(const json_t *reply, const struct sv_call *call)
{
	if (sv_equal(sv_object_kind(reply), "Status"))
		return call->verb != SV_GET && sv_equal(sv_text_at(reply, "status"), "Success");
	if (call->verb == SV_CREATE || !sv_empty(call->subresource))
		return *sv_object_kind(reply);
	return sv_equal(sv_object_name(reply), call->ref.name);
}

static void interpret(struct sv_exchange *exchange, const struct sv_calling *calling)
{
	struct sv_call *call = calling->call;
	json_auto_t *reply = sv_exchange_object(exchange);
	if (reply && !answers(reply, call))
		sv_error_set(
			&exchange->error, SV_SERVER_ERROR,
			"the reply is not the %s that was asked for; check for a proxy in between",
			calling->kind->kind);
	if (exchange->status == 404 && proves_absence(exchange->refusal, calling))
		sv_error_set(&exchange->error, SV_NOT_FOUND, "%s",
			     sv_or(sv_text_at(exchange->refusal, "message"), "not found"));
	call->status = exchange->status;
	call->reply = json_incref(exchange->error.code ? exchange->refusal : reply);
	if (exchange->error.code)
		sv_error_copy(&call->error, &exchange->error);
}

static void send_calls(struct sv_api *api, struct sv_calling *callings, size_t count)
{
	sv_auto_free struct sv_exchange *exchanges = sv_alloc(count, sizeof(*exchanges));
	for (size_t i = 0; i < count; i++) {
		const struct sv_call *call = callings[i].call;
		prepare(&exchanges[i], &callings[i]);
		if (api->options.secrets && (call->confidential || sv_object_is_secret(call->body)))
			exchanges[i].confidential = call->body;
	}
	sv_http_run(api, &(struct sv_http_batch){exchanges, count});
	for (size_t i = 0; i < count; i++) {
		interpret(&exchanges[i], &callings[i]);
		sv_exchange_clear(&exchanges[i]);
	}
}

static bool fetch(struct sv_api *api, const char *path, struct sv_buffer *body,
		  struct sv_error *err)
{
	sv_auto(sv_exchange_clear) struct sv_exchange exchange = {.accept = "application/json, */*",
								  .limit = SV_HTTP_DOWNLOAD_LIMIT};
	sv_buffer_add(&exchange.path, path);
	sv_http_run(api, &(struct sv_http_batch){&exchange, 1});
	if (exchange.error.code)
		return sv_fail(err, exchange.status == 404 ? SV_NOT_FOUND : exchange.error.code,
			       "%s", exchange.error.text);
	sv_buffer_add_bytes(body, sv_buffer_peek(&exchange.reply), exchange.reply.length);
	return true;
}

static void release(void *server)
{
	sv_server_free(server);
}

const struct sv_transport sv_remote_transport = {
	sv_remote_discover, sv_remote_list, send_calls, fetch, sv_remote_watch, release,
};
