/*
 * What a feature that reads Provisioned has yet to deploy. Its status cannot tell: it stays as it
 * is until the controller gets round to an edit of a source.
 */
#pragma once

#include "judge/drift/drift.h"
#include "judge/health/verdict.h"

/* The recorded objects that the feature no longer renders, each as the record has it. */
json_t *sv_dropped_objects(const struct sv_drift_case *feature);
/* The entries of its status for the releases that its spec has lost. */
json_t *sv_dropped_releases(const struct sv_drift_case *feature);

struct sv_undeployed {
	const struct sv_drift_case *feature; /* with its record */
	const json_t *leftovers; /* references to what was dropped, and is still there */
	struct sv_feature_inputs inputs;
};

/* Whether the verdict may rest on `inputs`, which cost requests. */
bool sv_undeployed_needs_inputs(const struct sv_undeployed *undeployed);
/* Adds a cause, or a note for what Sveltos is not meant to deploy. */
void sv_undeployed_judge(const struct sv_undeployed *undeployed,
			 const struct sv_health_facts *facts, struct sv_health *health);

/*
 * By the times alone: adds a cause while Sveltos may yet take up an edit of the feature's sources.
 * Some edits make it do nothing, so that ends after a while.
 */
void sv_fresh_edit_judge(const struct sv_health_facts *facts, const struct sv_summary *summary,
			 const json_t *object, enum sv_feature feature, struct sv_health *health);
/* For a feature that fails: adds a cause while an edit, which may be the fix, is untried. */
void sv_edit_after_failure_judge(const struct sv_health_facts *facts,
				 const struct sv_summary *summary, const json_t *object,
				 enum sv_feature feature, struct sv_health *health);
