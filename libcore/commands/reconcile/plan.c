/* Finds each cluster's repairs. Nothing is written. */
#include "base/pool.h"
#include "commands/reconcile/repair_plan.h"
#include "controller/status.h"
#include "desired/desired.h"
#include "desired/helm/releases.h"
#include "judge/reconcile/redeploy.h"
#include "judge/reconcile/repair.h"
#include "judge/reconcile/uninstall.h"
#include "live/resource_summaries.h"

struct planning {
	const struct sv_repair_plan *plan;
	struct sv_resource_summaries agent_reports;
	struct sv_locals *locals;
};

/* Only the agent's report tells which releases a flag is about. */
static bool needs_agent(const struct sv_repair_plan *plan, const struct sv_cluster *cluster)
{
	for (size_t i = 0; i < cluster->summary_count; i++)
		if (sv_json_find_peek(
			    sv_entries_peek(plan->findings, cluster->summaries[i], SV_FEATURE_HELM),
			    "verdict", "Reported"))
			return true;
	return false;
}

static void plan_summary(const struct sv_repair_plan *plan, struct sv_worklist *worklist,
			 const struct sv_summary *summary,
			 const struct sv_resource_summary *agent_report)
{
	json_auto_t *object = sv_summary_object(summary);
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		struct sv_redeploy_case facts = {
			.judge = &plan->judge,
			.summary = summary,
			.object = object,
			.feature = feature,
			.findings = sv_entries_peek(plan->findings, summary, feature),
			.agent_report = agent_report,
			.force = sv_true_at(plan->run->request, "force"),
			.by_object = plan->by_object,
		};
		json_t *item = sv_redeploy_plan(&facts);
		if (item)
			*SV_APPEND(worklist->repairs, worklist->count) =
				(struct sv_repair){summary, feature, item};
	}
}

static void guard_releases(const struct sv_repair_plan *plan, struct sv_cluster_client *client,
			   const struct sv_repair *repair)
{
	const struct sv_run *run = plan->run;
	if (!sv_repair_is_open(repair->item) ||
	    !sv_redeploy_risks_uninstall(run->fleet, repair->summary, repair->feature))
		return;
	sv_auto_error ignored = {0}; /* its releases are then unread, and `drift` has the gap */
	struct sv_api *api = sv_client_api_peek(client, repair->summary, &ignored);
	sv_auto(sv_releases_freep) struct sv_releases *releases = api ? sv_releases_new(api) : NULL;
	sv_auto(sv_desired_freep) struct sv_desired *charts =
		sv_desired_new(plan->renderer, repair->summary, SV_FEATURE_HELM,
			       &(struct sv_target){api, NULL, releases, SV_HELM_STORED});
	sv_redeploy_guard_releases(repair->item, charts, sv_true_at(run->request, "force"));
}

static void plan_redeploys(const struct planning *planning, struct sv_worklist *worklist)
{
	const struct sv_run *run = planning->plan->run;
	const struct sv_cluster *cluster = worklist->cluster;
	sv_auto(sv_cluster_client_freep) struct sv_cluster_client *client =
		sv_cluster_client_new(&run->access, cluster);
	sv_auto_resource_summaries own = {0};
	if (needs_agent(planning->plan, cluster))
		own = sv_resource_summaries_of_cluster(run->fleet, cluster, client);
	for (size_t i = 0; i < cluster->summary_count; i++) {
		const struct sv_summary *summary = cluster->summaries[i];
		const struct sv_resource_summary *agent_report =
			sv_resource_summaries_find_peek(&own, summary);
		if (summary->selected)
			plan_summary(planning->plan, worklist, summary,
				     agent_report ? agent_report
						  : sv_resource_summaries_find_peek(
							    &planning->agent_reports, summary));
	}
	sv_each_repair_in(repair, worklist) guard_releases(planning->plan, client, repair);
}

static void plan_cluster(void *context, size_t index)
{
	const struct planning *planning = context;
	struct sv_worklist *worklist = &planning->plan->worklists[index];
	if (planning->plan->direct)
		sv_restorations_plan(planning->plan, worklist, planning->locals);
	else
		plan_redeploys(planning, worklist);
}

static void deliver(void *context)
{
	const struct planning *planning = context;
	sv_run_deliver(planning->plan->run);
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
static void note_what_is_left(const struct sv_repair_plan *plan)
{
	struct sv_report *report = plan->run->report;
	json_auto_t *planned = json_array();
	sv_each_repair(repair, plan) json_array_append(planned, repair->item);
	json_auto_t *covered = sv_entries_index(planned);
	sv_json_each_member(key, findings, plan->findings) {
		if (plan->direct) {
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
static void count_as_examined(const struct sv_repair_plan *plan)
{
	json_auto_t *frame = sv_report_frame(plan->run->report);
	if (sv_integer_at(frame, "summary", "clusters"))
		return;
	sv_each_repair(repair, plan) sv_report_examined(
		plan->run->report, repair->summary->cluster->type, repair->summary->cluster->id);
}

void sv_repair_plan_plan(struct sv_repair_plan *plan)
{
	struct sv_run *run = plan->run;
	for (size_t i = 0; i < run->fleet->cluster_count; i++)
		if (run->fleet->clusters[i]->involved)
			SV_APPEND(plan->worklists, plan->count)->cluster = run->fleet->clusters[i];
	sv_auto(sv_locals_freep) struct sv_locals *locals = sv_locals_new(run->fleet);
	sv_auto_resource_summaries agent_reports = {0};
	if (!plan->direct)
		agent_reports = sv_resource_summaries_of_management(run->fleet, run->access.cache);
	if (agent_reports.error.code)
		sv_report_gap(run->report, sv_place_management(), &agent_reports.error);
	struct planning planning = {plan, agent_reports, locals};
	sv_pool_run(plan->count, run->concurrency, plan_cluster, deliver, &planning);
	note_what_is_left(plan);
	for (size_t i = 0; plan->direct && i < plan->count; i++)
		note_failures(run->report, plan->worklists[i].cluster);
	count_as_examined(plan);
}
