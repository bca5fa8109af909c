/* Proposed files, held against the Sveltos that is installed. */
#pragma once

#include "desired/proposal/proposal.h"

/* Fails on a field that the server would refuse or the controller ignore. May add warnings. */
bool sv_proposal_check_installed(struct sv_proposal *proposal, struct sv_management_cache *cache,
				 struct sv_error *err);
