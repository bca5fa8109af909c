/* Lays edits over the management cluster, in memory. */
#pragma once

#include "commands/diff/proposed/edits.h"

/* Records those that change something, and goes on to what controllers would make of them. */
bool sv_lay_edits(struct sv_changes *changes, const struct sv_edits *edits, struct sv_scan *scan,
		  struct sv_findings *findings, struct sv_error *err);
/* Lays entries that were merged before the proposal and are no part of it. They may be NULL. */
bool sv_lay_unapplied(const json_t *entries, struct sv_scan *scan, struct sv_error *err);
