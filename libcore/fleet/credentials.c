#include "fleet/credentials.h"

#include "base/encoding.h"
#include "base/text.h"

#define TENANT_NAME SV_KEY("serviceaccount-name")

char *sv_summary_tenant(const struct sv_summary *summary)
{
	/* Few summaries have a tenant, so look before parsing. */
	if (!sv_contains(summary->record, TENANT_NAME))
		return NULL;
	json_auto_t *object = sv_summary_object(summary);
	const char *name = sv_object_label(object, TENANT_NAME);
	if (!*name || sv_equal(name, "kubernetes-admin"))
		return NULL;
	return sv_format("%s/%s", sv_object_label(object, SV_KEY("serviceaccount-namespace")),
			 name);
}

static json_t *tenant_secret(struct sv_management_cache *cache, const struct sv_cluster *cluster,
			     const char *tenant, struct sv_error *err)
{
	size_t slash = strcspn(tenant, "/");
	sv_auto_free char *labels =
		sv_format("%s=%s,%s=%.*s,%s=%s", SV_KEY("role-cluster"), cluster->name,
			  SV_KEY("role-service-account-namespace"), (int)slash, tenant,
			  SV_KEY("role-service-account-name"), tenant + slash + 1);
	sv_auto(sv_list_clear) struct sv_list secrets = {
		.api_version = "v1",
		.kind = "Secret",
		.namespace = cluster->namespace,
		.label_selector = labels,
	};
	/* Bypasses the overlay: a proposed kubeconfig must not redirect the dry runs. */
	sv_auto_lease lease = sv_cache_lease(cache);
	if (!sv_api_list(lease.api, &secrets, 1))
		sv_error_copy(err, &secrets.error);
	else if (json_array_size(secrets.items) != 1)
		sv_error_set(
			err, SV_NO_ACCESS,
			"%zu Secrets in %s hold the kubeconfig of tenant %s, where Sveltos needs "
			"one; check the tenant's RoleRequest",
			json_array_size(secrets.items), cluster->namespace, tenant);
	else
		return json_incref(json_array_get(secrets.items, 0));
	return NULL;
}

static char *admin_secret_name(const struct sv_cluster *cluster)
{
	const char *named = sv_text_at(cluster->object, "spec", "kubeconfigName");
	bool capi = sv_equal(cluster->type, "Capi");
	return *named ? sv_copy(named)
		      : sv_format("%s%s-kubeconfig", cluster->name, capi ? "" : "-sveltos");
}

/* Bypasses the cache, which would keep every cluster's credential until the run ends. */
static json_t *admin_secret(struct sv_management_cache *cache, const struct sv_cluster *cluster,
			    struct sv_error *err)
{
	sv_auto_free char *name = admin_secret_name(cluster);
	sv_auto_lease lease = sv_cache_lease(cache);
	json_t *secret = sv_api_get(lease.api,
				    (struct sv_ref){"v1", "Secret", cluster->namespace, name}, err);
	if (!secret && err->code == SV_NOT_FOUND)
		sv_error_set(err, SV_NO_ACCESS, "its kubeconfig Secret %s/%s does not exist",
			     cluster->namespace, name);
	return secret;
}

static const char *choose_key(const struct sv_cluster *cluster, const json_t *data, bool tenant)
{
	const char *named =
		tenant ? "kubeconfig" : sv_text_at(cluster->object, "spec", "kubeconfigKeyName");
	if (*named)
		return named;
	/* Sveltos takes any key; the likeliest come first, so that the choice is repeatable. */
	static const char *const usual[] = {"re-kubeconfig", "kubeconfig", "value"};
	for (size_t i = 0; i < SV_COUNT(usual); i++)
		if (sv_at(data, usual[i]))
			return usual[i];
	return sv_or(json_object_iter_key(json_object_iter((json_t *)data)), "kubeconfig");
}

static bool has_kubeconfig(const struct sv_cluster *cluster, const char *tenant,
			   struct sv_error *err)
{
	if (!cluster->object)
		return sv_fail(err, SV_NO_ACCESS, "it is no longer registered");
	if (cluster->pull)
		return sv_fail(err, SV_NO_ACCESS,
			       "it is in pull mode, so the management cluster has no way in");
	if (!tenant && sv_at(cluster->object, "spec", "workloadIdentity"))
		return sv_fail(err, SV_NO_ACCESS,
			       "it uses workload identity, so only the controller can mint tokens");
	return true;
}

char *sv_cluster_kubeconfig_name(const struct sv_cluster *cluster)
{
	sv_auto_error ignored = {0};
	return has_kubeconfig(cluster, NULL, &ignored) ? admin_secret_name(cluster) : NULL;
}

static struct sv_endpoint *no_way_in(const struct sv_cluster *cluster, struct sv_error *err)
{
	if (err->code == SV_NO_ACCESS || err->code == SV_FORBIDDEN)
		sv_error_set(err, err->code,
			     "%s; give your own with --cluster-context %s=CONTEXT or "
			     "--cluster-kubeconfig %s=FILE",
			     err->text, cluster->id, cluster->id);
	return NULL;
}

struct sv_endpoint *sv_credentials_load(struct sv_management_cache *cache,
					const struct sv_cluster *cluster, const char *tenant,
					bool allow_exec, struct sv_secrets *secrets,
					struct sv_error *err)
{
	if (!has_kubeconfig(cluster, tenant, err))
		return no_way_in(cluster, err);
	json_auto_t *secret = tenant ? tenant_secret(cache, cluster, tenant, err)
				     : admin_secret(cache, cluster, err);
	if (!secret)
		return no_way_in(cluster, err);
	const char *key = choose_key(cluster, sv_at(secret, "data"), tenant);
	const char *encoded = sv_text_at(secret, "data", key);
	sv_auto_free char *origin = sv_ref_describe(sv_ref_of(secret));
	sv_auto_buffer kubeconfig = {0};
	if (!*encoded || !sv_base64_decode(&kubeconfig, encoded, strlen(encoded), err)) {
		sv_error_set(err, SV_NO_ACCESS, "%s has no kubeconfig under key %s", origin, key);
		return no_way_in(cluster, err);
	}
	struct sv_endpoint *endpoint = sv_endpoint_load_untrusted(
		sv_buffer_peek(&kubeconfig), kubeconfig.length, origin, allow_exec, secrets, err);
	if (!endpoint)
		err->code = SV_NO_ACCESS;
	return endpoint;
}
