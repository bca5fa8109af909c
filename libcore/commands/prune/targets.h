/* The servers that a prune deletes from, each with its share of the change set. */
#pragma once

#include "base/map.h"
#include "scan/run.h"

struct sv_prune_target {
	const struct sv_cluster *cluster; /* NULL for the management cluster */
	char *name;
	json_t *deletions; /* shared with the change set */
	json_t *live;
};

struct sv_prune_targets {
	struct sv_run *run;
	struct sv_map all;
};

struct sv_prune_targets sv_prune_targets_of(struct sv_run *run, json_t *deletions);
void sv_prune_targets_clear(struct sv_prune_targets *targets);

/* Rechecks and saves the open deletions everywhere, and only then sends any. */
bool sv_prune_targets_delete(struct sv_prune_targets *targets, struct sv_error *err);
/* The live object, masked, for a closer look. */
json_t *sv_prune_show(struct sv_run *run, json_t *deletion);
