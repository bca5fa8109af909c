/* What controllers other than the add-on controller would do about one proposed object. */
#pragma once

#include "commands/diff/proposed/edits.h"

/* Adds their edits, or a gap where those cannot be predicted. `cause` has been laid. */
void sv_sequels_add(struct sv_edits *edits, struct sv_proposed *cause,
		    struct sv_management_cache *cache, struct sv_findings *findings);
