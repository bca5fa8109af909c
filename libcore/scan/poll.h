/* Runs a reader again and again: a round, then a watch for the next change that matters. */
#pragma once

#include "report/findings.h"
#include "scan/scan.h"

struct sv_poll {
	sv_finder *find;
	/* Whether a round's findings end the poll. A gap that may pass never lets them. */
	bool (*is_done)(void *context, const struct sv_scan *scan,
			const struct sv_findings *findings);
	void *context;
	long timeout_ms;
	bool reads_clusters; /* their changes cannot be watched for, so rounds follow each other
				soon */
	bool timed_out;      /* a result */
};

/* Leaves the last round in `findings`. Each round rests on fresh reads. */
bool sv_scan_poll(struct sv_scan *scan, struct sv_poll *poll, struct sv_findings *findings,
		  struct sv_error *err);
