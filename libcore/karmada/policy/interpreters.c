#include "karmada/policy/interpreters.h"

#include "base/text.h"
#include "patch/list_keys.h"

static const struct {
	const char *const *customizations;
	const char *const *operations;
	const char *const *bundled; /* what comes with Karmada v1.19: groups, or "GROUP/Kind" */
} INTERPRETATIONS[] = {
	[SV_INTERPRETS_REPLICAS] =
		{SV_WORDS("replicaResource", "replicaRevision", "componentResource"),
		 SV_WORDS("*", "InterpretReplica", "ReviseReplica", "InterpretComponent"),
		 SV_WORDS("apps.kruise.io", "argoproj.io/Workflow", "batch.volcano.sh",
			  "flink.apache.org", "kubeflow.org", "ray.io", "sparkoperator.k8s.io")},
	[SV_INTERPRETS_DEPENDENCIES] = {SV_WORDS("dependencyInterpretation"),
					SV_WORDS("*", "InterpretDependency"),
					SV_WORDS("apps.kruise.io", "argoproj.io/Workflow",
						 "helm.toolkit.fluxcd.io", "kubeflow.org",
						 "kustomize.toolkit.fluxcd.io",
						 "multicluster.x-k8s.io/ServiceImport", "ray.io",
						 "source.toolkit.fluxcd.io")},
};

static bool customizes(const json_t *spec, struct sv_ref ref, enum sv_interpretation what)
{
	if (!sv_equal(sv_text_at(spec, "target", "apiVersion"), ref.api_version) ||
	    !sv_equal(sv_text_at(spec, "target", "kind"), ref.kind))
		return false;
	sv_json_each_member(name, script, sv_at(spec, "customizations"))
		if (sv_among(name, INTERPRETATIONS[what].customizations))
			return true;
	return false;
}

static bool names(const json_t *rule, const char *field, const char *word)
{
	return sv_json_has_text(sv_at(rule, field), "*") ||
	       sv_json_has_text(sv_at(rule, field), word);
}

bool sv_webhook_interprets(const json_t *webhook, struct sv_ref ref, const char *const *operations)
{
	sv_auto_free char *group = sv_group_of(ref.api_version);
	sv_json_each(rule, sv_at(webhook, "rules"))
		sv_json_each(operation, sv_at(rule, "operations"))
			if (sv_among(sv_json_text_peek(operation), operations) &&
			    names(rule, "apiGroups", group) && names(rule, "kinds", ref.kind) &&
			    names(rule, "apiVersions", sv_version_of_peek(ref.api_version)))
				return true;
	return false;
}

bool sv_kind_is_interpreted(const json_t *configured, struct sv_ref ref,
			    enum sv_interpretation what)
{
	sv_json_each(configuration, configured) {
		if (customizes(sv_at(configuration, "spec"), ref, what))
			return true;
		sv_json_each(webhook, sv_at(configuration, "webhooks"))
			if (sv_webhook_interprets(webhook, ref, INTERPRETATIONS[what].operations))
				return true;
	}
	sv_auto_free char *group = sv_group_of(ref.api_version);
	sv_auto_free char *kind = sv_format("%s/%s", group, ref.kind);
	return sv_among(group, INTERPRETATIONS[what].bundled) ||
	       sv_among(kind, INTERPRETATIONS[what].bundled) ||
	       (!configured && !sv_group_is_built_in(group));
}
