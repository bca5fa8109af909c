/* Runs a reader again and again: a round, then a watch for the next change that matters. */
#pragma once

#include "report/findings.h"
#include "scan/scan.h"

enum sv_round {
	SV_ROUND_OPEN,
	SV_ROUND_OPEN_BRIEFLY, /* what is awaited cannot be watched, so the next round comes soon */
	SV_ROUND_DONE,         /* unless there is a transient gap */
	SV_ROUND_FAILED,
};

struct sv_poll {
	/* As an sv_finder. */
	bool (*find)(void *context, struct sv_scan *scan, struct sv_findings *findings,
		     struct sv_error *err);
	enum sv_round (*judge)(void *context, const struct sv_scan *scan,
			       const struct sv_findings *findings);
	void *context;
	int64_t deadline;        /* by sv_monotonic_ms() */
	bool reads_clusters;     /* their changes cannot be watched, so rounds are frequent */
	bool skips_allowed_gaps; /* it does not wait for what --allow-gaps does without */
	bool timed_out;          /* set by sv_scan_poll() */
};

/* Leaves the last round in `findings`. Each round rests on fresh reads. */
bool sv_scan_poll(struct sv_scan *scan, struct sv_poll *poll, struct sv_findings *findings,
		  struct sv_error *err);
