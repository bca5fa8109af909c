/* What counts as each of the proofs that sv_judge_prunable() asks for. */
#pragma once

#include "judge/stale/object.h"
#include "options/options.h"

/* How a user vouches for an object that is not beyond doubt. */
#define SV_NAME_IT "name it as KIND/NAME and its cluster with -c"

/* Settles the proofs up to SV_PROOF_BEYOND_DOUBT, for a stamped object. */
void sv_prove_object(struct sv_leftover *leftover, const struct sv_suspect *suspect);
/*
 * Likewise for a record or Classifier whose owner is proved gone. `other_master` is a sign that it
 * is another management cluster's, and `claimant` a profile that wants it; either may be NULL.
 */
void sv_prove_record(struct sv_leftover *leftover, const char *other_master, const char *claimant);
/* Likewise for what is only ever listed, for this reason. */
void sv_prove_unprunable(struct sv_leftover *leftover, const char *reason);

/* SV_PROOF_NOT_ACCEPTED and SV_PROOF_OPTED_IN. */
void sv_prove_allowed(struct sv_leftover *leftover, bool accepted,
		      const struct sv_options *options);
/* SV_PROOF_FLEET_READ. `fault` has a code if the fleet could not be read. */
void sv_prove_fleet_read(struct sv_leftover *leftover, const struct sv_error *fault);
/*
 * SV_PROOF_EMPTY. For a Namespace or CRD, `contents` is what it holds, or NULL because of `fault`.
 * `to_delete` has the UIDs of what is being pruned as its keys.
 */
void sv_prove_empty(struct sv_leftover *leftover, const json_t *contents,
		    const struct sv_error *fault, const json_t *to_delete);
