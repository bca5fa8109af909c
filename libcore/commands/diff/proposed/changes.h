/* What -f, -k and --delete propose, laid over the management cluster in memory. */
#pragma once

#include "base/map.h"
#include "doc/lines/file_lines.h"
#include "judge/diff/intent.h"
#include "scan/scan.h"

struct sv_changes {
	struct sv_file_lines *lines;
	struct sv_map all; /* of struct sv_proposed, by sv_ref_key() */
	json_t *refusals;  /* as in struct sv_proposal */
};

/* One object that the proposal writes or deletes. */
struct sv_proposed {
	json_t *name; /* {apiVersion, kind, namespace, name} */
	char *label;  /* where it comes from, and what it is */
	char *file;   /* NULL when a flag proposes it. If it was deleted, the file that held it */
	json_int_t line; /* where the object starts */
	bool derived;    /* built or generated from what is at that line, not spelt out */
	bool deleted;
	bool selects; /* a cluster or a set: sets may choose otherwise */
	atomic_bool used;
};

/* NULL when the proposal leaves the object alone. */
struct sv_proposed *sv_proposed_peek(const struct sv_changes *changes, struct sv_ref ref);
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
