/* The management cluster as `diff` sees it: as it is, or with proposed changes laid over it. */
#pragma once

#include "base/map.h"
#include "judge/diff/intent.h"
#include "scan/run.h"

/* What -f, -k and --delete propose. */
struct sv_changes {
	struct sv_map all; /* of struct sv_proposed, by sv_ref_key() */
};

struct sv_proposed {
	char *label;  /* where it comes from, and what it is */
	bool selects; /* a cluster or a set: sets may choose otherwise */
	atomic_bool used;
};

/* Jobs share one. */
struct sv_world {
	const struct sv_fleet *fleet;
	struct sv_matcher *matcher;
	struct sv_renderer *renderer;
	struct {
		json_t *request;
		struct sv_selection *selection;
		struct sv_management_cache *cache;
		struct sv_fleet *fleet;
	} own; /* what the baseline cannot borrow from the run */
};

bool sv_changes_are_requested(const json_t *request);
/* Lays the request's files and deletions over the run's store, and loads run->fleet. */
bool sv_changes_load(struct sv_changes *changes, struct sv_run *run, struct sv_error *err);
void sv_changes_clear(struct sv_changes *changes);
/* Whether they reach this profile on its cluster. Notes which of them are used. */
bool sv_changes_touch(const struct sv_changes *changes, const struct sv_world *world,
		      const struct sv_intent *intent);
/* A source that nothing reads is most likely misnamed, and must not pass for harmless. */
void sv_changes_note_unused(const struct sv_changes *changes, struct sv_report *report);

/* The world of run->fleet, which it borrows. */
bool sv_world_of_run(struct sv_world *world, struct sv_run *run, struct sv_error *err);
/* The world without the proposal, read anew. */
bool sv_world_of_baseline(struct sv_world *world, struct sv_run *run, struct sv_error *err);
void sv_world_clear(struct sv_world *world);
