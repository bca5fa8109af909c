/* Writes and removals on their way to the management cluster. */
#pragma once

#include "commands/diff/proposed/changes.h"

/*
 * Each edit says where it comes from, in "place", "file" and "line". It may have "built" (by
 * kustomize), "base" (the entry that it replaces), and "follows", "hold" and "doubt" as in struct
 * sv_proposed.
 */
struct sv_edits {
	json_t *writes;   /* of sv_proposal_entry() */
	json_t *removals; /* each has its object's "name" */
};

#define sv_auto_edits sv_auto(sv_edits_clear) struct sv_edits

struct sv_edits sv_edits_new(void);
void sv_edits_clear(struct sv_edits *edits);
bool sv_edits_are_empty(const struct sv_edits *edits);

/* Where an edit comes from that a controller makes because of `cause`. */
json_t *sv_edit_following(const struct sv_proposed *cause);
/* These two copy `origin` into the edit. */
void sv_edits_write(struct sv_edits *edits, const json_t *object, const json_t *origin);
void sv_edits_remove(struct sv_edits *edits, struct sv_ref ref, const json_t *origin);
