/* Which clusters a change reaches. */
#pragma once

#include "commands/diff/review/review.h"

/* `overwrites` says that it undoes hand edits, which no step of its own may show. */
void sv_review_reach(const struct sv_cluster_review *cluster, bool overwrites);
/* For a cluster that has no plan yet. */
void sv_review_add_reached(struct sv_review *review, const struct sv_cluster *cluster);

/* The rest is for when the jobs have ended. */
bool sv_review_has_reached(const struct sv_review *review, const struct sv_cluster *cluster);
/* Each as {cluster, clusterType}, sorted. */
json_t *sv_review_reached(const struct sv_review *review);
