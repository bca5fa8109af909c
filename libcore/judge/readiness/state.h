/* The verdict on one live object, while it is gathered. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "judge/health/verdict.h"

/* What lies outside the object, and may explain or change its verdict. */
enum sv_need {
	SV_NEEDS_PODS = 1,
	SV_NEEDS_STORAGE_CLASS = 2,
	SV_NEEDS_EVENTS = 4,
};

enum sv_patience {
	SV_STUCK_IN_TIME,
	SV_NEVER_STUCK,        /* it is at work, or nothing shows whether it is */
	SV_HEALTHY_TILL_STUCK, /* the wait is part of its routine */
};

/* Why an object is Healthy though nothing says that it is. */
enum sv_unexplained {
	SV_EXPLAINED,
	SV_STATUS_UNREAD, /* no rule can read its status */
	SV_STATUS_ABSENT,
};

struct sv_readiness {
	enum sv_verdict verdict;
	struct sv_buffer why; /* for a healthy object, a note or nothing */
	int64_t since;        /* when it failed, or last made progress; 0 when nothing shows */
	enum sv_patience patience;
	unsigned needs;
	bool final;          /* waiting cannot heal it */
	bool dated_by_write; /* `since` is the status' last write, which may have changed nothing */
	enum sv_unexplained unexplained;
	json_t *pod;     /* the one that explains it */
	char *container; /* of that pod, if one has run and its log may say why */
};

#define sv_auto_readiness sv_auto(sv_readiness_clear) struct sv_readiness

void sv_readiness_clear(struct sv_readiness *state);

/* These two replace the verdict and its reason. */
void sv_readiness_set(struct sv_readiness *state, enum sv_verdict verdict, const char *format, ...)
	SV_PRINTF(3);
void sv_readiness_by_condition(struct sv_readiness *state, enum sv_verdict verdict,
			       const json_t *condition);

/* For an object whose status is of an earlier generation. */
void sv_readiness_unseen(struct sv_readiness *state, const json_t *object);

/* Once it is settled: whether it would be stuck, were the writes of its status all in vain. */
bool sv_readiness_may_be_stuck(const struct sv_readiness *state, const json_t *object,
			       const struct sv_health_facts *facts);

/* The last step: dates the verdict, so that sv_is_stuck() can be asked. */
void sv_readiness_settle(struct sv_readiness *state, const json_t *object,
			 const struct sv_health_facts *facts);
