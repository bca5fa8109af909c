#include "kube/api.h"

#include "base/encoding.h"
#include "base/text.h"
#include "kube/http/http.h"
#include "kube/transport/discovery.h"
#include "kube/transport/path.h"
#include "kube/transport/read.h"
#include "kube/transport/recorder.h"

struct sv_api *sv_api_open(struct sv_endpoint *endpoint, const struct sv_api_options *options)
{
	struct sv_api *api = sv_alloc(1, sizeof(*api));
	api->endpoint = endpoint;
	if (options)
		api->options = *options;
	api->member = sv_copy(sv_or(api->options.member, ""));
	if (!*api->member)
		api->options.recorder = NULL;
	/* A snapshot cannot replay a dry run. */
	if (api->options.recorder)
		api->options.permit = SV_PERMIT_READ;
	return api;
}

void sv_api_close(struct sv_api *api)
{
	if (!api)
		return;
	sv_http_free(api->http);
	free(api->member);
	free(api);
}

const json_t *sv_api_namespaces_peek(const struct sv_api *api)
{
	return api->options.namespaces;
}

static bool discover(struct sv_api *api, struct sv_error *err)
{
	struct sv_endpoint *endpoint = api->endpoint;
	struct sv_recorder *recorder = api->options.recorder;
	if (api->discovery)
		return true;
	if (sv_recorder_recall_outage(recorder, api->member, err))
		return false;
	pthread_mutex_lock(&endpoint->discovery_lock);
	if (!endpoint->discovery)
		endpoint->discovery = endpoint->transport->discover(api, err);
	api->discovery = endpoint->discovery;
	pthread_mutex_unlock(&endpoint->discovery_lock);
	if (!api->discovery) {
		sv_recorder_add_gap(recorder, api->member, err);
		return false;
	}
	json_auto_t *document = recorder ? sv_discovery_document(api->discovery) : NULL;
	sv_recorder_add_discovery(recorder, api->member, document);
	return true;
}

const struct sv_kind *sv_api_kind_peek(struct sv_api *api, const char *api_version,
				       const char *kind, struct sv_error *err)
{
	return discover(api, err) ? sv_discovery_kind_peek(api->discovery, api_version, kind, err)
				  : NULL;
}

const struct sv_kinds *sv_api_kinds_peek(struct sv_api *api, struct sv_error *err)
{
	return discover(api, err) ? sv_discovery_kinds_peek(api->discovery) : NULL;
}

json_t *sv_api_discovery(struct sv_api *api, struct sv_error *err)
{
	return discover(api, err) ? sv_discovery_document(api->discovery) : NULL;
}

void sv_api_set_discreet(struct sv_api *api, bool discreet)
{
	api->discreet = discreet;
}

/* `outage` holds a failure of discovery, so that a batch does not repeat it for each entry. */
static const struct sv_kind *resolve(struct sv_api *api, const char *api_version, const char *kind,
				     struct sv_error *outage, struct sv_error *err)
{
	if (!outage->code && discover(api, outage))
		return sv_discovery_kind_peek(api->discovery, api_version, kind, err);
	sv_error_copy(err, outage);
	return NULL;
}

static bool check_segment(const char *what, const char *name, struct sv_error *err)
{
	return sv_path_is_segment(name) ||
	       sv_fail(err, SV_INVALID, "\"%s\" is not a valid %s", sv_or(name, ""), what);
}

/* The namespace to put in the URL, or NULL if it may not be read. */
static const char *scope_peek(const struct sv_api *api, const struct sv_kind *kind,
			      const char *namespace, struct sv_error *err)
{
	const json_t *allowed = api->options.namespaces;
	if (!kind->namespaced)
		return "";
	namespace = sv_or(namespace, "");
	if (*namespace && !check_segment("namespace", namespace, err))
		return NULL;
	if (!json_array_size(allowed) || sv_json_has_text(allowed, namespace))
		return namespace;
	sv_auto_free char *names = sv_json_join(allowed, ", ");
	sv_error_set(err, SV_NO_ACCESS,
		     "%s in %s%s are outside the cluster's watch-namespaces (%s)", kind->resource,
		     *namespace ? "namespace " : "all namespaces", namespace, names);
	return NULL;
}

static bool plan_listing(struct sv_listing *listing, struct sv_api *api, struct sv_list *list,
			 struct sv_error *outage, struct sv_error *err)
{
	const struct sv_kind *kind = resolve(api, list->api_version, list->kind, outage, err);
	const char *namespace = kind ? scope_peek(api, kind, list->namespace, err) : NULL;
	/* A snapshot answers other commands too, and they may want managedFields. */
	*listing = (struct sv_listing){api, list, kind, namespace,
				       list->skip_managed_fields && !api->options.recorder};
	/* A snapshot is recorded as the objects arrive. */
	listing->packed = list->each_packed && !api->options.recorder;
	return namespace != NULL;
}

/* Takes over `read`. */
static void record(const struct sv_api *api, json_t *read, const struct sv_error *outcome)
{
	sv_recorder_add_read(api->options.recorder, api->member, read, outcome);
	json_decref(read);
}

