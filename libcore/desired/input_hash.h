/*
 * The hash of a feature's inputs, as featureSummaries has it. Sveltos deploys again exactly when
 * that changes, and writes nothing when it looks and finds it the same. So working it out here is
 * the only way to tell an edit that deploys nothing from one that the controller has yet to see.
 */
#pragma once

#include "desired/pass/wanted.h"

enum sv_hash_match {
	SV_HASH_UNKNOWN, /* an input cannot be read, or the release hashes in another way */
	SV_HASH_SAME,
	SV_HASH_CHANGED, /* each of its inputs wakes the controller, so a deploy is sure to come */
	SV_HASH_DIFFERS, /* perhaps for an input that wakes nothing, such as a cluster's status */
};

/* How the hash of the present inputs compares with that in `object`, from sv_summary_object(). */
enum sv_hash_match sv_input_hash_match(struct sv_renderer *renderer,
				       const struct sv_summary *summary, const json_t *object,
				       enum sv_feature feature);
