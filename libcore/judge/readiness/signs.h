/* The signs of health in a custom resource's status, of which the gravest decides. */
#pragma once

#include "judge/readiness/state.h"
#include "judge/readiness/words.h"

struct sv_signs {
	const json_t *object;
	struct sv_readiness *state;
	bool explained;    /* some rule could read some of the status */
	bool vouched;      /* the status as a whole says that all is well */
	bool seen;         /* some of the status is about the latest generation */
	bool current;      /* what gave the verdict is known to be about the latest generation */
	int64_t last_step; /* the latest change of any condition */
};

/* Whether the object is of a kind that runs once and ends, as a Job does. */
bool sv_signs_of_a_run(const struct sv_signs *signs);
/* Whether it does its work now and then, as a CronJob does. */
bool sv_has_schedule(const json_t *object);
/* Takes a sign. True if it is the gravest so far, and the caller should say what it is. */
bool sv_signs_take(struct sv_signs *signs, enum sv_tone tone);

/* conditions.c: `part` names the part of the status that has them, or is NULL for the whole. */
void sv_signs_of_conditions(struct sv_signs *signs, const json_t *conditions, const char *part);
/* rewrites.c: dates an unfinished object that has no conditions, whose status may be written in
 * vain. */
void sv_readiness_weigh_rewrites(struct sv_readiness *state, const json_t *object, int64_t now);
/* fields.c: all but the conditions of the whole, which come first. */
void sv_signs_of_fields(struct sv_signs *signs, const json_t *status);
