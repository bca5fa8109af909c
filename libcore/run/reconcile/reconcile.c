/* `reconcile`: repairs what `drift` finds and what has failed, and proves that it worked. */
#include "base/text.h"
#include "judge/reconcile/repair.h"
#include "run/consent.h"
#include "run/reconcile/campaign.h"

#define DEFAULT_TIMEOUT_MS (5L * 60 * 1000)
#define DEFAULT_MAX_CONCURRENT 5
#define MOST_CONCURRENT 512

static void campaign_clear(struct sv_campaign *campaign)
{
	sv_each_repair(repair, campaign)
	{
		json_decref(repair->item);
		sv_restoration_clear(&repair->restoration);
	}
	for (size_t i = 0; i < campaign->count; i++)
		free(campaign->worklists[i].repairs);
	free(campaign->worklists);
	json_decref(campaign->findings);
	sv_renderer_free(campaign->renderer);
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

static bool read_options(struct sv_campaign *campaign, struct sv_error *err)
{
	const json_t *request = campaign->run->request;
	const struct sv_filter *filter = campaign->run->filter;
	const char *contradiction = contradiction_peek(request);
	if (contradiction)
		return sv_fail(err, SV_INVALID, "%s", contradiction);
	campaign->direct = sv_true_at(request, "direct");
	campaign->waits = !sv_true_at(request, "noWait");
	campaign->by_object = filter->objects.count || filter->namespace;
	campaign->timeout_ms = DEFAULT_TIMEOUT_MS;
	campaign->max_concurrent = DEFAULT_MAX_CONCURRENT;
	return sv_request_duration(request, "timeout", &campaign->timeout_ms, err) &&
	       sv_request_number(request, "maxConcurrent", 1, MOST_CONCURRENT,
				 &campaign->max_concurrent, err);
}

static bool find_drift(struct sv_campaign *campaign, struct sv_error *err)
{
	struct sv_run *run = campaign->run;
	json_auto_t *request = sv_request_derive(run->request, "drift");
	/* The clean objects tell which features the named ones belong to. */
	json_object_set_new(request, "all", json_boolean(campaign->by_object));
	json_auto_t *drift = sv_run_nested(run, request, err);
	if (!drift)
		return false;
	sv_run_adopt(run, drift);
	campaign->findings = sv_entries_index(sv_at(drift, "items"));
	if (!sv_run_load_any(run, SV_EXTENT_NEIGHBOURS, err))
		return false;
	campaign->renderer = sv_run_renderer(run, err);
	campaign->judge =
		(struct sv_summary_judge){run->fleet, sv_run_now(run), sv_secrets_from_renderer,
					  campaign->renderer, run->show_secrets};
	return campaign->renderer;
}

/* Shown alone, a change is given in full. */
static void mark_alone(void *context, size_t index, json_t *change)
{
	(void)context;
	(void)index;
	json_object_set_new(change, "alone", json_true());
}

static void seek_consent(const struct sv_campaign *campaign)
{
	json_auto_t *changes = json_array();
	sv_each_repair(repair, campaign) if (sv_repair_is_open(repair->item))
		json_array_append(changes, repair->item);
	sv_auto_free enum sv_consent *answers =
		sv_run_seek_consent(campaign->run, changes, mark_alone, NULL);
	for (size_t i = 0; i < json_array_size(changes); i++)
		if (answers[i] != SV_CONSENT_GIVEN)
			sv_json_set_text(json_array_get(changes, i), "action",
					 sv_consent_action_peek(answers[i]));
}

static bool run_reconcile(struct sv_run *run, struct sv_error *err)
{
	sv_auto(campaign_clear) struct sv_campaign campaign = {run};
	if (!read_options(&campaign, err) || !find_drift(&campaign, err))
		return false;
	sv_campaign_plan(&campaign);
	if (!campaign.direct)
		sv_campaign_predict(&campaign);
	seek_consent(&campaign);
	sv_campaign_roll_out(&campaign);
	if (campaign.waits)
		sv_campaign_compare(&campaign);
	sv_each_repair(repair, &campaign) sv_report_add(run->report, json_incref(repair->item));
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
