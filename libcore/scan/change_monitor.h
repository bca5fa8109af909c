/* Watches the management cluster between a poll's rounds, so that a round follows a change. */
#pragma once

#include "report/findings.h"
#include "scan/scan.h"

struct sv_change_monitor;

struct sv_change_monitor *sv_change_monitor_new(struct sv_scan *scan);
void sv_change_monitor_free(struct sv_change_monitor *monitor);

/* Before a round: finds the versions to watch from, and when specs were last written. */
void sv_change_monitor_mark(struct sv_change_monitor *monitor);
/* Once the fleet is loaded: the summaries whose status predates their spec, by sv_ref_key(). */
const json_t *sv_change_monitor_unsettled_peek(struct sv_change_monitor *monitor,
					       struct sv_findings *findings);
/* After a round: waits at most this long for a selected change. False if it cannot watch. */
bool sv_change_monitor_await(struct sv_change_monitor *monitor, long duration_ms);
