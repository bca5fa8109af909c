#include "base/encoding.h"
#include "base/text.h"
#include "kube/http/exchange.h"
#include "kube/http/http.h"
#include "kube/http/remote.h"
#include "kube/http/server.h"
#include "kube/transport/discovery.h"
#include "kube/transport/path.h"

#define ACCEPT_AGGREGATED(version)                                                                 \
	"application/json;g=apidiscovery.k8s.io;v=" version ";as=APIGroupDiscoveryList,"

enum {
	ROOTS = 2,
	LEGACY_VERSIONS_LIMIT = 5000,
};

struct discovering {
	struct sv_exchange roots[ROOTS];
	json_t *document;
	json_t *unlisted; /* group versions that an older server only names */
	struct sv_error *err;
};

static void add_resource(json_t *document, const char *api_version, const char *kind,
			 const char *resource, bool namespaced, const json_t *verbs)
{
	if (strchr(resource, '/'))
		sv_discovery_add_part(document, api_version, kind);
	sv_discovery_add(document, &(struct sv_kind){api_version, NULL, kind, resource, namespaced,
						     sv_json_has_text(verbs, "list")});
}

static void add_unknown(json_t *document, const char *api_version, const char *cause)
{
	sv_json_set_text(sv_json_ensure_object_peek(document, "unknown"), api_version, cause);
}

static void add_aggregated_group(json_t *document, const json_t *group)
{
	sv_json_each(version, sv_at(group, "versions")) {
		sv_auto_free char *api_version =
			sv_api_version(sv_object_name(group), sv_text_at(version, "version"));
		if (sv_equal(sv_text_at(version, "freshness"), "Stale"))
			add_unknown(document, api_version, "its API service does not answer");
		sv_json_each(resource, sv_at(version, "resources")) {
			add_resource(document, api_version,
				     sv_text_at(resource, "responseKind", "kind"),
				     sv_text_at(resource, "resource"),
				     sv_equal(sv_text_at(resource, "scope"), "Namespaced"),
				     sv_at(resource, "verbs"));
			sv_json_each(part, sv_at(resource, "subresources"))
				sv_discovery_add_part(document, api_version,
						      sv_text_at(part, "responseKind", "kind"));
		}
	}
}

static void note_unlisted(struct discovering *state, const json_t *name)
{
	if (sv_path_is_api_version(sv_json_text_peek(name)))
		json_object_set_new(state->unlisted, sv_json_text_peek(name), json_true());
}

static bool read_root(struct discovering *state, struct sv_exchange *root)
{
	json_auto_t *reply = sv_exchange_object(root);
	if (!reply)
		return sv_fail_from(state->err, &root->error);
	/* A server with no groups at all would be taken as proof that no kind exists. */
	if (!json_array_size(sv_at(reply, "items")) && !json_array_size(sv_at(reply, "versions")) &&
	    !json_is_array(sv_at(reply, "groups")))
		return sv_fail(state->err, SV_SERVER_ERROR,
			       "%s lists no APIs; check that the URL is a Kubernetes API server's",
			       sv_buffer_peek(&root->path));
	sv_json_each(group, sv_at(reply, "items"))
		add_aggregated_group(state->document, group);
	sv_json_each(version, sv_at(reply, "versions"))
		note_unlisted(state, version);
	sv_json_each(group, sv_at(reply, "groups")) {
		note_unlisted(state, sv_at(group, "preferredVersion", "groupVersion"));
		sv_json_each(version, sv_at(group, "versions"))
			note_unlisted(state, sv_at(version, "groupVersion"));
	}
	return true;
}

/* NULL without an error when an older server must be asked about each group version. */
static void *read_roots(void *context)
{
	struct discovering *state = context;
	if (!read_root(state, &state->roots[0]) || !read_root(state, &state->roots[1]))
		return NULL;
	return json_object_size(state->unlisted) ? NULL : sv_discovery_new(state->document);
}

