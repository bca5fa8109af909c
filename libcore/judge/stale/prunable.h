/* Whether `prune` may delete a leftover: not unless every one of these proofs is present. */
#pragma once

#include "doc/json.h"

/* A refusal names the first that is missing, so those that no flag can give come first. */
enum sv_proof {
	SV_PROOF_OURS,      /* this management cluster's Sveltos put it there, and still has it */
	SV_PROOF_UNCLAIMED, /* no profile wants it, for any registration known to be here */
	SV_PROOF_NOT_DELETING, /* its deletion has not begun */
	SV_PROOF_PLAIN,        /* a DELETE is the right way to remove it */
	SV_PROOF_ABANDONED,    /* its owner is gone, or has deployed all that it wants without it */
	SV_PROOF_UNRECORDED,   /* the record of an owner that still exists does not list it */
	SV_PROOF_BEYOND_DOUBT, /* nothing is left for the user to vouch for, or the user named it */
	SV_PROOF_NOT_ACCEPTED, /* no --accept entry keeps it */
	SV_PROOF_OPTED_IN,     /* its kind needs no flag, or has it */
	SV_PROOF_FLEET_READ,   /* all that the proofs above rest on could be read */
	SV_PROOF_EMPTY,        /* it takes nothing along that is not pruned too */
	SV_PROOF_COUNT,
};

/* `{0}` proves nothing. */
struct sv_proofs {
	bool examined[SV_PROOF_COUNT];
	char *doubts[SV_PROOF_COUNT];
};

/* Takes over `doubt`, which says why the proof fails, or is NULL. A doubt is never lifted. */
void sv_proofs_settle(struct sv_proofs *proofs, enum sv_proof proof, char *doubt);
/* SV_PROOF_COUNT when all are present. */
enum sv_proof sv_proofs_first_missing(const struct sv_proofs *proofs);
void sv_proofs_clear(struct sv_proofs *proofs);

/* Sets the item's "prunable", and its "refusal" if that is false. Nothing else writes those. */
bool sv_judge_prunable(const struct sv_proofs *proofs, json_t *item);
