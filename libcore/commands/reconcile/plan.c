/* Finds each cluster's repairs. Nothing is written. */
#include "commands/reconcile/repair_plan.h"
#include "controller/holds.h"
#include "controller/status.h"
#include "desired/desired.h"
#include "desired/helm/releases.h"
#include "judge/reconcile/charts.h"
#include "judge/reconcile/redeploy.h"
#include "report/quote.h"
#include "scan/gates.h"

static bool includes(struct sv_finding_list findings, enum sv_verdict verdict)
{
	sv_each_finding(finding, findings)
		if (finding->verdict == verdict)
			return true;
	return false;
}

/* Asks only where the answer matters. A cluster that cannot be told counts as another. */
static bool misdirects_to_itself(struct sv_job *job, const struct sv_chart_pass *pass)
{
	bool same = false;
	sv_auto_error ignored = {0};
	for (size_t i = 0; i < pass->charts->release_count; i++)
		if (sv_release_fate(pass, pass->charts->releases[i]).misdirected)
			return sv_client_is_management(job->client, &same, &ignored) && same;
	return false;
}

static void weigh_charts(struct sv_job *job, const struct sv_look *drift, struct sv_repair *repair)
{
	const struct sv_scan *scan = job->scan;
	if (repair->change.verdict || !sv_redeploy_reaches_charts(repair->summary, repair->feature))
		return;
	sv_auto_error ignored = {0}; /* its releases are then unread, and `drift` has the gap */
	struct sv_api *api = sv_client_api_peek(job->client, repair->summary, &ignored);
	sv_auto(sv_releases_freep) struct sv_releases *releases = api ? sv_releases_new(api) : NULL;
	sv_auto(sv_desired_freep) struct sv_desired *charts =
		sv_desired_new(scan->renderer, repair->summary, SV_FEATURE_HELM,
			       &(struct sv_target){api, NULL, releases, SV_HELM_STORED_ONLY,
						   .compared = true, .with_subchart_crds = true});
	struct sv_charts_case facts = {
		.pass = {&scan->fleet->install, charts},
		.feature = repair->feature,
		.drift = sv_look_at_peek(drift, repair->summary, SV_FEATURE_HELM),
		.stopped = sv_cluster_holds(scan->fleet, job->cluster) & SV_HOLD_STOPPED,
		.force = scan->options.force,
	};
	facts.is_management = misdirects_to_itself(job, &facts.pass);
	repair->upgrades = sv_redeploy_weigh_charts(&repair->change, &facts);
}

static void plan_summary(struct sv_job *job, const struct sv_look *drift,
			 const struct sv_summary *summary, struct sv_worklist *worklist)
{
	const struct sv_scan *scan = job->scan;
	json_auto_t *object = sv_summary_object(summary);
	json_auto_t *quotes = sv_summary_quotes(scan->renderer, scan->fleet, summary, object);
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		struct sv_redeploy_case facts = {
			.health = {scan->fleet, sv_run_now(scan->run), .quotes = quotes},
			.summary = summary,
			.object = object,
			.feature = feature,
			.findings = sv_look_at_peek(drift, summary, feature),
			.agent_report = sv_job_agent_report_peek(job, summary),
			.force = scan->options.force,
			.by_object = scan->options.all,
		};
		struct sv_repair repair = {summary, feature, sv_redeploy_plan(&facts)};
		if (!repair.change.details)
			continue;
		weigh_charts(job, drift, &repair);
		*SV_APPEND(worklist->repairs, worklist->count) = repair;
	}
}

/* Another repair in the cluster may put back the very thing that a check looks for. */
static void weigh_gates(struct sv_job *job, const struct sv_worklist *worklist)
{
	sv_auto_free struct sv_gate *gates = sv_alloc(worklist->count, sizeof(*gates));
	bool any_passes = false;
	for (size_t i = 0; i < worklist->count; i++) {
		const struct sv_repair *repair = &worklist->repairs[i];
		if (repair->change.verdict)
			continue;
		gates[i] = sv_job_gate(job, repair->summary, repair->feature, SV_GATE_DEPLOY);
		any_passes |= !gates[i].closed;
	}
	for (size_t i = 0; i < worklist->count; i++) {
		sv_redeploy_weigh_gate(&worklist->repairs[i].change, gates[i],
				       any_passes || job->scan->options.force);
		sv_gate_clear(&gates[i]);
	}
}

