/*
 * What a feature that reads Provisioned has yet to deploy. Its status cannot tell: it stays as it
 * is until the controller gets round to an edit of a source.
 */
#pragma once

#include "judge/drift/drift.h"
#include "judge/health/uptake.h"

/* The recorded objects that the feature no longer renders, each as the record has it. */
json_t *sv_dropped_objects(const struct sv_drift_case *feature);
/* The entries of its status for the releases that its spec has lost. */
json_t *sv_dropped_releases(const struct sv_drift_case *feature);

/* What the stamps and the stored releases show. */
struct sv_undeployed {
	const struct sv_drift_case *feature; /* with its record */
	const json_t *leftovers; /* references to what was dropped, and is still there */
	const struct sv_pair **awaited;
	size_t awaited_count;
	json_t *releases; /* a phrase for each that has changed */
	bool stampless;   /* a part of the feature would show no edit, such as a Job that is gone */
	bool any_pass_upgrades; /* a release, such as one whose version is a range */
};

struct sv_undeployed sv_undeployed_find(const struct sv_drift_case *feature,
					const json_t *leftovers);
void sv_undeployed_clear(struct sv_undeployed *undeployed);

/* Whether the verdict may rest on the feature's inputs, which cost requests. */
bool sv_undeployed_needs_inputs(const struct sv_undeployed *undeployed);

enum sv_undeployed_outcome {
	SV_ALL_DEPLOYED,
	SV_EDIT_AWAITED,
	SV_STAMPS_CANNOT_TELL, /* sv_uptake_judge() has to */
};

/* Adds a cause, or a note for what Sveltos is not meant to deploy. */
enum sv_undeployed_outcome sv_undeployed_judge(const struct sv_undeployed *undeployed,
					       const struct sv_edit_case *edit,
					       struct sv_health *health);
