/* Finds each cluster's repairs. Nothing is written. */
#include "base/pool.h"
#include "base/text.h"
#include "fleet/status.h"
#include "inventory/watches.h"
#include "judge/reconcile/redeploy.h"
#include "judge/reconcile/repair.h"
#include "judge/reconcile/uninstall.h"
#include "run/reconcile/campaign.h"

struct planning {
	const struct sv_campaign *campaign;
	struct sv_watches watches;
	struct sv_locals *locals;
};

/* Only the agent's report tells which releases a flag is about. */
static bool needs_agent(const struct sv_campaign *campaign, const struct sv_cluster *cluster)
{
	for (size_t i = 0; i < cluster->summary_count; i++)
		if (sv_json_find_peek(sv_entries_peek(campaign->findings, cluster->summaries[i],
						      SV_FEATURE_HELM),
				      "verdict", "Reported"))
			return true;
	return false;
}

static void plan_summary(const struct sv_campaign *campaign, struct sv_worklist *worklist,
			 const struct sv_summary *summary, const struct sv_watch *watch)
{
	json_auto_t *object = sv_summary_object(summary);
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		struct sv_redeploy_case facts = {
			.judge = &campaign->judge,
			.summary = summary,
			.object = object,
			.feature = feature,
			.findings = sv_entries_peek(campaign->findings, summary, feature),
			.watch = watch,
			.force = sv_true_at(campaign->run->request, "force"),
			.by_object = campaign->by_object,
		};
		json_t *item = sv_redeploy_plan(&facts);
		if (item)
			*SV_APPEND(worklist->repairs, worklist->count) =
				(struct sv_repair){summary, feature, item};
	}
}

static void guard_releases(const struct sv_campaign *campaign, struct sv_visit *visit,
			   const struct sv_repair *repair)
{
	const struct sv_run *run = campaign->run;
	if (!sv_repair_is_open(repair->item) ||
	    !sv_redeploy_risks_uninstall(run->fleet, repair->summary, repair->feature))
		return;
	sv_auto_error ignored = {0}; /* its releases are then unread, and `drift` has the gap */
	struct sv_api *api = sv_visit_api_peek(visit, repair->summary, &ignored);
	sv_auto(sv_releases_freep) struct sv_releases *releases = api ? sv_releases_new(api) : NULL;
	sv_auto(sv_desired_freep) struct sv_desired *charts =
		sv_desired_new(campaign->renderer, repair->summary, SV_FEATURE_HELM,
			       &(struct sv_target){api, NULL, releases, SV_HELM_STORED});
	sv_redeploy_guard_releases(repair->item, charts, sv_true_at(run->request, "force"));
}

static void plan_redeploys(const struct planning *planning, struct sv_worklist *worklist)
{
	const struct sv_run *run = planning->campaign->run;
	const struct sv_cluster *cluster = worklist->cluster;
	sv_auto(sv_visit_endp) struct sv_visit *visit = sv_visit_begin(&run->access, cluster);
	sv_auto_watches own = {0};
	if (needs_agent(planning->campaign, cluster))
		own = sv_watches_of_cluster(run->fleet, cluster, visit);
	for (size_t i = 0; i < cluster->summary_count; i++) {
		const struct sv_summary *summary = cluster->summaries[i];
		const struct sv_watch *watch = sv_watches_find_peek(&own, summary);
		if (summary->selected)
			plan_summary(planning->campaign, worklist, summary,
				     watch ? watch
					   : sv_watches_find_peek(&planning->watches, summary));
	}
	sv_each_repair_in(repair, worklist) guard_releases(planning->campaign, visit, repair);
}

static void plan_cluster(void *context, size_t index)
{
	const struct planning *planning = context;
	struct sv_worklist *worklist = &planning->campaign->worklists[index];
	if (planning->campaign->direct)
		sv_restorations_plan(planning->campaign, worklist, planning->locals);
	else
		plan_redeploys(planning, worklist);
}

static void deliver(void *context)
{
	const struct planning *planning = context;
	sv_run_deliver(planning->campaign->run);
}

static void note_left(struct sv_report *report, const json_t *findings, const char *verdict,
		      const char *what)
{
	const json_t *finding = sv_json_find_peek(findings, "verdict", verdict);
	if (!finding)
		return;
	json_t *place = json_object();
	sv_json_set_text(place, "cluster", sv_text_at(finding, "cluster"));
	sv_json_set_text(place, "clusterType", sv_text_at(finding, "clusterType"));
	sv_report_note(report, place, "%s has %s", sv_text_at(finding, "profile"), what);
}

/* Left unsaid, "nothing to repair" would pass for "nothing differs". */
static void note_what_is_left(const struct sv_campaign *campaign)
{
	struct sv_report *report = campaign->run->report;
	json_auto_t *planned = json_array();
	sv_each_repair(repair, campaign) json_array_append(planned, repair->item);
	json_auto_t *covered = sv_entries_index(planned);
	sv_json_each_member(key, findings, campaign->findings) {
		if (campaign->direct) {
			note_left(report, findings, "Pending",
				  "Pending changes, which --direct does not deploy");
			note_left(report, findings, "Reported",
				  "a drift flag, which stands until the controller deploys again");
		} else if (!sv_at(covered, key)) {
			note_left(report, findings, "Pending",
				  "Pending changes, which are not drift; --force deploys them");
		}
	}
}

static void note_failures(struct sv_report *report, const struct sv_cluster *cluster)
{
	for (size_t i = 0; i < cluster->summary_count; i++) {
		const struct sv_summary *summary = cluster->summaries[i];
		json_auto_t *object = summary->selected ? sv_summary_object(summary) : NULL;
		for (enum sv_feature feature = 0; object && feature < SV_FEATURE_COUNT; feature++)
			if (sv_feature_state(summary, object, feature) >= SV_FEATURE_RETRYING)
				sv_report_note(
					report, sv_place_cluster(cluster),
					"%s has a failed deploy, which --direct does not retry",
					summary->profile->id);
	}
}

/* A failure is found without a way into its cluster. */
static void count_as_examined(const struct sv_campaign *campaign)
{
	json_auto_t *frame = sv_report_frame(campaign->run->report);
	if (sv_integer_at(frame, "summary", "clusters"))
		return;
	sv_each_repair(repair, campaign)
		sv_report_examined(campaign->run->report, repair->summary->cluster->type,
				   repair->summary->cluster->id);
}

void sv_campaign_plan(struct sv_campaign *campaign)
{
	struct sv_run *run = campaign->run;
	for (size_t i = 0; i < run->fleet->cluster_count; i++)
		if (run->fleet->clusters[i]->involved)
			SV_APPEND(campaign->worklists, campaign->count)->cluster =
				run->fleet->clusters[i];
	sv_auto(sv_locals_freep) struct sv_locals *locals = sv_locals_new(run->fleet);
	sv_auto_watches watches = {0};
	if (!campaign->direct)
		watches = sv_watches_of_management(run->fleet, run->access.store);
	if (watches.error.code)
		sv_report_gap(run->report, sv_place_management(), &watches.error);
	struct planning planning = {campaign, watches, locals};
	sv_pool_run(campaign->count, run->concurrency, plan_cluster, deliver, &planning);
	note_what_is_left(campaign);
	for (size_t i = 0; campaign->direct && i < campaign->count; i++)
		note_failures(run->report, campaign->worklists[i].cluster);
	count_as_examined(campaign);
}
