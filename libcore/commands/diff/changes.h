/* What -f, -k and --delete propose, laid over the management cluster in memory. */
#pragma once

#include "base/map.h"
#include "judge/diff/intent.h"
#include "scan/scan.h"

struct sv_changes {
	struct sv_map all; /* of struct sv_proposed, by sv_ref_key() */
};

struct sv_proposed {
	char *label;  /* where it comes from, and what it is */
	bool selects; /* a cluster or a set: sets may choose otherwise */
	atomic_bool used;
};

bool sv_changes_are_requested(const struct sv_options *options);
/* Lays the scan's files and deletions over its cache, and loads its fleet. */
bool sv_changes_load(struct sv_changes *changes, struct sv_scan *scan, struct sv_findings *findings,
		     struct sv_error *err);
void sv_changes_clear(struct sv_changes *changes);
/* Whether the changes affect this profile on its cluster. Marks those that do as used. */
bool sv_changes_touch(const struct sv_changes *changes, struct sv_renderer *renderer,
		      const struct sv_intent *intent);
/* A source that nothing reads is most likely misnamed, and must not pass for harmless. */
void sv_changes_note_unused(const struct sv_changes *changes, struct sv_findings *findings);
