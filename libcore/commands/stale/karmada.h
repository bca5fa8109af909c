/* Karmada's leftovers: Works that no binding expects, and copies that no Work has. */
#pragma once

#include "commands/stale/claimants.h"
#include "scan/jobs.h"

/* What the control plane had before any member was read. Jobs share it. */
struct sv_dispatched {
	json_t *work_ids; /* {member: {the name of a Work: its permanent id}} */
	json_t *kinds;    /* that bindings and policies name, as sv_kinds_include() takes them */
	json_t *policies; /* their labels and whether they preserve, by sv_ref_key() */
	struct sv_claimants *claimants;
};

void sv_dispatched_clear(struct sv_dispatched *dispatched);

/* works.c: reports the leftover Works, and fills `dispatched`. False when a list failed. */
bool sv_search_works(struct sv_scan *scan, struct sv_dispatched *dispatched,
		     struct sv_findings *findings);
/* member.c: the job's context is the struct sv_search. */
void sv_search_member(struct sv_job *job);
