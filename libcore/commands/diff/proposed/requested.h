/* The edits that the command line asks for: files less their base, --delete and --new-cluster. */
#pragma once

#include "commands/diff/proposed/edits.h"

/* Needs changes->sides and a connection. Sets changes->unapplied. */
bool sv_edits_requested(struct sv_edits *edits, struct sv_changes *changes, struct sv_scan *scan,
			struct sv_error *err);
