#include "fleet/cluster_client.h"

#include "base/map.h"
#include "base/text.h"
#include "base/url.h"
#include "fleet/members.h"
#include "kube/snapshot/memory_transport.h"
#include "kube/transport/recorder.h"

/* The connection with one credential, or why there is none. */
struct connection {
	const char *route;
	struct sv_endpoint *own_endpoint;
	struct sv_endpoint *endpoint;
	struct sv_api *api;
	struct sv_error error;
};

struct sv_cluster_client {
	const struct sv_access *access;
	const struct sv_cluster *cluster;
	char *member;
	struct sv_map connections; /* by tenant; "" is the admin */
	struct sv_api *management;
	char *identity;
	bool assumed_empty;
};

static const struct sv_ref kube_system = {"v1", "Namespace", "", "kube-system"};

struct sv_cluster_client *sv_cluster_client_new(const struct sv_access *access,
						const struct sv_cluster *cluster)
{
	struct sv_cluster_client *client = sv_alloc(1, sizeof(*client));
	client->access = access;
	client->cluster = cluster;
	client->member = cluster ? sv_format("clusters/%s/%s", cluster->type, cluster->id) : NULL;
	return client;
}

static void connection_free(void *value)
{
	struct connection *connection = value;
	sv_api_close(connection->api);
	sv_endpoint_free(connection->own_endpoint);
	sv_error_clear(&connection->error);
	free(connection);
}

void sv_cluster_client_free(struct sv_cluster_client *client)
{
	if (!client)
		return;
	sv_map_clear(&client->connections, connection_free);
	sv_api_close(client->management);
	free(client->identity);
	free(client->member);
	free(client);
}

/* Whether the controller, dialling `server` from its pod, reaches its own cluster. */
static bool points_home(const struct sv_access *access, const char *server)
{
	if (sv_equal(server, sv_endpoint_server_peek(access->management)))
		return true;
	sv_auto_url url = {0};
	sv_auto_error ignored = {0}; /* then the address is tried as it stands */
	if (!sv_url_parse(&url, server, &ignored) || !sv_equal(url.scheme, "https") ||
	    !sv_equal(url.port, "443") || !sv_equal(url.path, "/"))
		return false;
	url.host[strcspn(url.host, "]")] = '\0';
	const char *host = url.host + (*url.host == '[');
	if (sv_one_of(host, "kubernetes", "kubernetes.default", "kubernetes.default.svc",
		      "kubernetes.default.svc.cluster.local"))
		return true;
	const json_t *service = sv_cache_get_live_peek(
		access->cache, (struct sv_ref){"v1", "Service", "default", "kubernetes"}, &ignored);
	return *host && sv_equal(host, sv_text_at(service, "spec", "clusterIP"));
}

static void find_endpoint(const struct sv_cluster_client *client, const char *tenant,
			  struct connection *connection)
{
	const struct sv_access *access = client->access;
	struct sv_secrets *secrets = access->options.secrets;
	if (client->assumed_empty) {
		json_auto_t *nothing = json_array();
		connection->route = "none";
		connection->own_endpoint = sv_endpoint_from_objects(nothing);
		return;
	}
	if (access->snapshot) {
		connection->route = "snapshot";
		connection->own_endpoint =
			sv_snapshot_endpoint(access->snapshot, client->member, &connection->error);
		return;
	}
	const json_t *flags =
		sv_routes_find_peek(access->routes, client->cluster, &connection->error);
	if (flags) {
		connection->route = "override";
		connection->own_endpoint = sv_endpoint_load(flags, secrets, &connection->error);
		if (!connection->own_endpoint)
			connection->error.code = SV_NO_ACCESS;
	} else if (sv_cluster_is_member(client->cluster)) {
		connection->route = "proxy";
		connection->own_endpoint =
			sv_member_proxy(access->management, client->cluster, &connection->error);
	} else if (!connection->error.code) {
		connection->route = "secret";
		connection->own_endpoint =
			sv_credentials_load(access->cache, client->cluster, tenant,
					    access->allow_exec, secrets, &connection->error);
		if (connection->own_endpoint &&
		    points_home(access, sv_endpoint_server_peek(connection->own_endpoint))) {
			connection->route = "caller";
			connection->endpoint = access->management;
		}
	}
}

static struct connection *connection_peek(struct sv_cluster_client *client, const char *tenant)
{
	struct connection *connection = sv_map_get_peek(&client->connections, sv_or(tenant, ""));
	if (connection)
		return connection;
	connection = sv_alloc(1, sizeof(*connection));
	sv_map_put(&client->connections, sv_or(tenant, ""), connection);
	find_endpoint(client, tenant, connection);
	if (!connection->endpoint)
		connection->endpoint = connection->own_endpoint;
	if (!connection->endpoint) {
		connection->route = "none";
		if (!tenant)
			sv_recorder_add_gap(client->access->options.recorder, client->member,
					    &connection->error);
		return connection;
	}
	struct sv_api_options options = client->access->options;
	options.namespaces = client->cluster->namespaces;
	options.member = client->member;
	connection->api = sv_api_open(connection->endpoint, &options);
	return connection;
}

struct sv_api *sv_client_api_peek(struct sv_cluster_client *client,
				  const struct sv_summary *summary, struct sv_error *err)
{
	sv_auto_free char *tenant = summary ? sv_summary_tenant(summary) : NULL;
	const struct connection *connection = connection_peek(client, tenant);
	if (!connection->api)
		sv_error_copy(err, &connection->error);
	return connection->api;
}

bool sv_client_assume_empty(struct sv_cluster_client *client)
{
	if (connection_peek(client, NULL)->api)
		return false;
	sv_map_clear(&client->connections, connection_free);
	return client->assumed_empty = true;
}

bool sv_client_is_assumed_empty(const struct sv_cluster_client *client)
{
	return client->assumed_empty;
}

struct sv_api *sv_client_management_peek(struct sv_cluster_client *client)
{
	if (!client->management)
		client->management =
			sv_api_open(client->access->management, &client->access->options);
	return client->management;
}

const char *sv_client_route_peek(struct sv_cluster_client *client)
{
	return connection_peek(client, NULL)->route;
}

const char *sv_client_server_peek(struct sv_cluster_client *client)
{
	const struct connection *connection = connection_peek(client, NULL);
	return connection->endpoint ? sv_endpoint_server_peek(connection->endpoint) : "";
}

const char *sv_client_identity_peek(struct sv_cluster_client *client, struct sv_error *err)
{
	if (client->identity)
		return client->identity;
	struct sv_api *api = sv_client_api_peek(client, NULL, err);
	json_auto_t *namespace = api ? sv_api_get(api, kube_system, err) : NULL;
	if (namespace)
		client->identity = sv_copy(sv_text_at(namespace, "metadata", "uid"));
	return client->identity;
}

bool sv_client_is_management(struct sv_cluster_client *client, bool *same, struct sv_error *err)
{
	/* Read even when the route tells, so that a snapshot holds it. */
	sv_auto_error cause = {0};
	const char *identity = sv_client_identity_peek(client, &cause);
	const json_t *home =
		identity ? sv_cache_get_peek(client->access->cache, kube_system, &cause) : NULL;
	*same = sv_equal(sv_client_server_peek(client),
			 sv_endpoint_server_peek(client->access->management)) ||
		(home && sv_equal(identity, sv_text_at(home, "metadata", "uid")));
	if (*same || home)
		return true;
	return sv_fail_from(err, &cause);
}
