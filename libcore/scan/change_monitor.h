/* What a wait keeps in view of Sveltos between its rounds. */
#pragma once

#include "kube/lists.h"
#include "scan/run.h"

struct sv_change_monitor;

struct sv_change_monitor *sv_change_monitor_new(struct sv_run *run);
void sv_change_monitor_free(struct sv_change_monitor *monitor);
SV_DEFINE_CLEANUP(struct sv_change_monitor, sv_change_monitor_free)

/* Before a round: finds the versions to watch from, and when specs were last written. */
void sv_change_monitor_mark(struct sv_change_monitor *monitor);
/* Once the fleet is loaded: the summaries whose status predates their spec, by sv_ref_key(). */
const json_t *sv_change_monitor_unsettled_peek(struct sv_change_monitor *monitor);

/* Giving a list's `each` a newer object sets the flag if that matters. */
const struct sv_lists *sv_change_monitor_lists_peek(const struct sv_change_monitor *monitor);
const bool *sv_change_monitor_changed_peek(const struct sv_change_monitor *monitor);
