/* A copy in a Karmada member that no Work has, and the proofs that it may be deleted. Pure. */
#pragma once

#include "judge/stale/leftover.h"

/* What the control plane has under the names that the copy gives. NULL where it has none. */
struct sv_stray_copy {
	const struct sv_cluster *member;
	const json_t *copy;    /* its metadata */
	const json_t *binding; /* with its "trouble", unless it is Healthy */
	const json_t *policy;
	bool has_template;  /* known only where there is no binding */
	bool shares_member; /* other copies there show that a second control plane writes to it */
	bool named;         /* the user gave it as KIND/NAME, and its cluster with -c */
};

/* Whether Karmada put it there, as far as its metadata shows. Children inherit its stamps. */
bool sv_copy_is_karmadas(const json_t *object);
/* NULL when its binding is about to give it a Work. */
struct sv_leftover *sv_judge_copy(const struct sv_stray_copy *stray);
/* If the copy may run pods, notes it in `staying`, a JSON object. */
void sv_copy_note_staying(json_t *staying, const json_t *copy);
/* Doubts a leftover that one of those may mount, run as or be reached through. */
void sv_prove_unneeded(struct sv_leftover *leftover, const json_t *staying);
/*
 * The item for a Work that no binding expects in its cluster. `member` is NULL when the control
 * plane has none of that name.
 */
struct sv_leftover *sv_judge_work(const json_t *work, bool binding_exists,
				  const struct sv_cluster *member);
