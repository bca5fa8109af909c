/* Pulls an artifact by the OCI distribution protocol. */
#include "base/encoding.h"
#include "desired/source/download.h"
#include "doc/json_text.h"

#define MOST_LAYERS 256
#define MANIFEST_TYPES                                                                             \
	"application/vnd.oci.image.manifest.v1+json, "                                             \
	"application/vnd.docker.distribution.manifest.v2+json"

struct registry {
	const struct sv_renderer *renderer;
	struct sv_download download;
	char *repository; /* its URL under /v2/ */
	char *token;
	bool plain_http;
};

static void registry_clear(struct registry *registry)
{
	free(registry->repository);
	free(registry->token);
}

static char *parameter(const char *challenge, const char *name)
{
	sv_auto_free char *opening = sv_format("%s=\"", name);
	const char *value = strstr(challenge, opening);
	value = value ? value + strlen(opening) : "";
	return sv_copy_bytes(value, strcspn(value, "\""));
}

static bool fetch_token(struct registry *registry, const char *challenge, struct sv_error *err)
{
	static const char *const names[] = {"service", "scope"};
	sv_auto_free char *realm = parameter(challenge, "realm");
	if (!registry->plain_http && !sv_starts(realm, "https://"))
		return sv_fail(err, SV_UNAUTHORIZED, "the registry asks for a login without TLS");
	sv_auto_buffer url = {0};
	sv_buffer_add(&url, realm);
	for (size_t i = 0; i < SV_COUNT(names); i++) {
		sv_auto_free char *value = parameter(challenge, names[i]);
		sv_auto_free char *encoded = sv_percent_encode(value);
		sv_buffer_format(&url, "%c%s=%s", strchr(url.data, '?') ? '&' : '?', names[i],
				 encoded);
	}
	struct sv_download download = registry->download;
	download.url = url.data;
	sv_auto_buffer body = {0};
	if (!sv_download_get(registry->renderer, download, &body, err))
		return sv_fail_within(err, "cannot log in to the registry");
	json_auto_t *reply = sv_json_parse(sv_buffer_peek(&body), body.length, err);
	registry->token =
		sv_copy(sv_or(sv_text_at(reply, "token"), sv_text_at(reply, "access_token")));
	return reply != NULL;
}

static bool get(struct registry *registry, const char *collection, const char *name,
		struct sv_buffer *body, struct sv_error *err)
{
	sv_auto_free char *url = sv_format("%s/%s/%s", registry->repository, collection, name);
	sv_auto_buffer challenge = {0};
	struct sv_download download = registry->download;
	download.url = url;
	download.accept = MANIFEST_TYPES ", */*";
	download.token = registry->token;
	download.challenge = &challenge;
	if (sv_download_get(registry->renderer, download, body, err))
		return !strchr(name, ':') || sv_download_check_digest(name, body, err);
	if (err->code != SV_UNAUTHORIZED || registry->token ||
	    !sv_contains(challenge.data, "Bearer "))
		return false;
	sv_buffer_clear(body);
	return fetch_token(registry, challenge.data, err) &&
	       get(registry, collection, name, body, err);
}

bool sv_is_docker_hub(const char *host)
{
	return sv_one_of(host, "docker.io", "index.docker.io", "registry-1.docker.io",
			 "registry.hub.docker.com");
}

/* oci://HOST/REPOSITORY, then :TAG, @DIGEST or both. Gives the digest, or else the tag. */
static const char *locate(struct registry *registry, struct sv_error *err)
{
	const char *host = registry->download.url + strlen("oci://");
	const char *path = host + strcspn(host, "/");
	const char *end = path + strcspn(path, ":@");
	if (!*end || !end[1]) {
		sv_error_set(err, SV_INVALID, "expected oci://HOST/REPOSITORY:TAG");
		return NULL;
	}
	if (sv_starts(host, "docker.io/"))
		registry->repository =
			sv_format("https://registry-1.docker.io/v2%.*s", (int)(end - path), path);
	else
		registry->repository =
			sv_format("%s://%.*s/v2%.*s", registry->plain_http ? "http" : "https",
				  (int)(path - host), host, (int)(end - path), path);
	return (strchr(end, '@') ? strchr(end, '@') : end) + 1;
}

bool sv_download_layers(const struct sv_renderer *renderer, struct sv_download download,
			bool plain_http, sv_layer_taker *take, void *context, struct sv_error *err)
{
	sv_auto(registry_clear) struct registry registry = {renderer, download,
							    .plain_http = plain_http};
	const char *reference = locate(&registry, err);
	sv_auto_buffer text = {0};
	if (!reference || !get(&registry, "manifests", reference, &text, err))
		return false;
	json_auto_t *manifest = sv_json_parse(sv_buffer_peek(&text), text.length, err);
	size_t count = json_array_size(sv_at(manifest, "layers"));
	if (!count || count > MOST_LAYERS)
		return sv_fail(err, SV_INVALID, "the artifact has %zu layers; it needs 1 to %d",
			       count, MOST_LAYERS);
	sv_json_each(layer, sv_at(manifest, "layers")) {
		sv_auto_buffer bytes = {0};
		if (!get(&registry, "blobs", sv_text_at(layer, "digest"), &bytes, err) ||
		    !take(context, &bytes, err))
			return false;
	}
	return true;
}
