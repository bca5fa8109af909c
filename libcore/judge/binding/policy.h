/* How a binding stands to its propagation policy. */
#pragma once

#include "judge/health/verdict.h"
#include "karmada/evidence/evidence.h"

/* When Karmada passes a change on to the binding. */
enum sv_activation {
	SV_ACTIVATION_UNKNOWN, /* its policy is unread, or no policy made it */
	SV_ACTIVATION_PROMPT,
	SV_ACTIVATION_LAZY,  /* with the next edit of the template */
	SV_ACTIVATION_NEVER, /* it has lost its policy */
};

/* Whether Karmada may yet answer an edit that it is not certain to answer at all. */
bool sv_edit_is_fresh(const struct sv_health_facts *facts, int64_t edited_at);
/* False for a binding that Karmada has not made and may well never make, unless it is asked for. */
bool sv_binding_is_due(const struct sv_health_facts *facts,
		       const struct sv_binding_evidence *evidence);
/* Adds at most one cause, and sets `unapplied` if an edit of the policy has not arrived. */
enum sv_activation sv_policy_judge(const struct sv_health_facts *facts,
				   const struct sv_binding_evidence *evidence,
				   struct sv_health *health);
