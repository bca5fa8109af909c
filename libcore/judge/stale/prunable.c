#include "judge/stale/prunable.h"

static const char *const statements[SV_PROOF_COUNT] = {
	[SV_PROOF_OURS] = "it is this management cluster's",
	[SV_PROOF_UNCLAIMED] = "no profile wants it",
	[SV_PROOF_NOT_DELETING] = "it is not being deleted already",
	[SV_PROOF_PLAIN] = "deleting it is the way to remove it",
	[SV_PROOF_ABANDONED] = "its owner has given it up",
	[SV_PROOF_UNRECORDED] = "Sveltos no longer records it as deployed",
	[SV_PROOF_BEYOND_DOUBT] = "it was not left on purpose",
	[SV_PROOF_NOT_ACCEPTED] = "it is not accepted",
	[SV_PROOF_OPTED_IN] = "its kind may be deleted",
	[SV_PROOF_FLEET_READ] = "the rest of the fleet was read",
	[SV_PROOF_EMPTY] = "it holds nothing else",
};

void sv_proofs_settle(struct sv_proofs *proofs, enum sv_proof proof, char *doubt)
{
	proofs->examined[proof] = true;
	if (proofs->doubts[proof])
		free(doubt);
	else
		proofs->doubts[proof] = doubt;
}

enum sv_proof sv_proofs_first_missing(const struct sv_proofs *proofs)
{
	enum sv_proof proof = 0;
	while (proof < SV_PROOF_COUNT && proofs->examined[proof] && !proofs->doubts[proof])
		proof++;
	return proof;
}

void sv_proofs_clear(struct sv_proofs *proofs)
{
	for (enum sv_proof proof = 0; proof < SV_PROOF_COUNT; proof++)
		free(proofs->doubts[proof]);
	*proofs = (struct sv_proofs){0};
}

bool sv_judge_prunable(const struct sv_proofs *proofs, json_t *item)
{
	enum sv_proof missing = sv_proofs_first_missing(proofs);
	json_object_set_new(item, "prunable", json_boolean(missing == SV_PROOF_COUNT));
	if (missing == SV_PROOF_COUNT)
		return true;
	if (proofs->doubts[missing])
		sv_json_set_text(item, "refusal", proofs->doubts[missing]);
	else
		json_object_set_new(item, "refusal",
				    sv_json_format("nothing proves that %s", statements[missing]));
	return false;
}
