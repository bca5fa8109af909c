#include "desired/source/flux.h"

#include "base/encoding.h"
#include "base/url.h"
#include "desired/source/contact.h"
#include "desired/source/download.h"

char *sv_flux_source_name(struct sv_ref ref)
{
	return sv_format("%s/%s/%s", ref.kind, ref.namespace, ref.name);
}

static const char *take_step(struct sv_pass *pass, const char **rest)
{
	size_t length = strcspn(*rest, "/");
	const char *step = sv_pass_keep(pass, sv_copy_bytes(*rest, length));
	*rest += length + ((*rest)[length] == '/');
	return step;
}

bool sv_flux_chart_url(struct sv_pass *pass, const char *url, struct sv_ref *ref, const char **path)
{
	const char *separator = strstr(url, "://");
	if (!separator)
		return false;
	sv_auto_free char *scheme = sv_copy_bytes(url, (size_t)(separator - url));
	*ref = (struct sv_ref){SV_FLUX_ANY_VERSION, sv_flux_kind_peek(scheme)};
	if (!ref->kind)
		return false;
	*path = separator + strlen("://");
	ref->namespace = take_step(pass, path);
	ref->name = take_step(pass, path);
	return true;
}

/* The API server's path to a URL on SERVICE.NAMESPACE.svc..., or NULL for any other host. */
static char *service_proxy_path(const struct sv_url *url)
{
	json_auto_t *labels = sv_json_split(url->host, '.');
	if (json_array_size(labels) < 3 ||
	    !sv_equal(sv_json_text_peek(json_array_get(labels, 2)), "svc"))
		return NULL;
	sv_auto_free char *service =
		sv_percent_encode(sv_json_text_peek(json_array_get(labels, 0)));
	sv_auto_free char *namespace =
		sv_percent_encode(sv_json_text_peek(json_array_get(labels, 1)));
	sv_auto_buffer path = {0};
	sv_buffer_format(&path, "/api/v1/namespaces/%s/services/%s:%s:%s/proxy", namespace,
			 url->scheme, service, url->port);
	json_auto_t *steps = sv_json_split(url->path, '/');
	sv_json_each(step, steps) {
		sv_auto_free char *encoded = sv_percent_encode(sv_json_text_peek(step));
		if (!sv_one_of(encoded, ".", ".."))
			sv_buffer_format(&path, "/%s", encoded);
	}
	return sv_buffer_take(&path);
}

struct artifact {
	struct sv_renderer *renderer;
	const char *url;
	const char *digest;
	const char *proxy_path; /* or NULL */
};

static bool download(const struct artifact *artifact, struct sv_buffer *body, struct sv_error *err)
{
	struct sv_renderer *renderer = artifact->renderer;
	if (!artifact->proxy_path)
		return sv_download_get(renderer, (struct sv_download){artifact->url}, body, err);
	sv_auto_lease lease = sv_cache_lease(renderer->options.cache);
	if (sv_api_fetch(lease.api, artifact->proxy_path, body, err))
		return true;
	if (sv_error_is_absence(err))
		err->code = SV_UNREACHABLE;
	return sv_fail_within(err, "cannot fetch its artifact through the service proxy");
}

static bool make_artifact(const void *input, struct sv_made *made, struct sv_error *err)
{
	const struct artifact *artifact = input;
	sv_auto_buffer body = {0};
	sv_auto(sv_tree_freep) struct sv_tree *tree = sv_tree_new();
	return download(artifact, &body, err) &&
	       sv_download_check_digest(artifact->digest, &body, err) &&
	       sv_tree_add_archive(tree, body.data, body.length, SV_TREE_MAX_BYTES, err) &&
	       sv_made_tree(made, &tree, true);
}

static const struct sv_tree *artifact_tree(struct sv_pass *pass, const json_t *object,
					   struct sv_error *err)
{
	struct artifact artifact = {pass->renderer, sv_text_at(object, "status", "artifact", "url"),
				    sv_text_at(object, "status", "artifact", "digest")};
	if (!*artifact.url) {
		const char *cause =
			sv_text_at(sv_object_condition_peek(object, "Ready"), "message");
		sv_error_set(err, SV_SOURCE_MISSING, "it has no artifact%s%s", *cause ? ": " : "",
			     cause);
		return NULL;
	}
	sv_auto_url url = {0};
	if (!sv_url_parse(&url, artifact.url, err))
		return NULL;
	sv_auto_free char *proxy_path = service_proxy_path(&url);
	artifact.proxy_path = proxy_path;
	if (!sv_contact_check_artifact(pass, object, proxy_path != NULL, err))
		return NULL;
	return sv_pass_once(pass, SV_INPUTS("artifact", artifact.url, artifact.digest),
			    make_artifact, &artifact, err);
}

struct checkout {
	const char *directory;
	const char *ignore;
};

static bool make_checkout(const void *input, struct sv_made *made, struct sv_error *err)
{
	const struct checkout *checkout = input;
	sv_auto(sv_tree_freep) struct sv_tree *tree = sv_tree_new();
	return sv_tree_add_checkout(tree, checkout->directory, checkout->ignore, err) &&
	       sv_made_tree(made, &tree, true);
}

const struct sv_tree *sv_flux_tree_peek(struct sv_pass *pass, struct sv_ref ref,
					const json_t **object, struct sv_error *err)
{
	sv_auto_free char *name = sv_flux_source_name(ref);
	*object = sv_source_get_peek(pass, ref, err);
	struct checkout checkout = {sv_text_at(pass->renderer->options.checkouts, name),
				    json_string_value(sv_at(*object, "spec", "ignore"))};
	if (*checkout.directory && (*object || err->code == SV_NOT_FOUND))
		return sv_pass_once(pass, SV_INPUTS("checkout", name), make_checkout, &checkout,
				    err);
	if (!*object && err->code != SV_NOT_FOUND)
		return NULL;

	/* Sveltos takes a missing source as empty. We do not: all it supplied would look stale. */
	const struct sv_tree *tree = *object ? artifact_tree(pass, *object, err) : NULL;
	if (tree)
		return tree;
	if (*object)
		sv_error_wrap(err, "%s %s/%s", ref.kind, ref.namespace, ref.name);
	sv_auto_free char *word = sv_shell_word(name);
	sv_error_set(err, err->code, "%s; to use a local checkout, pass --source %s=DIR", err->text,
		     word);
	return NULL;
}
