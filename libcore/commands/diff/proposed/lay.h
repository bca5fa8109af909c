/* Lays edits over the management cluster, in memory. */
#pragma once

#include "commands/diff/proposed/edits.h"

/* Records those that change something, and goes on to what controllers would make of them. */
bool sv_lay_edits(struct sv_changes *changes, const struct sv_edits *edits, struct sv_scan *scan,
		  struct sv_findings *findings, struct sv_error *err);
/* For each side's scan alike, since these objects are no part of the proposal. */
bool sv_lay_unapplied(const struct sv_changes *changes, struct sv_scan *scan, struct sv_error *err);
