#include "fleet/visit.h"

#include "base/map.h"
#include "base/text.h"
#include "kube/recorder.h"

/* One credential's way in, or why there is none. */
struct way {
	const char *route;
	struct sv_endpoint *own_endpoint;
	struct sv_endpoint *endpoint;
	struct sv_api *api;
	struct sv_error error;
};

struct sv_visit {
	const struct sv_access *access;
	const struct sv_cluster *cluster;
	char *member;
	struct sv_map ways; /* by tenant; "" is the admin */
	struct sv_api *management;
	char *identity;
};

static const struct sv_ref kube_system = {"v1", "Namespace", "", "kube-system"};

struct sv_visit *sv_visit_begin(const struct sv_access *access, const struct sv_cluster *cluster)
{
	struct sv_visit *visit = sv_alloc(1, sizeof(*visit));
	visit->access = access;
	visit->cluster = cluster;
	visit->member = sv_format("clusters/%s/%s", cluster->type, cluster->id);
	return visit;
}

static void way_free(void *value)
{
	struct way *way = value;
	sv_api_close(way->api);
	sv_endpoint_free(way->own_endpoint);
	sv_error_clear(&way->error);
	free(way);
}

void sv_visit_end(struct sv_visit *visit)
{
	if (!visit)
		return;
	sv_map_clear(&visit->ways, way_free);
	sv_api_close(visit->management);
	free(visit->identity);
	free(visit->member);
	free(visit);
}

/* Whether the controller, dialling `server` from its pod, reaches its own cluster. */
static bool points_home(const struct sv_access *access, const char *server)
{
	if (sv_equal(server, sv_endpoint_server_peek(access->management)))
		return true;
	if (!sv_starts(server, "https://"))
		return false;
	const char *start = server + strlen("https://");
	bool bracketed = *start == '[';
	start += bracketed;
	size_t length = strcspn(start, bracketed ? "]" : ":/");
	sv_auto_free char *host = sv_copy_bytes(start, length);
	if (!sv_one_of(start + length + (start[length] == ']'), "", "/", ":443", ":443/"))
		return false;
	if (sv_one_of(host, "kubernetes", "kubernetes.default", "kubernetes.default.svc",
		      "kubernetes.default.svc.cluster.local"))
		return true;
	sv_auto_error ignored = {0}; /* then the address is tried as it stands */
	const json_t *service = sv_store_get_live_peek(
		access->store, (struct sv_ref){"v1", "Service", "default", "kubernetes"}, &ignored);
	return *host && sv_equal(host, sv_text_at(service, "spec", "clusterIP"));
}

static void find_way(const struct sv_visit *visit, const char *tenant, struct way *way)
{
	const struct sv_access *access = visit->access;
	struct sv_secrets *secrets = access->options.secrets;
	if (access->snapshot) {
		way->route = "snapshot";
		way->own_endpoint =
			sv_snapshot_endpoint(access->snapshot, visit->member, &way->error);
		return;
	}
	const json_t *flags = sv_routes_find_peek(access->routes, visit->cluster, &way->error);
	if (flags) {
		way->route = "override";
		way->own_endpoint = sv_endpoint_load(flags, secrets, &way->error);
		if (!way->own_endpoint)
			way->error.code = SV_NO_ACCESS;
	} else if (!way->error.code) {
		way->route = "secret";
		way->own_endpoint = sv_credentials_load(access->store, visit->cluster, tenant,
							access->allow_exec, secrets, &way->error);
		if (way->own_endpoint &&
		    points_home(access, sv_endpoint_server_peek(way->own_endpoint))) {
			way->route = "caller";
			way->endpoint = access->management;
		}
	}
}

static struct way *way_for(struct sv_visit *visit, const char *tenant)
{
	struct way *way = sv_map_get_peek(&visit->ways, sv_or(tenant, ""));
	if (way)
		return way;
	way = sv_alloc(1, sizeof(*way));
	sv_map_put(&visit->ways, sv_or(tenant, ""), way);
	find_way(visit, tenant, way);
	if (!way->endpoint)
		way->endpoint = way->own_endpoint;
	if (!way->endpoint) {
		way->route = "none";
		if (!tenant)
			sv_recorder_add_gap(visit->access->options.recorder, visit->member,
					    &way->error);
		return way;
	}
	struct sv_api_options options = visit->access->options;
	options.namespaces = visit->cluster->namespaces;
	options.member = visit->member;
	way->api = sv_api_open(way->endpoint, &options);
	return way;
}

struct sv_api *sv_visit_api_peek(struct sv_visit *visit, const struct sv_summary *summary,
				 struct sv_error *err)
{
	sv_auto_free char *tenant = summary ? sv_summary_tenant(summary) : NULL;
	const struct way *way = way_for(visit, tenant);
	if (!way->api)
		sv_error_copy(err, &way->error);
	return way->api;
}

struct sv_api *sv_visit_management_peek(struct sv_visit *visit)
{
	if (!visit->management)
		visit->management = sv_api_open(visit->access->management, &visit->access->options);
	return visit->management;
}

const char *sv_visit_route_peek(struct sv_visit *visit)
{
	return way_for(visit, NULL)->route;
}

const char *sv_visit_server_peek(struct sv_visit *visit)
{
	const struct way *way = way_for(visit, NULL);
	return way->endpoint ? sv_endpoint_server_peek(way->endpoint) : "";
}

const char *sv_visit_identity_peek(struct sv_visit *visit, struct sv_error *err)
{
	if (visit->identity)
		return visit->identity;
	struct sv_api *api = sv_visit_api_peek(visit, NULL, err);
	json_auto_t *namespace = api ? sv_api_get(api, kube_system, err) : NULL;
	if (namespace)
		visit->identity = sv_copy(sv_text_at(namespace, "metadata", "uid"));
	return visit->identity;
}

bool sv_visit_is_management(struct sv_visit *visit, bool *same, struct sv_error *err)
{
	/* Read even when the route tells, so that a snapshot holds it. */
	sv_auto_error cause = {0};
	const char *identity = sv_visit_identity_peek(visit, &cause);
	const json_t *home =
		identity ? sv_store_get_peek(visit->access->store, kube_system, &cause) : NULL;
	*same = sv_equal(sv_visit_server_peek(visit),
			 sv_endpoint_server_peek(visit->access->management)) ||
		(home && sv_equal(identity, sv_text_at(home, "metadata", "uid")));
	if (*same || home)
		return true;
	sv_error_copy(err, &cause);
	return false;
}
