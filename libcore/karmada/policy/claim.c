#include "karmada/policy/claim.h"

#include "base/text.h"

#define NAMESPACED "propagationpolicy.karmada.io/"
#define CLUSTER_WIDE "clusterpropagationpolicy.karmada.io/"

struct sv_ref sv_claim_recorded(const json_t *object)
{
	const char *name = sv_object_annotation(object, NAMESPACED "name");
	if (*name)
		return (struct sv_ref){SV_POLICY_API, "PropagationPolicy",
				       sv_object_annotation(object, NAMESPACED "namespace"), name};
	return (struct sv_ref){SV_POLICY_API, "ClusterPropagationPolicy", "",
			       sv_object_annotation(object, CLUSTER_WIDE "name")};
}

void sv_claim_record(json_t *object, const json_t *policy)
{
	json_t *metadata = sv_json_ensure_object_peek(object, "metadata");
	json_object_del(sv_at(metadata, "labels"), NAMESPACED "permanent-id");
	json_object_del(sv_at(metadata, "labels"), CLUSTER_WIDE "permanent-id");
	json_object_del(sv_at(metadata, "annotations"), NAMESPACED "namespace");
	json_object_del(sv_at(metadata, "annotations"), NAMESPACED "name");
	json_object_del(sv_at(metadata, "annotations"), CLUSTER_WIDE "name");
	if (!policy)
		return;
	const char *namespace = sv_object_namespace(policy);
	const char *id = *namespace ? NAMESPACED "permanent-id" : CLUSTER_WIDE "permanent-id";
	json_object_set_new(sv_json_ensure_object_peek(metadata, "labels"), id,
			    sv_json_string(sv_object_label(policy, id)));
	json_t *annotations = sv_json_ensure_object_peek(metadata, "annotations");
	sv_json_set_text(annotations, NAMESPACED "namespace", namespace);
	sv_json_set_text(annotations, *namespace ? NAMESPACED "name" : CLUSTER_WIDE "name",
			 sv_object_name(policy));
}

bool sv_namespace_is_skipped(const char *name)
{
	return sv_one_of(name, "karmada-system", "karmada-cluster") ||
	       sv_starts(name, "karmada-es-") || sv_starts(name, "kube-");
}

bool sv_template_is_claimable(const json_t *template)
{
	struct sv_ref ref = sv_ref_of(template);
	sv_auto_free char *group = sv_group_of(ref.api_version);
	return !sv_one_of(group, "cluster.karmada.io", SV_POLICY_GROUP, "work.karmada.io",
			  "config.karmada.io", "networking.karmada.io", "autoscaling.karmada.io",
			  "remedy.karmada.io", "apps.karmada.io", "events.k8s.io",
			  "coordination.k8s.io") &&
	       !sv_object_is(template, "", "Event") && !sv_namespace_is_skipped(ref.namespace) &&
	       !*sv_object_label(template, "resourcetemplate.karmada.io/claimed-by");
}

/* Positive if `left` has the stronger claim, its selectors and name aside. */
static json_int_t compare_ranks(const json_t *left, const json_t *right)
{
	bool namespaced = *sv_object_namespace(left);
	if (namespaced != (*sv_object_namespace(right) != '\0'))
		return namespaced ? 1 : -1;
	json_int_t priority = sv_integer_at(left, "spec", "priority");
	json_int_t other = sv_integer_at(right, "spec", "priority");
	return (priority > other) - (priority < other);
}

/* The matches come by name, so the first of equals stays. */
static void keep_stronger(struct sv_policy_match *best, struct sv_policy_match match)
{
	json_int_t rank = best->policy ? compare_ranks(match.policy, best->policy) : 1;
	if (rank > 0 || (!rank && match.specificity > best->specificity))
		*best = match;
}

struct sv_claim sv_claim_decide(const struct sv_policies *policies, const json_t *template)
{
	const json_t *holder = sv_policies_peek(policies, sv_claim_recorded(template));
	if (sv_object_is_deleting(holder))
		holder = NULL;
	bool stays = holder && sv_policy_selects(holder, template);
	if (!stays && !sv_template_is_claimable(template))
		return (struct sv_claim){.holder = holder};

	sv_auto_free struct sv_policy_match *matches =
		sv_policies_selecting(policies, SV_PROPAGATION_POLICY, template);
	struct sv_policy_match best = {0};
	for (const struct sv_policy_match *match = matches; match->policy; match++) {
		bool preempts = stays && compare_ranks(match->policy, holder) > 0 &&
				sv_equal(sv_text_at(match->policy, "spec", "preemption"), "Always");
		if (!sv_object_is_deleting(match->policy) && (!stays || preempts))
			keep_stronger(&best, *match);
	}
	return stays ? (struct sv_claim){holder, holder, best.policy}
		     : (struct sv_claim){holder, best.policy, NULL};
}

bool sv_policy_is_lazy(const json_t *policy)
{
	return sv_equal(sv_text_at(policy, "spec", "activationPreference"), "Lazy");
}

const char *sv_policy_awaited_peek(const struct sv_policies *policies, const json_t *policy)
{
	struct sv_ref awaited = sv_ref_of(policy);
	awaited.kind = *awaited.namespace ? "OverridePolicy" : "ClusterOverridePolicy";
	sv_json_each(name, sv_at(policy, "spec", "dependentOverrides")) {
		awaited.name = sv_json_text_peek(name);
		if (!sv_policies_peek(policies, awaited))
			return awaited.name;
	}
	return NULL;
}
