/* Which propagation policy a template belongs to. A template's metadata is all that is needed. */
#pragma once

#include "karmada/policy/policies.h"

/* The policy that a template's or binding's stamps name. Its name is "" if there is none. */
struct sv_ref sv_claim_recorded(const json_t *object);
/* Replaces those stamps by the ones of `policy`. NULL only removes them. */
void sv_claim_record(json_t *object, const json_t *policy);

/* Karmada's own namespaces, and those that its controller skips by default. */
bool sv_namespace_is_skipped(const char *name);
/* False in those, and for the kinds that Karmada never propagates. */
bool sv_template_is_claimable(const json_t *template);

/* The policies are borrowed from the set. */
struct sv_claim {
	/* The recorded one, if it still exists. */
	const json_t *holder;
	/*
	 * The one that has the template once Karmada has caught up, or NULL. The holder stays for
	 * as long as it selects the template. Otherwise a namespaced policy goes before a
	 * cluster-wide one, then the higher priority, the more specific selector, the first name.
	 * Karmada notices that a holder has stopped selecting only when that policy is next edited.
	 */
	const json_t *policy;
	/*
	 * One that takes it from the holder when it is next edited, provided that the controller
	 * has the feature gate PolicyPreemption, which is off by default and cannot be read.
	 */
	const json_t *preemptor;
};

struct sv_claim sv_claim_decide(const struct sv_policies *policies, const json_t *template);

/* Its edits reach a binding only with the next edit of the template. */
bool sv_policy_is_lazy(const json_t *policy);
/* The first of its dependentOverrides that is absent, or NULL. Until then it updates no binding. */
const char *sv_policy_awaited_peek(const struct sv_policies *policies, const json_t *policy);
