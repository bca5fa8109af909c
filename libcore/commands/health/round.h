/* One look at every selected binding. `health --wait` takes many. */
#pragma once

#include "karmada/plane.h"
#include "scan/run.h"

struct sv_round {
	struct sv_run *run;
	bool shallow;
	bool for_applied;
	const json_t *unsettled; /* summaries whose status predates their spec, by sv_ref_key() */
	struct sv_plane *plane;  /* NULL when Karmada was not looked at */
};

/* Takes over `item`. Under --for=applied one that is applied is no finding, healthy or not. */
static inline void sv_round_report(const struct sv_round *round, struct sv_report *report,
				   json_t *item)
{
	if (round->for_applied && sv_true_at(item, "applied"))
		json_object_set_new(item, "finding", json_false());
	sv_report_add(report, item);
}

/* Reads the management cluster, and fails unless the selection fits what it has. */
bool sv_round_load(struct sv_round *round, struct sv_error *err);
/* Fills the run's report. */
bool sv_round_judge(struct sv_round *round, struct sv_error *err);
void sv_round_clear(struct sv_round *round);
