/* Dry runs of the proposed objects on a Karmada control plane, which hands them on as it stores
 * them. */
#pragma once

#include "desired/proposal/proposal.h"
#include "report/findings.h"

/*
 * Replaces each of sv_proposal_results() by what the server makes of it, or moves it to the
 * proposal's refusals. The entry of one that was tried gains "tried".
 */
void sv_proposal_try(struct sv_proposal *proposal, json_t *results,
		     struct sv_management_cache *cache, struct sv_findings *findings);