bool sv_api_list(struct sv_api *api, struct sv_list *lists, size_t count)
{
	sv_auto_free struct sv_listing *listings = sv_alloc(count + 1, sizeof(*listings));
	sv_auto_error outage = {0};
	size_t planned = 0;
	for (size_t i = 0; i < count; i++) {
		sv_list_clear(&lists[i]);
		lists[i].items = lists[i].each ? NULL : json_array();
		planned +=
			plan_listing(&listings[planned], api, &lists[i], &outage, &lists[i].error);
	}
	if (planned)
		api->endpoint->transport->list(api, listings, planned);
	bool ok = planned == count;
	for (size_t i = 0; i < planned; i++) {
		ok = ok && !listings[i].list->error.code;
		if (api->options.recorder)
			record(api, sv_read_of_list(&listings[i]), &listings[i].list->error);
	}
	return ok;
}

void sv_list_clear(struct sv_list *list)
{
	json_decref(list->items);
	free(list->resource_version);
	list->items = NULL;
	list->resource_version = NULL;
	sv_error_clear(&list->error);
}

static bool check_call(const struct sv_api *api, struct sv_call *call)
{
	struct sv_error *err = &call->error;
	enum sv_permit needed = call->dry_run ? SV_PERMIT_DRY_RUN : SV_PERMIT_WRITE;
	if (call->verb != SV_GET && needed > api->options.permit)
		return sv_fail(err, SV_FORBIDDEN, "this command may not change %s %s",
			       call->ref.kind, sv_or(call->ref.name, ""));
	if (!sv_empty(call->subresource))
		return check_segment("subresource", call->subresource, err) &&
		       check_segment("name", call->ref.name, err);
	/* Without a name, a DELETE would take the whole collection. */
	return call->verb == SV_CREATE || check_segment("name", call->ref.name, err);
}

static bool plan_calling(struct sv_calling *calling, struct sv_api *api, struct sv_call *call,
			 struct sv_error *outage)
{
	struct sv_ref ref = call->ref;
	if (!check_call(api, call))
		return false;
	const struct sv_kind *kind = resolve(api, ref.api_version, ref.kind, outage, &call->error);
	if (!kind)
		return false;
	if (kind->namespaced && sv_empty(ref.namespace))
		return sv_fail(&call->error, SV_INVALID, "%s %s needs a namespace", ref.kind,
			       sv_or(ref.name, ""));
	*calling =
		(struct sv_calling){call, kind, scope_peek(api, kind, ref.namespace, &call->error)};
	return calling->namespace != NULL;
}

static void admit_reply(struct sv_api *api, const struct sv_calling *calling)
{
	const struct sv_call *call = calling->call;
	if (call->verb != SV_GET || !sv_empty(call->subresource))
		return;
	if (!call->error.code)
		sv_api_admit(api, calling->kind, call->reply, call->metadata_only);
	else if (api->options.recorder)
		record(api, sv_read_of_get(calling), &call->error);
}

bool sv_api_call(struct sv_api *api, struct sv_call *calls, size_t count)
{
	sv_auto_free struct sv_calling *callings = sv_alloc(count + 1, sizeof(*callings));
	sv_auto_error outage = {0};
	size_t planned = 0;
	for (size_t i = 0; i < count; i++) {
		sv_call_clear(&calls[i]);
		planned += plan_calling(&callings[planned], api, &calls[i], &outage);
	}
	if (planned)
		api->endpoint->transport->call(api, callings, planned);
	bool ok = planned == count;
	for (size_t i = 0; i < planned; i++) {
		ok = ok && !callings[i].call->error.code;
		admit_reply(api, &callings[i]);
	}
	return ok;
}

void sv_call_clear(struct sv_call *call)
{
	json_decref(call->reply);
	call->reply = NULL;
	call->status = 0;
	sv_error_clear(&call->error);
}

json_t *sv_api_get(struct sv_api *api, struct sv_ref ref, struct sv_error *err)
{
	sv_auto(sv_call_clear) struct sv_call call = {SV_GET, ref};
	if (sv_api_call(api, &call, 1))
		return json_incref(call.reply);
	sv_error_copy(err, &call.error);
	return NULL;
}

static bool check_path(const char *path, struct sv_error *err)
{
	sv_auto_free char *lower = sv_lower(path);
	sv_auto_free char *route = sv_format("%.*s/", (int)strcspn(lower, "?"), lower);
	if (*path != '/' || strpbrk(path, " #\\") || sv_contains(route, "/../") ||
	    sv_contains(route, "%2e"))
		return sv_fail(err, SV_INVALID, "\"%s\" is not a valid path", path);
	return true;
}

bool sv_api_fetch(struct sv_api *api, const char *path, struct sv_buffer *body,
		  struct sv_error *err)
{
	if (!check_path(path, err))
		return false;
	sv_auto_error outcome = {0};
	size_t start = body->length;
	bool ok = api->endpoint->transport->fetch(api, path, body, &outcome);
	if (api->options.recorder) {
		sv_auto_free char *encoded =
			sv_base64_encode(sv_buffer_peek(body) + start, body->length - start);
		record(api, sv_read_of_path(path, encoded), &outcome);
	}
	return ok || sv_fail_from(err, &outcome);
}

bool sv_api_watch(struct sv_api *api, struct sv_list *lists, size_t count, long timeout_ms,
		  bool (*each)(void *context, size_t list, const char *type, json_t *object),
		  void *context, struct sv_error *err)
{
	sv_auto_free struct sv_listing *listings = sv_alloc(count + 1, sizeof(*listings));
	sv_auto_error outage = {0};
	for (size_t i = 0; i < count; i++)
		if (!plan_listing(&listings[i], api, &lists[i], &outage, err))
			return false;
	return api->endpoint->transport->watch(
		api, listings, count, &(struct sv_watching){timeout_ms, each, context}, err);
}
