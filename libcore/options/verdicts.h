/* What a report's item can say, and how much that weighs for the exit status. */
#pragma once

enum sv_verdict {
	SV_NO_VERDICT, /* nothing to say; or, of a change, not settled yet */

	SV_MODIFIED,
	SV_MISSING,
	SV_PENDING,
	SV_REPORTED,
	SV_IN_SYNC,
	SV_EXCLUDED,

	SV_NO_ACTION,
	SV_WOULD_CREATE,
	SV_WOULD_UPDATE,
	SV_WOULD_DELETE,
	SV_WOULD_CONFLICT,
	SV_WOULD_FAIL,

	SV_UNWANTED,
	SV_ORPHANED,
	SV_LEFTOVER_CLASSIFIER,
	SV_LEFTOVER_RECORD,
	SV_LEFT_BEHIND,

	/* Of health. A later one is worse. */
	SV_HEALTHY,
	SV_PROGRESSING,
	SV_SUSPENDED,
	SV_DELETING,
	SV_BLOCKED,
	SV_UNKNOWN,
	SV_UNHEALTHY,
	SV_FAILED,

	/* What became of a change. */
	SV_PLANNED,
	SV_DECLINED,
	SV_UNCONFIRMED,
	SV_CHANGED_MEANWHILE,
	SV_CHANGE_FAILED,
	SV_INTERRUPTED,
	SV_REPAIRED,
	SV_REDEPLOYED,
	SV_REQUESTED,
	SV_APPLIED,
	SV_STILL_DIFFERENT,
	SV_REFUSED,
	SV_TIMED_OUT,
	SV_NOT_STARTED,
	SV_DELETED,
	SV_DELETION_BEGUN,
	SV_GONE,
	SV_KEPT,

	SV_REACHABLE,
	SV_SAVED,
	SV_SAVED_AS_GAP,
};

enum sv_weight {
	SV_HIDDEN,  /* counted, and listed only with --all */
	SV_LISTED,  /* listed, but no finding */
	SV_FINDING, /* exit status 1 */
	SV_FAILURE, /* exit status 2 */
};

struct sv_verdict_row {
	enum sv_verdict verdict;
	const char *name;
	unsigned commands;
	enum sv_weight weight;
};

/* In the order in which help offers them. The last row is SV_NO_VERDICT's, whose name is "". */
extern const struct sv_verdict_row sv_verdicts[];

const struct sv_verdict_row *sv_verdict_peek(enum sv_verdict verdict);
const char *sv_verdict_name_peek(enum sv_verdict verdict);
