/* `reconcile`: repairs what `drift` finds and what has failed, and proves that it worked. */
#include "commands/reconcile/repair_plan.h"
#include "desired/desired.h"
#include "judge/reconcile/repair.h"
#include "scan/consent.h"

#define DEFAULT_TIMEOUT_MS (5L * 60 * 1000)
#define DEFAULT_MAX_CONCURRENT 5
#define MOST_CONCURRENT 512

static void plan_clear(struct sv_repair_plan *plan)
{
	sv_each_repair(repair, plan)
	{
		json_decref(repair->item);
		sv_restoration_clear(&repair->restoration);
	}
	for (size_t i = 0; i < plan->count; i++)
		free(plan->worklists[i].repairs);
	free(plan->worklists);
	json_decref(plan->findings);
	sv_renderer_free(plan->renderer);
}

static const char *contradiction_peek(const json_t *request)
{
	bool direct = sv_true_at(request, "direct");
	if (sv_true_at(request, "removeAdded") && !direct)
		return "--remove-added needs --direct: Sveltos never removes what others added";
	if (direct && sv_true_at(request, "force"))
		return "--direct writes only what has drifted; leave out --force or --direct";
	if (direct && json_array_size(sv_at(request, "ignoreManager")))
		return "--direct would overwrite what ignored managers wrote; leave out "
		       "--ignore-manager, and name the objects to repair";
	if (sv_true_at(request, "noWait") && sv_at(request, "timeout"))
		return "--timeout has no meaning with --no-wait; leave out one of them";
	return NULL;
}

static bool read_options(struct sv_repair_plan *plan, struct sv_error *err)
{
	const json_t *request = plan->run->request;
	const struct sv_selection *selection = plan->run->selection;
	const char *contradiction = contradiction_peek(request);
	if (contradiction)
		return sv_fail(err, SV_INVALID, "%s", contradiction);
	plan->direct = sv_true_at(request, "direct");
	plan->waits = !sv_true_at(request, "noWait");
	plan->by_object = selection->objects.count || selection->namespace;
	plan->timeout_ms = DEFAULT_TIMEOUT_MS;
	plan->max_concurrent = DEFAULT_MAX_CONCURRENT;
	return sv_request_duration(request, "timeout", &plan->timeout_ms, err) &&
	       sv_request_number(request, "maxConcurrent", 1, MOST_CONCURRENT,
				 &plan->max_concurrent, err);
}

static bool find_drift(struct sv_repair_plan *plan, struct sv_error *err)
{
	struct sv_run *run = plan->run;
	json_auto_t *request = sv_request_derive(run->request, "drift");
	/* The clean objects tell which features the named ones belong to. */
	json_object_set_new(request, "all", json_boolean(plan->by_object));
	json_auto_t *drift = sv_run_nested(run, request, err);
	if (!drift)
		return false;
	sv_run_adopt(run, drift);
	plan->findings = sv_entries_index(sv_at(drift, "items"));
	if (!sv_run_load_any(run, SV_EXTENT_NEIGHBOURS, err))
		return false;
	plan->renderer = sv_run_renderer(run, err);
	plan->judge =
		(struct sv_summary_judge){run->fleet, sv_run_now(run), sv_secrets_from_renderer,
					  plan->renderer, run->show_secrets};
	return plan->renderer;
}

/* Shown alone, a change is given in full. */
static void mark_alone(void *context, size_t index, json_t *change)
{
	(void)context;
	(void)index;
	json_object_set_new(change, "alone", json_true());
}

static void seek_consent(const struct sv_repair_plan *plan)
{
	json_auto_t *changes = json_array();
	sv_each_repair(repair, plan) if (sv_repair_is_open(repair->item))
		json_array_append(changes, repair->item);
	sv_auto_free enum sv_consent *answers =
		sv_run_seek_consent(plan->run, changes, mark_alone, NULL);
	for (size_t i = 0; i < json_array_size(changes); i++)
		if (answers[i] != SV_CONSENT_GIVEN)
			sv_json_set_text(json_array_get(changes, i), "action",
					 sv_consent_action_peek(answers[i]));
}

static bool run_reconcile(struct sv_run *run, struct sv_error *err)
{
	sv_auto(plan_clear) struct sv_repair_plan plan = {run};
	if (!read_options(&plan, err) || !find_drift(&plan, err))
		return false;
	sv_repair_plan_plan(&plan);
	if (!plan.direct)
		sv_repair_plan_predict(&plan);
	seek_consent(&plan);
	sv_repair_plan_roll_out(&plan);
	if (plan.waits)
		sv_repair_plan_compare(&plan);
	sv_each_repair(repair, &plan) sv_report_add(run->report, json_incref(repair->item));
	return true;
}

const struct sv_command sv_command_reconcile = {
	.name = "reconcile",
	.report_kind = "ReconcileReport",
	.groups = SV_TAKES_CLUSTERS | SV_TAKES_PROFILES | SV_TAKES_OBJECTS | SV_TAKES_SOURCES |
		  SV_TAKES_ACCEPT | SV_TAKES_CONSENT,
	.options = (const struct sv_option[]){{"force", SV_OPTION_SWITCH},
					      {"direct", SV_OPTION_SWITCH},
					      {"removeAdded", SV_OPTION_SWITCH},
					      {"noWait", SV_OPTION_SWITCH},
					      {"timeout", SV_OPTION_TEXT},
					      {"maxConcurrent", SV_OPTION_TEXT},
					      {"keepGoing", SV_OPTION_SWITCH},
					      {"ignoreManager", SV_OPTION_LIST},
					      {0}},
	.permit = SV_PERMIT_WRITE,
	.outcome_key = "action",
	.outcomes = (const struct sv_outcome[]){{"Repaired", SV_LISTED},
						{"Redeployed", SV_LISTED},
						{"Requested", SV_LISTED},
						{"Applied", SV_LISTED},
						{"StillDifferent", SV_FINDING},
						{"Refused", SV_FINDING},
						{"Changed", SV_FINDING},
						{"TimedOut", SV_FINDING},
						{"NotStarted", SV_FINDING},
						{"Failed", SV_FAILURE},
						{"Interrupted", SV_FAILURE},
						SV_CONSENT_OUTCOMES,
						{0}},
	.run = run_reconcile,
};
