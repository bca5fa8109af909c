/* The two sides of a change: what -f, -k and --source hold, and what they held at the base. */
#pragma once

#include "desired/files/revision.h"
#include "scan/scan.h"

struct sv_sides {
	json_t *after;  /* of sv_proposal_entry() */
	json_t *before; /* likewise; empty without a base */
	/* As --source takes them: the checkouts to use when planning without the proposal. */
	json_t *sources_before;
	bool proposes_checkouts; /* otherwise a checkout only stands in for its artifact */
	struct sv_revision revision;
};

bool sv_sides_have_base(const struct sv_options *options);
/* Whether files or flags propose some, as --source does not. */
bool sv_sides_have_objects(const struct sv_options *options);
bool sv_sides_read(struct sv_sides *sides, const struct sv_scan *scan, struct sv_findings *findings,
		   struct sv_error *err);
void sv_sides_clear(struct sv_sides *sides);
