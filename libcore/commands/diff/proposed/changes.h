/* The objects of the management cluster that a proposal writes or deletes. */
#pragma once

#include "base/map.h"
#include "commands/diff/proposed/sides.h"
#include "doc/lines/file_lines.h"

struct sv_changes {
	struct sv_map all; /* of struct sv_proposed, by sv_ref_key() */
	json_t *refusals;  /* as in struct sv_proposal */
	struct sv_sides sides;
	struct sv_file_lines *lines;
	json_t *unapplied; /* entries that the base has too, but the cluster lacks as yet */
	json_t *retracted; /* those that only the base has, and that the cluster lacks */
};

/* One object that the proposal writes or deletes. */
struct sv_proposed {
	json_t *name; /* {apiVersion, kind, namespace, name} */
	char *label;  /* where it comes from, and what it is */
	char *file;   /* NULL when a flag proposes it. If it was deleted, the file that held it */
	json_int_t line; /* where the object starts */
	json_t *base;    /* the object as the base has it, or NULL */
	bool derived;    /* built or generated from what is at that line, not spelt out */
	bool follows;    /* a controller would write or delete it, because of another change */
	bool deleted;
	bool retracted; /* its file is removed before it has arrived, so nothing is deleted */
	bool created;   /* the management cluster does not have it yet */
	bool refused;   /* by the API server, so it changes nothing */
	bool tried;     /* in a dry run */
	bool selects;   /* a cluster or a set: sets may choose otherwise */
	bool refetches; /* a Flux source that would have another artifact */
	char *hold;     /* a sentence on what its writer waits for, or NULL */
	char *doubt;    /* why its new content is unknown, or NULL */
	atomic_bool used;
};

/* NULL when the proposal leaves the object alone. */
struct sv_proposed *sv_proposed_peek(const struct sv_changes *changes, struct sv_ref ref);
/* Adds the object, or describes it anew. `edit` is as in struct sv_edits. */
struct sv_proposed *sv_changes_record(struct sv_changes *changes, struct sv_ref ref,
				      const json_t *edit);
/* A source that nothing reads is most likely misnamed, and must not pass for harmless. */
void sv_changes_note_unused(const struct sv_changes *changes, struct sv_findings *findings);
void sv_changes_clear(struct sv_changes *changes);
