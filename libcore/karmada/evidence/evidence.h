/* What one binding is judged on. Where an error is set, a NULL or absent value proves nothing. */
#pragma once

#include "base/error.h"
#include "doc/masking/secrets.h"
#include "karmada/policy/policies.h"

/* In the order of the plane's `policy_lists`. */
#define SV_POLICY_KINDS                                                                            \
	"PropagationPolicy", "ClusterPropagationPolicy", "OverridePolicy", "ClusterOverridePolicy"

/* The error of each kind of policy that could not be listed. */
struct sv_policies_unread {
	const struct sv_error *namespaced;
	const struct sv_error *cluster_wide;
};

/* Why a binding is among the selected. */
enum sv_asked {
	SV_NOT_ASKED,
	SV_ASKED_BY_OVERRIDE, /* an argument names an override policy that has to do with it */
	SV_ASKED_DIRECTLY,
	SV_ASKED_BY_POLICY, /* an argument names its propagation policy, or a dependent's */
};

struct sv_binding_evidence {
	/*
	 * Trimmed. With "unbound" it is one that Karmada has yet to make; that may also be "named"
	 * by an argument, or "maybeSkipped" by a flag of the controller.
	 */
	const json_t *binding;
	const json_t *targets;  /* the names of the selected ones */
	const json_t *members;  /* sv_member_digest() by name */
	const json_t *template; /* its digest */
	const json_t *outline; /* the template with just the metadata by which policies select it */
	const json_t *whole;   /* the template, if only its content can tell what has arrived */
	const json_t *works;   /* digests by cluster */
	const struct sv_policies *policies; /* each says when it was "editedAt" */
	enum sv_asked asked;
	bool dependents_at_zero; /* it is required, and only by what is scaled to zero */
	const struct sv_error *members_unread;
	const struct sv_error *template_unread;
	const struct sv_error *works_unread;
	struct sv_policies_unread propagation_unread;
	struct sv_policies_unread overrides_unread;
	struct sv_secrets *secrets; /* of the Secrets, and their Works; NULL masks nothing */
};

/* The first that can hide a policy from what is in `namespace`, or NULL. */
static inline const struct sv_error *sv_policies_error_peek(struct sv_policies_unread unread,
							    const char *namespace)
{
	return *namespace && unread.namespaced ? unread.namespaced : unread.cluster_wide;
}