static void read_legacy(struct discovering *state, struct sv_exchange *exchange)
{
	const char *api_version = exchange->context;
	json_auto_t *reply = sv_exchange_object(exchange);
	if (exchange->error.code == SV_CANCELLED)
		sv_error_copy(state->err, &exchange->error);
	if (!sv_at(reply, "resources"))
		add_unknown(state->document, api_version,
			    sv_or(exchange->error.text, "the reply lists no resources"));
	sv_json_each(resource, sv_at(reply, "resources"))
		add_resource(state->document, api_version, sv_text_at(resource, "kind"),
			     sv_text_at(resource, "name"), sv_true_at(resource, "namespaced"),
			     sv_at(resource, "verbs"));
}

static struct sv_discovery *ask_each_version(struct sv_api *api, struct discovering *state)
{
	size_t count = json_object_size(state->unlisted), next = 0;
	if (count > LEGACY_VERSIONS_LIMIT) {
		sv_error_set(state->err, SV_LIMIT, "the server names more than %d API versions",
			     LEGACY_VERSIONS_LIMIT);
		return NULL;
	}
	sv_auto_free struct sv_exchange *exchanges = sv_alloc(count, sizeof(*exchanges));
	sv_json_each_member(api_version, named, state->unlisted) {
		exchanges[next].context = (void *)api_version;
		sv_path_add_api_version(&exchanges[next++].path, api_version);
	}
	sv_http_run(api, &(struct sv_http_batch){exchanges, count});
	for (size_t i = 0; i < count; i++) {
		read_legacy(state, &exchanges[i]);
		sv_exchange_clear(&exchanges[i]);
	}
	return state->err->code ? NULL : sv_discovery_new(state->document);
}

/* A relay answers in its own name for a server that it has no way to. */
static void explain_relay(const struct sv_server *server, int status, struct sv_error *err)
{
	if (!server->way_around || !status)
		return;
	/* Karmada's proxy passes on Go's words for a dead server, with a 500. */
	bool dial_failed = status == 500 && (sv_contains(err->text, "dial tcp") ||
					     sv_contains(err->text, "timeout"));
	if (status == 404)
		sv_error_set(err, SV_NO_ACCESS, "no proxy is served for it");
	else if ((status >= 502 && status <= 504) || dial_failed)
		sv_error_set(err, SV_UNREACHABLE, "its proxy cannot reach it: %s", err->text);
	else
		sv_error_wrap(err, "through its proxy");
	sv_error_set(err, err->code, "%s; %s", err->text, server->way_around);
}

static struct sv_discovery *discover(struct sv_api *api, struct discovering *state)
{
	static const char *const paths[ROOTS] = {"/api", "/apis"};
	for (size_t i = 0; i < ROOTS; i++) {
		sv_buffer_add(&state->roots[i].path, paths[i]);
		state->roots[i].accept =
			ACCEPT_AGGREGATED("v2") ACCEPT_AGGREGATED("v2beta1") "application/json";
	}
	sv_http_run(api, &(struct sv_http_batch){state->roots, ROOTS});
	sv_auto_buffer key = {0};
	for (size_t i = 0; i < ROOTS; i++) {
		const struct sv_exchange *root = &state->roots[i];
		if (root->error.code) {
			sv_error_copy(state->err, &root->error);
			explain_relay(api->endpoint->backend, root->status, state->err);
			return NULL;
		}
		sv_auto_free char *digest =
			sv_sha256_hex(sv_buffer_peek(&root->reply), root->reply.length);
		sv_buffer_add(&key, digest);
	}
	struct sv_discovery *discovery = sv_discovery_share(key.data, read_roots, state);
	return discovery || state->err->code ? discovery : ask_each_version(api, state);
}

struct sv_discovery *sv_remote_discover(struct sv_api *api, struct sv_error *err)
{
	sv_auto_error failure = {0};
	json_auto_t *document = json_object();
	json_auto_t *unlisted = json_object();
	struct discovering state = {.document = document, .unlisted = unlisted, .err = &failure};
	struct sv_discovery *discovery = discover(api, &state);
	for (size_t i = 0; i < ROOTS; i++)
		sv_exchange_clear(&state.roots[i]);
	if (!discovery)
		sv_error_copy(err, &failure);
	return discovery;
}
