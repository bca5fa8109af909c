/* Drift of a Karmada member's copy from its Work, and whether Karmada will put it back. Pure. */
#pragma once

#include "judge/drift/copy_arrival.h"
#include "judge/drift/drift.h"

struct sv_copy_verdict {
	struct sv_drift_verdict drift;
	struct sv_error retention_unknown; /* then a difference may be a retained field */
};

#define sv_auto_copy_verdict sv_auto(sv_copy_verdict_clear) struct sv_copy_verdict

/* copy.c */
/* Why Karmada does not write the copy at present, as a clause; or NULL. */
char *sv_copy_hold(const struct sv_copy_case *facts);
struct sv_copy_verdict sv_copy_judge(const struct sv_copy_case *facts);
void sv_copy_verdict_clear(struct sv_copy_verdict *verdict);
bool sv_copy_lacks_fields(const struct sv_copy_verdict *verdict);

/* copy_item.c */
/* Masked. */
struct sv_finding sv_copy_finding(const struct sv_copy_case *facts,
				  const struct sv_copy_verdict *verdict,
				  const struct sv_mask *mask);
