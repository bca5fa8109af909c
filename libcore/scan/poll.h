/* Runs a reader again and again: a round, then a watch for the next change that matters. */
#pragma once

#include "report/findings.h"
#include "scan/scan.h"

struct sv_poll {
	sv_finder *find;
	/* Whether a round's findings end the poll. It goes on anyway after a transient gap. */
	bool (*is_done)(void *context, const struct sv_scan *scan,
			const struct sv_findings *findings);
	void *context;
	long timeout_ms;
	bool reads_clusters; /* their changes cannot be watched, so rounds are frequent */
	bool timed_out;      /* set by sv_scan_poll() */
};

/* Leaves the last round in `findings`. Each round rests on fresh reads. */
bool sv_scan_poll(struct sv_scan *scan, struct sv_poll *poll, struct sv_findings *findings,
		  struct sv_error *err);
