/* Arguments that name a policy, and so select what that policy is about. */
#pragma once

#include "fleet/selection.h"
#include "karmada/evidence/evidence.h"

bool sv_asks_for_policies(const struct sv_selection *selection);
/* Whether an argument names this policy, which is then noted as matched. */
bool sv_asks_for_policy(struct sv_selection *selection, struct sv_ref policy);

/*
 * Before its template is read: whether one of the `named` policies, an array of them, may turn out
 * to be about the binding.
 */
bool sv_policies_may_concern(const struct sv_selection *selection, const json_t *named,
			     const json_t *binding);
/* Afterwards. `claimed` has the keys of the bindings that the named policies hold. */
enum sv_asked sv_asked_by_policies(struct sv_selection *selection, const json_t *claimed,
				   const struct sv_binding_evidence *evidence);

/*
 * The templates that a policy's selector may have left without a binding, if the selection is about
 * them. An empty name or namespace stands for any.
 */
json_t *sv_sought_templates(struct sv_selection *selection, const json_t *policy,
			    const json_t *selector);
/* Whether `template` is among those of any of the policy's selectors. */
bool sv_template_is_sought(struct sv_selection *selection, const json_t *policy,
			   struct sv_ref template);
/* Whether one of its selectors for the template gives a name or a namespace. */
bool sv_policy_spells_out(const json_t *policy, struct sv_ref template);
