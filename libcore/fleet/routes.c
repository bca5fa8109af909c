#include "fleet/routes.h"

#include "base/file.h"
#include "base/text.h"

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
	if (route->cluster.namespace || route->cluster.kind)
		return route;
	sv_error_set(err, SV_INVALID,
		     "\"%s\" lacks the cluster's namespace; write NAMESPACE/%s, or Karmada/%s for "
		     "a member",
		     cluster, cluster, cluster);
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

static char *resolve_path(const char *config, const char *path)
{
	const char *home = getenv("HOME");
	if (home && sv_starts(path, "~/"))
		return sv_format("%s%s", home, path + 1);
	return sv_file_beside(config, path);
}

static bool add_entry(void *routes, const char *config, const json_t *entry, struct sv_error *err)
{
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

struct sv_routes *sv_routes_load(const struct sv_options *options, const struct sv_config *config,
				 struct sv_error *err)
{
	const struct sv_config_section section = {"clusters",
						  SV_WORDS("name", "kubeconfig", "context"),
						  "name, and kubeconfig or context", add_entry};
	struct sv_routes *routes = sv_alloc(1, sizeof(*routes));
	routes->kubeconfig = sv_copy(sv_or(options->kubeconfig, ""));
	if (add_flags(routes, options->cluster_kubeconfig, "kubeconfig", err) &&
	    add_flags(routes, options->cluster_context, "context", err) &&
	    sv_config_each(config, &section, routes, err))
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
