#include "fleet/routes.h"

#include "base/file.h"
#include "base/text.h"
#include "doc/document.h"

#define CONFIG_API "kubectl-sveltos/v1"

struct route {
	struct sv_pattern cluster;
	json_t *flags;
};

struct sv_routes {
	struct route *all;
	size_t count;
	char *kubeconfig; /* where a context is looked up unless its route names a file */
};

static struct route *add_route(struct sv_routes *routes, const char *cluster, struct sv_error *err)
{
	struct route *route = SV_APPEND(routes->all, routes->count);
	route->flags = json_object();
	sv_json_set_text(route->flags, "kubeconfig", routes->kubeconfig);
	if (!sv_pattern_parse_cluster(&route->cluster, cluster, err))
		return NULL;
	/* Names repeat across namespaces, and prune must not reach the wrong cluster. */
	if (route->cluster.namespace)
		return route;
	sv_error_set(err, SV_INVALID, "\"%s\" lacks the cluster's namespace; write NAMESPACE/%s",
		     cluster, cluster);
	return NULL;
}

static struct route *route_for_flag(struct sv_routes *routes, const char *cluster,
				    struct sv_error *err)
{
	for (size_t i = 0; i < routes->count; i++)
		if (sv_equal(routes->all[i].cluster.text, cluster))
			return &routes->all[i];
	return add_route(routes, cluster, err);
}

static bool add_flags(struct sv_routes *routes, const json_t *values, const char *key,
		      struct sv_error *err)
{
	sv_json_each(value, values) {
		const char *text = sv_json_text_peek(value);
		const char *equals = strchr(text, '=');
		if (!equals || !equals[1])
			return sv_fail(err, SV_INVALID,
				       "--cluster-%s \"%s\": write NAMESPACE/NAME=%s", key, text,
				       sv_equal(key, "context") ? "CONTEXT" : "FILE");
		sv_auto_free char *cluster = sv_copy_bytes(text, (size_t)(equals - text));
		struct route *route = route_for_flag(routes, cluster, err);
		if (!route)
			return sv_fail_within(err, "--cluster-%s", key);
		sv_json_set_text(route->flags, key, equals + 1);
	}
	return true;
}

static bool check_keys(const json_t *map, const char *const *known, const char *expected,
		       struct sv_error *err)
{
	if (!json_is_object(map))
		return sv_fail(err, SV_INVALID, "expected a map with %s", expected);
	sv_json_each_member(key, value, map) {
		if (!sv_among(key, known))
			return sv_fail(err, SV_INVALID, "unknown key \"%s\"; expected %s", key,
				       expected);
		if (!json_is_string(value) && !sv_equal(key, "clusters"))
			return sv_fail(err, SV_INVALID, "%s must be text; put it in quotes", key);
	}
	return true;
}

static char *resolve_path(const char *config, const char *path)
{
	const char *home = getenv("HOME");
	if (home && sv_starts(path, "~/"))
		return sv_format("%s%s", home, path + 1);
	return sv_file_beside(config, path);
}

static bool add_entry(struct sv_routes *routes, const char *config, const json_t *entry,
		      struct sv_error *err)
{
	static const char *const keys[] = {"name", "kubeconfig", "context", NULL};
	if (!check_keys(entry, keys, "name, and kubeconfig or context", err))
		return false;
	const char *kubeconfig = sv_text_at(entry, "kubeconfig");
	const char *context = sv_text_at(entry, "context");
	if (!*kubeconfig && !*context)
		return sv_fail(err, SV_INVALID, "give a kubeconfig, a context or both");
	struct route *route = add_route(routes, sv_text_at(entry, "name"), err);
	if (!route)
		return false;
	sv_auto_free char *path = *kubeconfig ? resolve_path(config, kubeconfig) : NULL;
	sv_json_set_text(route->flags, "kubeconfig", path);
	sv_json_set_text(route->flags, "context", context);
	return true;
}

static bool add_document(struct sv_routes *routes, const char *path, const json_t *config,
			 struct sv_error *err)
{
	static const char *const keys[] = {"apiVersion", "kind", "clusters", NULL};
	if (!check_keys(config, keys, "apiVersion, kind and clusters", err))
		return false;
	const char *version = sv_or(sv_text_at(config, "apiVersion"), CONFIG_API);
	if (!sv_equal(version, CONFIG_API))
		return sv_fail(err, SV_INVALID,
			       "apiVersion is \"%s\", but this release reads " CONFIG_API, version);
	const json_t *entries = sv_at(config, "clusters");
	if (entries && !json_is_array(entries) && !json_is_null(entries))
		return sv_fail(err, SV_INVALID,
			       "clusters must be a list of entries with a name each");
	for (size_t i = 0; i < json_array_size(entries); i++)
		if (!add_entry(routes, path, json_array_get(entries, i), err))
			return sv_fail_within(err, "entry %zu of clusters", i + 1);
	return true;
}

static bool add_file(struct sv_routes *routes, const char *path, struct sv_error *err)
{
	json_auto_t *documents = sv_document_read(path, SV_DOCUMENT_SETTINGS, NULL, err);
	if (!documents)
		return false;
	sv_json_each(config, documents)
		if (!add_document(routes, path, config, err))
			return sv_fail_within(err, "%s", path);
	return true;
}

static bool add_config(struct sv_routes *routes, const char *given, struct sv_error *err)
{
	given = sv_or(given, sv_environment_peek("KUBECTL_SVELTOS_CONFIG"));
	if (*given)
		return add_file(routes, given, err);
	const char *base = sv_environment_peek("XDG_CONFIG_HOME");
	sv_auto_free char *usual =
		sv_format("%s%s/kubectl-sveltos/config.yaml",
			  sv_or(base, sv_environment_peek("HOME")), *base ? "" : "/.config");
	return !sv_file_exists(usual) || add_file(routes, usual, err);
}

struct sv_routes *sv_routes_load(const struct sv_options *options, struct sv_error *err)
{
	struct sv_routes *routes = sv_alloc(1, sizeof(*routes));
	routes->kubeconfig = sv_copy(sv_or(options->kubeconfig, ""));
	if (add_flags(routes, options->cluster_kubeconfig, "kubeconfig", err) &&
	    add_flags(routes, options->cluster_context, "context", err) &&
	    add_config(routes, options->config, err))
		return routes;
	sv_routes_free(routes);
	return NULL;
}

void sv_routes_free(struct sv_routes *routes)
{
	if (!routes)
		return;
	for (size_t i = 0; i < routes->count; i++) {
		sv_pattern_clear(&routes->all[i].cluster);
		json_decref(routes->all[i].flags);
	}
	free(routes->all);
	free(routes->kubeconfig);
	free(routes);
}

const json_t *sv_routes_find_peek(const struct sv_routes *routes, const struct sv_cluster *cluster,
				  struct sv_error *err)
{
	for (size_t i = 0; i < routes->count; i++) {
		const struct route *route = &routes->all[i];
		if (!sv_pattern_matches(&route->cluster, cluster->type, cluster->namespace,
					cluster->name))
			continue;
		if (route->cluster.kind || !cluster->has_namesake)
			return route->flags;
		sv_error_set(
			err, SV_NO_ACCESS,
			"the way in given for %s fits a SveltosCluster and a CAPI Cluster; write "
			"Sveltos/%s or Capi/%s",
			cluster->id, cluster->id, cluster->id);
		return NULL;
	}
	return NULL;
}
