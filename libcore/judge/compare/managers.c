/*
 * What a field manager's name tells. A client that names no manager is recorded by its user agent,
 * up to the first slash. Names are matched in lower case, as shell patterns.
 */
#include <fnmatch.h>

#include "doc/object.h"
#include "doc/pointer.h"
#include "judge/compare/walk.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

// clang-format off
static const char *const peoples_tools[] = {
	"kubectl*", "oc", "k9s", "mozilla", "headlamp*", "dashboard", "dashboard-api", "lens",
	"openlens", "freelens", "googlecloudconsole", "terraform*", "hashicorp", "opentofu*",
	"pulumi-kubernetes", "pulumi-resource-kubernetes",
	"pulumi-kubernetes-[0-9a-f][0-9a-f][0-9a-f][0-9a-f]????", NULL,
};

static const char *const client_libraries[] = {
	"openapi-generator", "swagger-codegen", "python", "python-*", "pykube*", "kr8s", "ansible-*",
	"kubernetes java client", "fabric8*", "okhttp", "java", "java-http-client",
	"apache-httpclient", "node", "node-fetch", "undici", "axios", "got *", "deno", "bun",
	"kubernetes-client*", "go-http-client", "ruby", "rest-client", "faraday*", "curl", "wget",
	"httpie", "postmanruntime", "insomnia", "kube-rs", "reqwest", "aiohttp", "lightkube",
	"kubernetesclient", "*powershell", "*.exe", NULL,
};

/* Some distributions build Kubernetes' controllers into one program. */
#define KUBERNETES "kube-controller-manager", "k3s", "kubelite", "hyperkube"
/* Besides the dedicated injectors, many an operator keeps its own webhook's certificate. */
#define CERTIFIERS \
	"*injector*", "cert-manager*", "*certgen*", "*webhook*", "*admission*", "*operator*", \
	"*controller*", "manager", "pilot-discovery", "istiod", "gatekeeper", "kyverno", \
	"external-secrets", "keda*", "trust-manager", "vault-k8s", "consul*", "kuma-cp"
#define WEBHOOKS "*WebhookConfiguration"
#define ENV "/spec/template/spec/*ontainers/*/env/"

