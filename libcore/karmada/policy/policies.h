/* Karmada's four kinds of policy, and which of them select a template. */
#pragma once

#include "doc/object.h"

#define SV_POLICY_GROUP "policy.karmada.io"
#define SV_POLICY_API SV_POLICY_GROUP "/v1alpha1"

/* Each also has a cluster-wide kind, whose name starts with "Cluster". */
enum sv_policy_role {
	SV_NO_POLICY,
	SV_PROPAGATION_POLICY,
	SV_OVERRIDE_POLICY,
};

enum sv_policy_role sv_policy_role_of(struct sv_ref ref);
/* "PropagationPolicy/NAMESPACE/NAME" or "ClusterPropagationPolicy/NAME", as reports name it. */
char *sv_policy_id(struct sv_ref ref);
/* Fills in what the CRD and Karmada's webhook do. A stored policy stays as it is. */
void sv_policy_default(json_t *policy);

/* Then its values are as secret as theirs. */
bool sv_policy_may_override_secrets(const json_t *policy);

/* How a policy's selectors name a template: Karmada's implicit priority, lowest first. */
enum sv_specificity {
	SV_NOT_SELECTED,
	SV_SELECTED_BY_KIND,
	SV_SELECTED_BY_LABEL,
	SV_SELECTED_BY_NAME,
};

/* Needs only the template's apiVersion, kind and metadata. */
enum sv_specificity sv_policy_selects(const json_t *policy, const json_t *template);

/* A set of policies. `{0}` is empty. Threads may read one that nobody changes. */
struct sv_policies {
	json_t *by_id;
	json_t *by_selector; /* sets of ids, so that a template meets only those that may match */
};

/* Keeps a copy, with defaults, in place of any of the same id. It must have apiVersion and kind. */
void sv_policies_add(struct sv_policies *policies, const json_t *policy);
void sv_policies_remove(struct sv_policies *policies, struct sv_ref ref);
const json_t *sv_policies_peek(const struct sv_policies *policies, struct sv_ref ref);
void sv_policies_clear(struct sv_policies *policies);

struct sv_policy_match {
	const json_t *policy; /* NULL ends a list */
	enum sv_specificity specificity;
};

/*
 * Those of one role that select `template`, to free(). They are in the order in which overrides
 * apply: cluster-wide ones first, then the less specific, then by name.
 */
struct sv_policy_match *sv_policies_selecting(const struct sv_policies *policies,
					      enum sv_policy_role role, const json_t *template);
