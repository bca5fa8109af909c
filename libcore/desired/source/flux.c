#include "desired/source/flux.h"

#include "base/encoding.h"
#include "base/url.h"
#include "desired/files/checkout.h"
#include "desired/source/contact.h"
#include "desired/source/download.h"
#include "doc/json_text.h"

#define MAX_INCLUDED 100
#define PROXY "/proxy"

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
	sv_buffer_format(&path, "/api/v1/namespaces/%s/services/%s:%s:%s" PROXY, namespace,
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
	struct sv_pass *pass;
	const char *url;
	const char *digest;
	const char *proxy_path; /* or NULL */
};

static bool download(const struct artifact *artifact, struct sv_buffer *body, struct sv_error *err)
{
	struct sv_renderer *renderer = artifact->pass->renderer;
	if (!artifact->proxy_path)
		return sv_download_get(renderer, (struct sv_download){artifact->url}, body, err);
	sv_auto_lease lease = sv_cache_lease(renderer->options.cache);
	return sv_api_fetch(lease.api, artifact->proxy_path, body, err) ||
	       sv_fail_within(err, "cannot fetch its artifact through the service proxy");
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

static const struct sv_tree *fetch_once(const struct artifact *artifact, struct sv_error *err)
{
	return sv_pass_once(artifact->pass, SV_INPUTS("artifact", artifact->url, artifact->digest),
			    make_artifact, artifact, err);
}

/* The first artifact stands for all of its service, so a blocked one is waited for once. */
static bool make_first_contact(const void *input, struct sv_made *made, struct sv_error *err)
{
	sv_auto_error cause = {0};
	if (fetch_once(input, &cause) ||
	    (cause.code != SV_UNREACHABLE && cause.code != SV_SERVER_ERROR))
		return sv_made_text(made, sv_copy(""));
	return sv_fail(err, cause.code,
		       "%s; if source-controller is up, a NetworkPolicy may keep the API server "
		       "from its port, as Flux's default one does",
		       cause.text);
}

static const struct sv_tree *fetch_proxied(const struct artifact *artifact, struct sv_error *err)
{
	const char *path = artifact->proxy_path;
	sv_auto_free char *service =
		sv_copy_bytes(path, (size_t)(strstr(strchr(path, ':'), PROXY) - path));
	const struct sv_tree *tree = NULL;
	if (sv_pass_once(artifact->pass, SV_INPUTS("artifact service", service), make_first_contact,
			 artifact, err))
		tree = fetch_once(artifact, err);
	if (!tree && sv_error_is_absence(err))
		err->code = SV_UNREACHABLE;
	return tree;
}

static const struct sv_tree *artifact_tree(struct sv_pass *pass, const json_t *object,
					   struct sv_error *err)
{
	struct artifact artifact = {pass, sv_text_at(object, "status", "artifact", "url"),
				    sv_text_at(object, "status", "artifact", "digest")};
	if (!*artifact.url) {
		const char *cause =
			sv_text_at(sv_object_condition_peek(object, "Ready"), "message");
		sv_error_set(err, SV_UNAVAILABLE, "it has no artifact%s%s", *cause ? ": " : "",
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
	const struct sv_tree *tree =
		proxy_path ? fetch_proxied(&artifact, err) : fetch_once(&artifact, err);
	/* Flux may have replaced the artifact since it wrote the status. */
	if (!tree && err->code == SV_SOURCE_MISSING)
		err->code = SV_UNAVAILABLE;
	return tree;
}

static const char *directory_peek(const struct sv_renderer *renderer, struct sv_ref ref)
{
	sv_auto_free char *name = sv_flux_source_name(ref);
	return sv_text_at(renderer->options.checkouts, name);
}

static struct sv_ref included_ref(struct sv_ref includer, const json_t *include)
{
	return (struct sv_ref){SV_FLUX_ANY_VERSION, "GitRepository", includer.namespace,
			       sv_text_at(include, "repository", "name")};
}

static bool reaches_checkout(const struct sv_renderer *renderer, struct sv_ref ref, json_t *seen)
{
	if (*directory_peek(renderer, ref))
		return true;
	if (!sv_equal(ref.kind, "GitRepository") || sv_at(seen, ref.name))
		return false;
	json_object_set_new(seen, ref.name, json_true());
	/* Too long a chain is refused when it is packed. */
	if (json_object_size(seen) > MAX_INCLUDED)
		return true;
	sv_auto_error ignored = {0}; /* whoever renders it meets the same failure */
	ref.api_version = SV_FLUX_ANY_VERSION;
	const json_t *source = sv_cache_get_peek(renderer->options.cache, ref, &ignored);
	sv_json_each(include, sv_at(source, "spec", "include"))
		if (reaches_checkout(renderer, included_ref(ref, include), seen))
			return true;
	return false;
}

bool sv_flux_rests_on_checkout(const struct sv_renderer *renderer, struct sv_ref ref)
{
	json_auto_t *seen = json_object();
	return json_object_size(renderer->options.checkouts) &&
	       reaches_checkout(renderer, ref, seen);
}

static bool make_checkout(const void *input, struct sv_made *made, struct sv_error *err)
{
	sv_auto(sv_tree_freep) struct sv_tree *tree = sv_tree_new();
	return sv_checkout_pack(input, tree, err) && sv_made_tree(made, &tree, true);
}

static const struct sv_tree *tree_of(struct sv_pass *pass, struct sv_ref ref, const json_t **object,
				     size_t *visits, struct sv_error *err);

/* `checkout` has its own files; this adds what it includes. */
static const struct sv_tree *pack(struct sv_pass *pass, struct sv_ref ref,
				  struct sv_checkout checkout, size_t *visits, struct sv_error *err)
{
	const json_t *includes = sv_at(checkout.spec, "include");
	sv_auto_free const struct sv_tree **included =
		sv_alloc(json_array_size(includes) + 1, sizeof(void *));
	sv_auto_buffer inputs = {0};
	sv_buffer_add(&inputs, checkout.artifact ? checkout.artifact->digest : "");
	for (size_t i = 0; i < json_array_size(includes); i++) {
		const json_t *source = NULL;
		struct sv_ref other = included_ref(ref, json_array_get(includes, i));
		included[i] = tree_of(pass, other, &source, visits, err);
		if (!included[i] && err->code != SV_LIMIT)
			sv_error_wrap(err, "%s %s/%s includes %s", ref.kind, ref.namespace,
				      ref.name, other.name);
		if (!included[i])
			return NULL;
		sv_buffer_add(&inputs, included[i]->digest);
	}
	if (checkout.spec)
		sv_json_write(&inputs, checkout.spec, SV_JSON_GO);
	checkout.included = included;
	sv_auto_free char *name = sv_flux_source_name(ref);
	const struct sv_tree *tree =
		sv_pass_once(pass, SV_INPUTS("checkout", name, sv_buffer_peek(&inputs)),
			     make_checkout, &checkout, err);
	if (!tree)
		sv_error_wrap(err, "%s %s/%s", ref.kind, ref.namespace, ref.name);
	return tree;
}

static const struct sv_tree *tree_of(struct sv_pass *pass, struct sv_ref ref, const json_t **object,
				     size_t *visits, struct sv_error *err)
{
	if (++*visits > MAX_INCLUDED) {
		sv_error_set(err, SV_LIMIT,
			     "%s %s/%s is included in a circle, or among more than %d repositories",
			     ref.kind, ref.namespace, ref.name, MAX_INCLUDED);
		return NULL;
	}
	*object = sv_source_get_peek(pass, ref, err);
	if (!*object && err->code != SV_NOT_FOUND)
		return NULL;
	struct sv_checkout checkout = {ref.kind, sv_at(*object, "spec"),
				       directory_peek(pass->renderer, ref)};
	if (*checkout.directory) {
		sv_pass_excuse(pass);
		return pack(pass, ref, checkout, visits, err);
	}

	/* Sveltos takes a missing source as empty. We do not: all it supplied would look stale. */
	checkout.artifact = *object ? artifact_tree(pass, *object, err) : NULL;
	if (checkout.artifact)
		return sv_flux_rests_on_checkout(pass->renderer, ref)
			       ? pack(pass, ref, checkout, visits, err)
			       : checkout.artifact;
	if (*object)
		sv_error_wrap(err, "%s %s/%s", ref.kind, ref.namespace, ref.name);
	sv_auto_free char *name = sv_flux_source_name(ref);
	sv_auto_free char *word = sv_shell_word(name);
	sv_error_set(err, err->code, "%s; to use a local checkout, pass --source %s=DIR", err->text,
		     word);
	return NULL;
}

const struct sv_tree *sv_flux_tree_peek(struct sv_pass *pass, struct sv_ref ref,
					const json_t **object, struct sv_error *err)
{
	size_t visits = 0;
	return tree_of(pass, ref, object, &visits, err);
}
