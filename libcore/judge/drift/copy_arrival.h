/* Whether a Work's present manifest has reached its copy, and what that would explain. Pure. */
#pragma once

#include "fleet/fleet.h"
#include "judge/compare/compare.h"
#include "karmada/member/copies.h"
#include "karmada/member/retention.h"

struct sv_copy_case {
	const struct sv_options *options;
	int64_t now;
	const struct sv_cluster *member;
	const struct sv_retention *retention;
	const struct sv_wanted_copy *wanted;
	const json_t *manifest;
	const json_t *live;   /* NULL when it is proved absent */
	const json_t *schema; /* of the member's CRD; needed only if sv_copy_lacks_fields() */
};

/* Then it is behind for certain. */
bool sv_copy_has_old_stamps(const struct sv_copy_case *facts);
bool sv_copy_may_be_behind(const struct sv_copy_case *facts);

/* These two are for sv_comparison_set_aside(), on a copy that may be behind, with its facts. */
/* Whether the Work's change accounts for it, and no edit in the member need have. */
bool sv_copy_awaits_change(const void *context, const struct sv_difference *difference);
/* Karmada's bookkeeping is of no interest beside its cause, and a webhook's work is no drift. */
bool sv_copy_is_no_news(const void *context, const struct sv_difference *difference);
