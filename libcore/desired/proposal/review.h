/* What applying a proposal to the management cluster would be refused for. */
#pragma once

#include "desired/proposal/proposal.h"

/* Fills the proposal's refusals, and may add warnings. Call it before sv_proposal_overlay(). */
void sv_proposal_review(struct sv_proposal *proposal, struct sv_management_cache *cache);
