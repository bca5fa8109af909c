/* Shows once what many clusters have in common. Linear in the size of the items. */
#pragma once

#include "print/output.h"

#define CLI_NAMED_CLUSTERS 3

struct cli_fold {
	const json_t *item; /* the first member */
	json_t *members;    /* the items, which differ only in cluster and in ignored keys */
	bool outlier;       /* more clusters have this profile's object in another state */
};

struct cli_folds {
	struct cli_fold *all;
	size_t count;
};

#define sv_auto_folds sv_auto(cli_folds_clear) struct cli_folds

/*
 * `ignored` is NULL or lists paths that may differ, such as "repair/command" or "fields/time"
 * (arrays are passed through). Folds come sorted by profile, feature and object, and those of
 * one object by size, largest first.
 */
struct cli_folds cli_fold(const json_t *items, const char *const *ignored);
void cli_folds_clear(struct cli_folds *folds);

/* "fleet/a, fleet/b", or "287 clusters (fleet/a, fleet/b, fleet/c, ...)"; all with -o wide. */
char *cli_clusters_text(const struct cli_out *out, const json_t *members);

/* {value of `key`: [items]}, in order of first appearance. Items without it go under "". */
json_t *cli_group_by(const json_t *items, const char *key);

/* A line with the earliest and latest "notBefore", if any; `under` is its parent's key, or NULL. */
void cli_print_not_before(struct cli_out *out, const json_t *members, const char *under);
/* The age of the time at `key`: "5m", "5m to 3d", or "" if none has one. `under` is as above. */
char *cli_ages_text(const struct cli_out *out, const json_t *members, const char *under,
		    const char *key);