static void plan_redeploys(struct sv_job *job, const struct sv_look *drift,
			   struct sv_worklist *worklist)
{
	const struct sv_cluster *cluster = job->cluster;
	/* Only the agent's report tells which releases a flag is about. */
	for (size_t i = 0; i < cluster->summary_count; i++)
		if (includes(sv_look_at_peek(drift, cluster->summaries[i], SV_FEATURE_HELM),
			     SV_REPORTED))
			sv_job_agent_reports_peek(job);
	for (size_t i = 0; i < cluster->summary_count; i++)
		if (cluster->summaries[i]->selected)
			plan_summary(job, drift, cluster->summaries[i], worklist);
	weigh_gates(job, worklist);
}

static void plan_cluster(struct sv_job *job)
{
	(job->scan->options.direct ? sv_restorations_plan : plan_redeploys)(job, job->context,
									    job->item);
}

const struct sv_repair *sv_worklist_repair_peek(const struct sv_worklist *worklist,
						const struct sv_summary *summary,
						enum sv_feature feature)
{
	sv_each_repair_in(repair, worklist)
		if (repair->summary == summary && repair->feature == feature)
			return repair;
	return NULL;
}

static void note_if(bool applies, const struct sv_repair_plan *plan,
		    const struct sv_summary *summary, const char *what)
{
	if (applies)
		sv_findings_note(plan->findings, sv_place_cluster(summary->cluster), "%s has %s",
				 summary->profile->id, what);
}

/* Left unsaid, "nothing to repair" would pass for "nothing differs". */
static void note_what_is_left(const struct sv_repair_plan *plan, const struct sv_worklist *worklist,
			      const struct sv_summary *summary)
{
	bool direct = plan->scan->options.direct;
	json_auto_t *object = direct ? sv_summary_object(summary) : NULL;
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		struct sv_finding_list drift = sv_look_at_peek(&plan->drift, summary, feature);
		bool pending = includes(drift, SV_PENDING);
		if (!direct) {
			note_if(pending && !sv_worklist_repair_peek(worklist, summary, feature),
				plan, summary,
				"Pending changes, which are not drift; --force deploys them");
			continue;
		}
		note_if(pending, plan, summary, "Pending changes, which --direct does not deploy");
		note_if(includes(drift, SV_REPORTED), plan, summary,
			"a drift flag, which stands until the controller deploys again");
		note_if(sv_feature_state(summary, object, feature) >= SV_FEATURE_RETRYING, plan,
			summary, "a failed deploy, which --direct does not retry");
	}
}

void sv_repair_plan_fill(struct sv_repair_plan *plan)
{
	const struct sv_fleet *fleet = plan->scan->fleet;
	for (size_t i = 0; i < fleet->cluster_count; i++)
		if (fleet->clusters[i]->involved)
			SV_APPEND(plan->worklists, plan->count)->cluster = fleet->clusters[i];
	struct sv_tasks tasks = {0};
	for (size_t i = 0; i < plan->count; i++)
		sv_tasks_add(&tasks, plan->worklists[i].cluster, &plan->worklists[i]);
	sv_scan_each(plan->scan, tasks, (struct sv_work){plan_cluster, &plan->drift});
	for (size_t i = 0; i < plan->count; i++) {
		const struct sv_cluster *cluster = plan->worklists[i].cluster;
		for (size_t j = 0; j < cluster->summary_count; j++)
			if (cluster->summaries[j]->selected)
				note_what_is_left(plan, &plan->worklists[i], cluster->summaries[j]);
	}
	if (json_object_size(plan->findings->examined))
		return;
	/* A failed deploy is found without a way into its cluster. */
	sv_each_repair(repair, plan)
		sv_findings_examined(plan->findings, repair->change.place);
}