/* In a path, a list's item goes by its name if it has one, and else by its index. */
static const struct {
	const char *const *managers;
	const char *kind;
	const char *const *paths;
} known_places[] = {
	{LIST(CERTIFIERS), WEBHOOKS, LIST("/webhooks/*/clientConfig/caBundle")},
	{LIST(CERTIFIERS), "CustomResourceDefinition",
	 LIST("/spec/conversion/webhook/clientConfig/caBundle")},
	{LIST(CERTIFIERS), "APIService", LIST("/spec/caBundle")},
	{LIST(CERTIFIERS), "Secret", LIST("/data/*.crt", "/data/*.key", "/data/*.pem")},
	{LIST(CERTIFIERS), "ConfigMap", LIST("/data/*.crt", "/data/*.pem")},
	/* Istio, the webhooks of Knative and Tekton, and AKS complete their registrations. */
	{LIST("pilot-discovery", "istiod"), WEBHOOKS, LIST("/webhooks/*/failurePolicy")},
	{LIST("webhook", "*-webhook"), WEBHOOKS,
	 LIST("/webhooks/*/rules", "/webhooks/*/namespaceSelector",
	      "/webhooks/*/clientConfig/service/path")},
	{LIST("admissionsenforcer"), WEBHOOKS, LIST("/webhooks/*/namespaceSelector")},

	{LIST(KUBERNETES, "*autoscaler*", "*downscaler*", "keda*", "rollouts-controller", "flagger"),
	 "*", LIST("/spec/replicas")},
	{LIST("pykube*"), "*", LIST("/metadata/annotations/downscaler~1*")},
	{LIST("vpa-*", "updater"), "Pod", LIST("/spec/containers/*/resources")},
	{LIST("pod_nanny", "addon-resizer", "cpvpa"), "*",
	 LIST("/spec/template/spec/containers/*/resources")},

	{LIST(KUBERNETES, "*aggregat*"), "ClusterRole", LIST("/rules")},
	{LIST(KUBERNETES), "Secret", LIST("/data/token", "/data/namespace", "/data/ca.crt")},
	{LIST(KUBERNETES), "ConfigMap", LIST("/data/ca.crt", "/data/jws-kubeconfig-*")},
	{LIST(KUBERNETES), "Endpoints", LIST("/subsets")},
	{LIST(KUBERNETES), "PersistentVolume", LIST("/spec/claimRef")},
	{LIST(KUBERNETES), "PersistentVolumeClaim", LIST("/spec/volumeName", "/spec/storageClassName")},
	{LIST(KUBERNETES), "Node", LIST("/spec/podCIDR*", "/spec/taints")},
	{LIST(KUBERNETES, "openshift*"), "ServiceAccount", LIST("/secrets", "/imagePullSecrets")},

	/* Restarts: by Stakater's Reloader, and by Sveltos' own. */
	{LIST("*reloader*"), "*",
	 LIST(ENV "STAKATER_*", "/spec/jobTemplate" ENV "STAKATER_*")},
	{LIST("manager"), "*", LIST(ENV "PROJECTSVELTOS")},

	{LIST("rollouts-controller"), "Service", LIST("/spec/selector/rollouts-pod-template-hash")},
	{LIST("rollouts-controller"), "VirtualService", LIST("/spec/*/*/route/*/weight")},
	{LIST("*cloud-controller*", "*cloud-provider*", "kube-vip*"), "Service",
	 LIST("/spec/loadBalancerIP")},
	{LIST("*.crossplane.io/*", "capi-topology"), "*", LIST("/spec")},

	/* Programs whose job is to fill a Secret that is deployed empty. */
	{LIST("*external-secrets*", "*sealed-secrets*", "*replicator*", "*secret-generator*",
	      "cert-manager*", "argocd-server"), "Secret", LIST("/data")},
};
// clang-format on

static bool is_listed(const char *lower, const char *const *patterns)
{
	for (; *patterns; patterns++)
		if (fnmatch(*patterns, lower, 0) == 0)
			return true;
	return false;
}

bool sv_manager_is_hand(const char *manager, bool writes_status)
{
	sv_auto_free char *lower = sv_lower(manager);
	return is_listed(lower, peoples_tools) ||
	       (!writes_status && is_listed(lower, client_libraries));
}

static enum sv_overlap overlap_of(const json_t *steps, const char *path)
{
	json_auto_t *patterns = sv_pointer_split(path);
	for (size_t i = 0; i < json_array_size(patterns); i++) {
		if (i == json_array_size(steps))
			return SV_OVERLAP_PART;
		if (fnmatch(sv_json_text_peek(json_array_get(patterns, i)),
			    sv_json_text_peek(json_array_get(steps, i)), 0) != 0)
			return SV_OVERLAP_NONE;
	}
	return SV_OVERLAP_WHOLE;
}

static void add_steps(json_t *steps, const struct sv_spot *spot)
{
	if (!spot->parent)
		return;
	add_steps(steps, spot->parent);
	const char *name = spot->key ? spot->key : json_string_value(sv_at(spot->live, "name"));
	json_array_append_new(steps, name ? sv_json_string(name)
					  : sv_json_format("%zu", spot->live_index));
}

enum sv_overlap sv_spot_known_to(const struct sv_spot *spot, const char *manager)
{
	sv_auto_free char *lower = sv_lower(manager);
	const char *kind = sv_object_kind(spot->walk->object);
	json_auto_t *steps = json_array();
	add_steps(steps, spot);
	enum sv_overlap best = SV_OVERLAP_NONE;
	for (size_t i = 0; i < SV_COUNT(known_places); i++) {
		if (fnmatch(known_places[i].kind, kind, 0) != 0 ||
		    !is_listed(lower, known_places[i].managers))
			continue;
		for (const char *const *path = known_places[i].paths; *path; path++) {
			enum sv_overlap overlap = overlap_of(steps, *path);
			best = overlap > best ? overlap : best;
		}
	}
	return best;
}
