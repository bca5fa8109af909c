#include "desired/helm/relay/relay.h"

#include "base/encoding.h"
#include "base/file.h"
#include "doc/json_text.h"
#include "kube/transport/discovery.h"

#define JSON "application/json"
#define AGGREGATED JSON ";g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"

enum {
	HTTP_OK = 200,
	HTTP_FORBIDDEN = 403,
	HTTP_NOT_FOUND = 404,
};

/* Takes over `body`. Without one, the answer is that there is no such thing. */
static struct sv_loopback_reply reply_with(json_t *body, const char *content_type)
{
	json_auto_t *held =
		body ? body
		     : json_pack("{ss ss ss ss si ss}", "apiVersion", "v1", "kind", "Status",
				 "status", "Failure", "reason", "NotFound", "code", HTTP_NOT_FOUND,
				 "message", "the server could not find the requested resource");
	return (struct sv_loopback_reply){body ? HTTP_OK : HTTP_NOT_FOUND, content_type,
					  sv_json_dump(held, SV_JSON_PLAIN)};
}

/* Unless the object is there or proved absent, `err` says why. */
static struct sv_loopback_reply look_up(struct sv_lookup_view view, struct sv_ref ref,
					struct sv_error *err)
{
	sv_auto_error cause = {0};
	json_t *found = sv_lookups_answer(view, ref, &cause);
	if (found || cause.code == SV_NOT_FOUND)
		return reply_with(found, JSON);
	sv_error_copy(err, &cause);
	return (struct sv_loopback_reply){HTTP_FORBIDDEN, JSON, sv_copy("")};
}

static char *digest_of(struct sv_loopback_reply reply)
{
	return sv_sha256_hex(reply.body, strlen(reply.body));
}

static const char *step_peek(const json_t *steps, size_t index)
{
	return sv_json_text_peek(json_array_get(steps, index));
}

/* From `at` on, the steps are [namespaces NAMESPACE] RESOURCE [NAME]. */
static bool find_ref(const struct sv_relay *relay, const json_t *steps, size_t at,
		     struct sv_ref *ref)
{
	bool scoped =
		json_array_size(steps) > at + 2 && sv_equal(step_peek(steps, at), "namespaces");
	ref->namespace = scoped ? step_peek(steps, at + 1) : "";
	at += scoped ? 2 : 0;
	ref->name = step_peek(steps, at + 1);
	sv_json_each_member(kind, details,
			    sv_at(relay->capabilities->discovery, "served", ref->api_version))
		if (sv_equal(sv_text_at(details, "resource"), step_peek(steps, at)))
			ref->kind = kind;
	return ref->kind && json_array_size(steps) <= at + 2;
}

static struct sv_loopback_reply reply_with_root(struct sv_relay *relay, bool groups)
{
	bool pretends = relay->pretended && relay->told[groups];
	relay->told[groups] = relay->pretended != NULL;
	return reply_with(
		sv_capabilities_root(pretends ? relay->pretended : relay->capabilities->discovery,
				     groups),
		AGGREGATED);
}

static struct sv_loopback_reply handle(void *context, const json_t *steps, const char *head)
{
	struct sv_relay *relay = context;
	const struct sv_capabilities *capabilities = relay->capabilities;
	const char *root = step_peek(steps, 0);
	bool groups = sv_equal(root, "apis");
	if (sv_equal(root, "version"))
		return reply_with(json_deep_copy(capabilities->version), JSON);
	if (!groups && !sv_equal(root, "api"))
		return reply_with(NULL, JSON);
	/* Helm looks up a list of an unknown kind here, and takes what it gets for an empty one. */
	if (json_array_size(steps) == 1 && !sv_contains(head, "as=APIGroupDiscoveryList"))
		return reply_with(json_pack("{ss}", "kind", "APIVersions"), JSON);
	if (json_array_size(steps) == 1)
		return reply_with_root(relay, groups);

	size_t below = groups ? 3 : 2;
	sv_auto_free char *api_version =
		sv_api_version(groups ? step_peek(steps, 1) : "", step_peek(steps, below - 1));
	struct sv_ref ref = {api_version};
	if (json_array_size(steps) == below)
		return reply_with(sv_capabilities_resources(capabilities->discovery, api_version),
				  JSON);
	if (!find_ref(relay, steps, below, &ref))
		return reply_with(NULL, JSON);
	sv_auto_error ignored = {0}; /* the replay meets it again */
	struct sv_loopback_reply reply = look_up(relay->view, ref, &ignored);
	sv_auto_free char *digest = digest_of(reply);
	json_t *read = sv_ref_to_json(ref);
	sv_json_set_text(read, "digest", digest);
	json_array_append_new(relay->reads, read);
	return reply;
}

static void serve(void *context)
{
	struct sv_relay *relay = context;
	sv_loopback_serve(&relay->server, handle, relay);
}

bool sv_relay_open(struct sv_relay *relay, const char *directory, struct sv_error *err)
{
	if (!sv_loopback_open(&relay->server, err))
		return false;
	relay->service = (struct sv_service){relay->server.socket, serve, relay};
	relay->kubeconfig = sv_format("%s/kubeconfig", directory);
	json_auto_t *config =
		json_pack("{ss s[{ss s{ss}}] s[{ss s{ss}}]}", "current-context", "relay",
			  "contexts", "name", "relay", "context", "cluster", "relay", "clusters",
			  "name", "relay", "cluster", "server", relay->server.url);
	sv_auto_free char *text = sv_json_dump(config, SV_JSON_PLAIN);
	return sv_file_create(relay->kubeconfig, text, strlen(text), err);
}

void sv_relay_close(struct sv_relay *relay)
{
	sv_loopback_close(&relay->server);
	free(relay->kubeconfig);
	json_decref(relay->pretended);
}

void sv_relay_pretend(struct sv_relay *relay, const json_t *kinds)
{
	relay->pretended = json_deep_copy(relay->capabilities->discovery);
	sv_json_each(kind, kinds) {
		struct sv_ref ref = sv_ref_from_json(kind);
		sv_auto_free char *resource = sv_lower(ref.kind);
		sv_discovery_add(relay->pretended, &(struct sv_kind){ref.api_version, NULL,
								     ref.kind, resource, true});
	}
}

bool sv_relay_replay(struct sv_lookup_view view, const json_t *reads, char **difference,
		     struct sv_error *err)
{
	*difference = NULL;
	sv_json_each(read, reads) {
		struct sv_loopback_reply reply = look_up(view, sv_ref_from_json(read), err);
		sv_auto_free char *digest = digest_of(reply);
		free(reply.body);
		if (reply.status == HTTP_FORBIDDEN)
			return false;
		if (!sv_equal(digest, sv_text_at(read, "digest"))) {
			sv_auto_free char *key = sv_ref_key(sv_ref_from_json(read));
			*difference = sv_format("%s %s", key, digest);
			break;
		}
	}
	return true;
}
