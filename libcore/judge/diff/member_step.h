/* What would happen to one template in one of Karmada's members. Pure. */
#pragma once

#include "fleet/fleet.h"
#include "judge/diff/forecasts.h"
#include "karmada/policy/delivery.h"
#include "options/verdicts.h"

struct sv_member_step {
	enum sv_verdict action; /* none when it is not known, or there is nothing to speak of */
	const json_t *work;     /* its record, or NULL */
	struct sv_delivery before;
	struct sv_delivery after;
	char *policy; /* the id of the one that takes it there, or NULL */
	char *message;
	json_t *notes;
	bool held;
	bool secret;
	bool undecided;    /* the scheduler is yet to say whether the member has it */
	const char *stays; /* why only the Work goes, or NULL */
	/* Why the step is not known, if either is set. */
	const json_t *unread; /* a stand-in's SV_UNREAD */
	struct sv_error doubt;
};

struct sv_member_step sv_member_step_judge(const struct sv_forecasts *forecasts, const char *key,
					   const struct sv_cluster *member);
void sv_member_step_clear(struct sv_member_step *step);
/* Whether it has an action other than NoAction. */
bool sv_member_step_changes(const struct sv_member_step *step);
