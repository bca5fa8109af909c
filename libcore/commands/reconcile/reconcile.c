#include "commands/reconcile/reconcile.h"

#include "commands/drift/drift.h"
#include "commands/reconcile/repair_plan.h"
#include "scan/consent.h"

static void plan_clear(struct sv_repair_plan *plan)
{
	sv_each_repair(repair, plan) {
		sv_finding_clear(&repair->change);
		sv_restoration_clear(&repair->restoration);
		json_decref(repair->upgrades);
	}
	for (size_t i = 0; i < plan->count; i++)
		free(plan->worklists[i].repairs);
	free(plan->worklists);
	sv_look_clear(&plan->drift);
}

static const char *contradiction_peek(const struct sv_options *options)
{
	if (options->remove_added && !options->direct)
		return "--remove-added needs --direct: Sveltos never removes what others added";
	if (options->direct && options->force)
		return "--direct writes only what has drifted; leave out --force or --direct";
	if (options->direct && json_array_size(options->ignore_manager))
		return "--direct would overwrite what ignored managers wrote; leave out "
		       "--ignore-manager, and name the objects to repair";
	if (options->no_wait && options->timeout.given)
		return "--timeout has no meaning with --no-wait; leave out one of them";
	return NULL;
}

static bool find_drift(struct sv_repair_plan *plan, struct sv_error *err)
{
	struct sv_scan *scan = plan->scan;
	/* The clean objects tell which features the named ones belong to. */
	scan->options.all = scan->selection->objects.count || scan->selection->namespace;
	if (!sv_scan_load(scan, SV_EXTENT_NEIGHBOURS, NULL, err) ||
	    !sv_look_take(&plan->drift, scan, sv_drift_find_for_repair, err))
		return false;
	sv_findings_adopt_remarks(plan->findings, &plan->drift.findings);
	return true;
}

/* Shown alone, a change is given in full. */
static void mark_alone(struct sv_scan *scan, const struct sv_finding *change, json_t *item)
{
	(void)scan;
	(void)change;
	json_object_set_new(item, "alone", json_true());
}

static bool seek_consent(const struct sv_repair_plan *plan)
{
	sv_auto_free struct sv_finding **changes = NULL;
	size_t count = 0;
	sv_each_repair(repair, plan)
		if (!repair->change.verdict)
			*SV_APPEND(changes, count) = &repair->change;
	return sv_scan_seek_consent(plan->scan, changes, count, plan->findings, mark_alone);
}

bool sv_reconcile_run(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	const char *contradiction = contradiction_peek(&scan->options);
	if (contradiction)
		return sv_fail(err, SV_INVALID, "%s", contradiction);
	sv_auto(plan_clear) struct sv_repair_plan plan = {scan, findings};
	if (!find_drift(&plan, err))
		return false;
	sv_repair_plan_fill(&plan);
	if (!scan->options.direct)
		sv_repair_plan_predict(&plan);
	if (seek_consent(&plan))
		sv_repair_plan_roll_out(&plan);
	if (!scan->options.no_wait)
		sv_repair_plan_compare(&plan);
	sv_each_repair(repair, &plan)
		sv_findings_add(findings, sv_finding_share(&repair->change));
	return true;
}
