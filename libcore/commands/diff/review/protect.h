/* --protect: the kinds of which a change may delete nothing. */
#pragma once

#include "commands/diff/review/review.h"

bool sv_protect_check_options(const struct sv_options *options, struct sv_error *err);
/* Ahead of the clusters. It takes in what the proposal deletes in the management cluster. */
void sv_protect_begin(struct sv_review *review);
void sv_protect_plan(const struct sv_cluster_review *cluster);
/* For an object that a Karmada member loses. */
void sv_protect_loss(struct sv_review *review, struct sv_place place);
bool sv_protect_covers(const struct sv_review *review, struct sv_ref ref);
/* For the Namespace or CRD at `place`. An unlisted kind that is protected is a gap. */
void sv_protect_contents(struct sv_review *review, struct sv_place place, const json_t *belongings,
			 const json_t *unlisted, struct sv_findings *findings);
/* Adds the exceeded limits. Fails for a word that names no kind. */
bool sv_protect_conclude(struct sv_review *review, struct sv_findings *findings,
			 struct sv_error *err);
