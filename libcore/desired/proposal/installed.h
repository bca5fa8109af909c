/* Proposed files, held against the Sveltos that is installed. */
#pragma once

#include "desired/proposal/proposal.h"
#include "fleet/install.h"

/* Most files use nothing that depends on the release, so it is read when first needed. */
struct sv_installation {
	struct sv_management_cache *cache;
	bool known;
	struct sv_install install;
	json_t *schema; /* NULL when it cannot be read */
};

void sv_installation_clear(struct sv_installation *installation);
/* Whether it is of a later release than any that we know. */
bool sv_installation_is_newer(struct sv_installation *installation);
/*
 * A fault for each "field" of a proposed object that came with a later release, so that the server
 * would refuse or the controller ignore it. May add warnings to the proposal.
 */
json_t *sv_installation_faults(struct sv_installation *installation, struct sv_proposal *proposal,
			       const json_t *object);

/* Fails on the first of those. */
bool sv_proposal_check_installed(struct sv_proposal *proposal, struct sv_management_cache *cache,
				 struct sv_error *err);
