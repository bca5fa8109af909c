/* Runs a reader on a scan. A selection that names nothing must not pass for a clean fleet. */
#pragma once

#include "report/findings.h"
#include "scan/scan.h"

/*
 * Fails when a KIND/NAME, -n or --kind names nothing known. Where a gap may hide it, a reader's own
 * report is made doubtful instead; a writer's is not, since --allow-gaps could excuse that.
 */
bool sv_scan_find(struct sv_scan *scan, sv_finder *find, struct sv_findings *findings,
		  struct sv_error *err);
/* Only the check of KIND/NAME, -n and --kind, after a reader has run. */
bool sv_scan_check_objects(struct sv_scan *scan, struct sv_findings *findings,
			   struct sv_error *err);
/* If the run was cancelled, marks the findings as incomplete. */
void sv_scan_admit_cancelling(const struct sv_scan *scan, struct sv_findings *findings);

/* A reader's findings as its report would list them, for a writer to act on. */
struct sv_look {
	struct sv_findings findings;
	struct sv_finding_list list;
};

#define sv_auto_look sv_auto(sv_look_clear) struct sv_look

/* Runs sv_scan_find() and applies --accept. After a failure the look is empty. */
bool sv_look_take(struct sv_look *look, struct sv_scan *scan, sv_finder *find,
		  struct sv_error *err);
void sv_look_clear(struct sv_look *look);
