/* What applying a proposal to the management cluster would be refused for. */
#pragma once

#include "desired/proposal/proposal.h"

/*
 * Fills the proposal's refusals, and may add warnings. An entry whose content cannot be known gains
 * a "doubt" that says why. Call it before sv_proposal_overlay().
 */
void sv_proposal_vet(struct sv_proposal *proposal, struct sv_management_cache *cache);
