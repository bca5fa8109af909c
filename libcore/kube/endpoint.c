#include "kube/endpoint.h"

#include "base/file.h"
#include "base/text.h"
#include "kube/auth/kubeconfig.h"
#include "kube/http/remote.h"
#include "kube/http/server.h"
#include "kube/transport/discovery.h"

#define SERVICE_ACCOUNT "/var/run/secrets/kubernetes.io/serviceaccount"

void sv_endpoint_free(struct sv_endpoint *endpoint)
{
	if (!endpoint)
		return;
	endpoint->transport->release(endpoint->backend);
	sv_discovery_free(endpoint->discovery);
	sv_error_clear(&endpoint->outage);
	pthread_mutex_destroy(&endpoint->discovery_lock);
	pthread_mutex_destroy(&endpoint->outage_lock);
	free(endpoint->server);
	free(endpoint->namespace);
	free(endpoint);
}

const char *sv_endpoint_server_peek(const struct sv_endpoint *endpoint)
{
	return endpoint->server;
}

const char *sv_endpoint_namespace_peek(const struct sv_endpoint *endpoint)
{
	return endpoint->namespace;
}

static struct sv_endpoint *open_selection(const json_t *selection, bool trusted,
					  struct sv_secrets *secrets, struct sv_error *err)
{
	if (!sv_kubeconfig_check(selection, err))
		return NULL;
	struct sv_server *server = sv_server_new(selection, trusted, secrets, err);
	if (!server)
		return NULL;
	return sv_endpoint_new(&sv_remote_transport, server, server->url,
			       sv_text_at(selection, "namespace"));
}

static bool in_pod(void)
{
	return *sv_environment_peek("KUBERNETES_SERVICE_HOST") &&
	       *sv_environment_peek("KUBERNETES_SERVICE_PORT") &&
	       sv_file_exists(SERVICE_ACCOUNT "/token");
}

static json_t *pod_config(void)
{
	const char *host = sv_environment_peek("KUBERNETES_SERVICE_HOST");
	json_t *server = sv_json_format(strchr(host, ':') ? "https://[%s]:%s" : "https://%s:%s",
					host, sv_environment_peek("KUBERNETES_SERVICE_PORT"));
	return json_pack("{s{s{so ss}} s{s{ss}}}", "clusters", "", "server", server,
			 "certificate-authority", SERVICE_ACCOUNT "/ca.crt", "users", "",
			 "tokenFile", SERVICE_ACCOUNT "/token");
}

static void add_pod_namespace(json_t *selection)
{
	sv_auto_buffer text = {0};
	sv_auto_error ignored = {0};
	sv_file_read(SERVICE_ACCOUNT "/namespace", SV_KUBECONFIG_LIMIT, &text, &ignored);
	sv_auto_free char *mounted = sv_trim(sv_buffer_peek(&text));
	sv_json_set_text(selection, "namespace",
			 sv_or(sv_environment_peek("POD_NAMESPACE"), mounted));
}

static json_t *select_own(const json_t *flags, struct sv_error *err)
{
	const char *file = sv_text_at(flags, "kubeconfig");
	json_auto_t *config = sv_kubeconfig_load(file, err);
	json_auto_t *selection = config ? sv_kubeconfig_select(config, flags, err) : NULL;
	if (!selection || sv_at(selection, "cluster", "server"))
		return json_incref(selection);
	/* A file or context that was asked for by name must never stand for the pod's cluster. */
	if (!*file && !*sv_text_at(flags, "context") && in_pod()) {
		json_auto_t *own = pod_config();
		return sv_kubeconfig_select(own, flags, err);
	}
	if (json_object_size(sv_at(config, "contexts")))
		sv_error_set(err, SV_INVALID,
			     "the kubeconfig selects no server; choose a context with --context");
	else if (*file)
		sv_error_set(err, SV_INVALID, "kubeconfig %s has no context", file);
	else
		sv_error_set(err, SV_INVALID,
			     "no kubeconfig found in $KUBECONFIG or ~/.kube/config; name one with "
			     "--kubeconfig");
	return NULL;
}

struct sv_endpoint *sv_endpoint_load(const json_t *flags, struct sv_secrets *secrets,
				     struct sv_error *err)
{
	json_auto_t *selection = select_own(flags, err);
	if (!selection)
		return NULL;
	if (!sv_at(selection, "namespace") && in_pod())
		add_pod_namespace(selection);
	struct sv_endpoint *endpoint = open_selection(selection, true, secrets, err);
	if (!endpoint)
		sv_error_wrap(err, "kubeconfig");
	return endpoint;
}

static bool accept_untrusted(const json_t *selection, bool allow_exec, struct sv_error *err)
{
	const char *local = sv_kubeconfig_local_setting_peek(selection);
	if (local && !allow_exec)
		return sv_fail(err, SV_NO_ACCESS,
			       "it uses %s, and only inline data is trusted; pass --allow-exec if "
			       "you trust whoever can write it, or your own --cluster-context",
			       local);
	if (!sv_at(selection, "cluster", "server"))
		return sv_fail(err, SV_NO_ACCESS, "it has no current-context that names a server");
	return true;
}

struct sv_endpoint *sv_endpoint_load_untrusted(const char *kubeconfig, size_t length,
					       const char *origin, bool allow_exec,
					       struct sv_secrets *secrets, struct sv_error *err)
{
	json_auto_t *config = sv_kubeconfig_parse(kubeconfig, length, NULL, err);
	json_auto_t *selection = config ? sv_kubeconfig_select(config, NULL, err) : NULL;
	struct sv_endpoint *endpoint = NULL;
	if (selection && accept_untrusted(selection, allow_exec, err))
		endpoint = open_selection(selection, false, secrets, err);
	if (!endpoint)
		sv_error_set(err, SV_NO_ACCESS, "the kubeconfig in %s: %s", origin, err->text);
	return endpoint;
}

struct sv_endpoint *sv_endpoint_relayed(const struct sv_endpoint *relay, const char *path,
					const char *way_around, struct sv_error *err)
{
	if (relay->transport != &sv_remote_transport) {
		sv_error_set(err, SV_NO_ACCESS, "files lead to no other cluster; %s", way_around);
		return NULL;
	}
	struct sv_server *server = sv_server_relayed(relay->backend, path, way_around);
	return sv_endpoint_new(&sv_remote_transport, server, server->url, NULL);
}
