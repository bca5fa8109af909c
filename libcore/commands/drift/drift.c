#include "commands/drift/drift.h"

#include "base/text.h"
#include "commands/drift/facts.h"
#include "commands/drift/members.h"
#include "controller/spec_copy.h"
#include "fleet/identity.h"
#include "fleet/kind_names.h"
#include "live/resource_summaries.h"
#include "report/gaps.h"
#include "scan/members.h"

static bool is_flagged(struct sv_job *job, const struct sv_part *part)
{
	const struct sv_resource_summary *agent_report =
		sv_drift_agent_report_peek(job, part->summary);
	return agent_report && agent_report->flagged[part->feature];
}

/* Whether a flag is explained does not depend on which objects were asked for. */
static bool is_worth_reading(void *context, const struct sv_part *part,
			     const struct sv_wanted *wanted)
{
	struct sv_job *job = context;
	return sv_selects_object(job->scan->selection, sv_ref_of(wanted->object)) ||
	       is_flagged(job, part);
}

static void note_deletion(struct sv_job *job, const struct sv_part *part,
			  const struct sv_pair *pair)
{
	if (part->summary->deleting || !sv_object_is_deleting(pair->found.live))
		return;
	sv_auto_free char *name = sv_ref_describe(pair->found.ref);
	sv_findings_note(job->findings, sv_place_feature(part->summary, part->feature),
			 "%s is being deleted, and only finalizers hold it", name);
}

static void publish(struct sv_drift_agent *agent, struct sv_drift_case *facts, struct sv_ref ref,
		    const struct sv_pair *pair, const struct sv_drift_verdict *verdict)
{
	struct sv_job *job = agent->job;
	if (!sv_selects_object(job->scan->selection, ref))
		return;
	if (verdict->gap.code)
		sv_findings_part_gap(job->findings, facts->part, &verdict->gap);
	if (!verdict->verdict)
		return;
	if (pair) {
		sv_findings_count(job->findings, "objects", 1);
		sv_job_examined(job);
		note_deletion(job, facts->part, pair);
	}
	if (!job->scan->options.all && sv_verdict_peek(verdict->verdict)->weight == SV_HIDDEN)
		return;
	if (sv_drift_is_repairable(verdict->verdict))
		sv_drift_case_read_obstacles(facts, agent);
	if (sv_drift_is_repairable(verdict->verdict) && pair && !facts->groups)
		facts->groups = sv_drift_groups_by_name(facts->part);
	sv_auto_mask mask = {0};
	if (pair && (verdict->comparison.count || !pair->found.live))
		sv_mask_add_wanted(&mask, facts->part->desired, pair->wanted);
	sv_findings_add(job->findings, sv_drift_finding(facts, ref, pair, verdict, &mask));
}

static bool asks_for_crds(const struct sv_selection *selection)
{
	for (size_t i = 0; i < selection->objects.count; i++)
		if (sv_kind_is_named(sv_or(selection->objects.all[i].kind, ""),
				     "apiextensions.k8s.io/v1", "CustomResourceDefinition"))
			return true;
	return !selection->objects.count && !selection->namespace;
}

/* The rest of the release is judged all the same, from what Helm stored. */
static void admit_unread_subcharts(struct sv_job *job, const struct sv_part *part,
				   const struct sv_wanted_release *release)
{
	if (!release->subcharts_unread || !asks_for_crds(job->scan->selection))
		return;
	sv_findings_gap_format(
		job->findings, sv_place_feature(part->summary, part->feature),
		release->subcharts_unread,
		"release %s/%s: the crds/ of its subcharts were not checked, since %s; kubectl "
		"sveltos diff says more",
		release->namespace, release->name,
		release->subcharts_unread == SV_TOOL_MISSING ? "helm is missing or too old"
							     : "its chart could not be had");
}

/* Says whether anything was seen to have drifted. */
static bool judge_objects(struct sv_drift_agent *agent, struct sv_drift_case *facts)
{
	const struct sv_part *part = facts->part;
	bool drifted = false;
	sv_findings_render_gaps(agent->job->findings, part->desired);
	sv_findings_render_notes(agent->job->findings, part->desired);
	for (size_t i = 0; i < part->desired->release_count; i++) {
		const struct sv_wanted_release *release = part->desired->releases[i];
		admit_unread_subcharts(agent->job, part, release);
		sv_auto_verdict verdict = sv_drift_judge_release(facts, release);
		drifted = drifted || sv_drift_is_repairable(verdict.verdict);
		publish(agent, facts, sv_release_ref(release->namespace, release->name), NULL,
			&verdict);
	}
	for (size_t i = 0; i < part->pair_count; i++) {
		const struct sv_pair *pair = &part->pairs[i];
		sv_auto_verdict verdict = sv_drift_judge_object(facts, pair);
		drifted = drifted || sv_drift_is_repairable(verdict.verdict);
		publish(agent, facts, pair->found.ref, pair, &verdict);
	}
	return drifted;
}

static void judge_part(struct sv_drift_agent *agent, const struct sv_part *part)
{
	struct sv_job *job = agent->job;
	sv_auto(sv_drift_case_clear) struct sv_drift_case facts = sv_drift_case_read(job, part);
	if (part->api || facts.agent_report)
		sv_job_examined(job);
	if (!part->desired)
		sv_findings_part_gap(job->findings, part, &part->unreached);
	bool drifted = part->desired && judge_objects(agent, &facts);
	if (!drifted && is_flagged(job, part)) {
		sv_auto_verdict verdict = sv_drift_judge_flag(&facts);
		publish(agent, &facts, sv_summary_ref(part->summary), NULL, &verdict);
	}
}

static void note_strays(struct sv_findings *findings,
			const struct sv_resource_summaries *agent_reports,
			const struct sv_cluster *found_in, bool narrowed)
{
	for (size_t i = 0; i < agent_reports->count; i++) {
		const struct sv_resource_summary *agent_report = &agent_reports->all[i];
		if (agent_report->routing != SV_ROUTING_STRAY ||
		    !sv_resource_summary_is_flagged(agent_report) ||
		    (agent_report->summary ? !agent_report->summary->selected : narrowed))
			continue;
		sv_findings_note(findings, sv_place_cluster(found_in),
				 "ResourceSummary %s/%s flags drift, and is ignored: %s",
				 agent_report->namespace, agent_report->name, agent_report->why);
	}
}

static bool is_narrowed(const struct sv_selection *selection)
{
	return selection->clusters.count || selection->profiles.count ||
	       !sv_empty(selection->label_text) || selection->shard_count;
}

static void note_summary(struct sv_job *job, const struct sv_summary *summary)
{
	enum sv_sync_mode mode = sv_spec_sync_mode(summary->spec);
	const char *id = summary->profile->id;
	if (summary->deleting)
		sv_findings_note(job->findings, sv_place_summary(summary),
				 "%s is being removed; only what is left of it was compared", id);
	else if (mode == SV_SYNC_DRY_RUN)
		sv_findings_note(job->findings, sv_place_summary(summary),
				 "%s is in DryRun; only what it deployed before was compared", id);
	else if (mode != SV_SYNC_ONE_TIME && sv_summary_is_outdated(summary))
		sv_findings_note(job->findings, sv_place_summary(summary),
				 "%s has changed, and Sveltos has not handed the change to this "
				 "cluster yet; kubectl sveltos diff shows it",
				 id);
}

static void note_scope(struct sv_job *job)
{
	const struct sv_error *unread = &job->agent_reports.error;
	if (job->cluster->namespaces) {
		sv_auto_free char *names = sv_json_join(job->cluster->namespaces, ", ");
		sv_findings_note(job->findings, sv_place_cluster(job->cluster),
				 "watch-namespaces limits it to %s", names);
	}
	/* The agent's namespace is seldom among them, and no profile deployed what it holds. */
	if (sv_gap_is_out_of_scope(job->cluster, unread))
		sv_findings_note(job->findings, sv_place_cluster(job->cluster),
				 "its drift agent's reports are out of scope");
	else if (unread->code)
		sv_findings_gap(job->findings, sv_place_cluster(job->cluster), unread);
	note_strays(job->findings, &job->agent_reports, job->cluster,
		    is_narrowed(job->scan->selection));
}

static void examine(struct sv_job *job)
{
	const struct sv_cluster *cluster = job->cluster;
	sv_auto_free const struct sv_summary **summaries = NULL;
	size_t count = 0;
	for (size_t i = 0; i < cluster->summary_count; i++) {
		if (!cluster->summaries[i]->selected)
			continue;
		*SV_APPEND(summaries, count) = cluster->summaries[i];
		note_summary(job, cluster->summaries[i]);
	}
	if (!count) {
		sv_findings_note(job->findings, sv_place_cluster(cluster),
				 "nothing is deployed yet: it has no ClusterSummary");
		return;
	}
	/* First, or an edit between the two reads would leave a flag that no object explains. */
	sv_job_agent_reports_peek(job);
	sv_auto(sv_drift_agent_clear) struct sv_drift_agent agent = {job, job->context};
	struct sv_pairing_options options = {SV_HELM_STORED, is_worth_reading, job, .packed = true,
					     .with_subchart_crds = true};
	sv_auto_pairing pairing = sv_job_pair(job, summaries, count, options);
	bool entered = false;
	for (size_t i = 0; i < pairing.part_count; i++) {
		sv_part_unpack(&pairing.parts[i]);
		judge_part(&agent, &pairing.parts[i]);
		sv_part_drop_pairs(&pairing.parts[i]);
		entered = entered || pairing.parts[i].api;
	}
	if (entered)
		note_scope(job);
}

static void examine_sveltos(struct sv_scan *scan, struct sv_findings *findings)
{
	const struct sv_resource_summaries *agent_reports = sv_scan_agent_reports_peek(scan);
	const json_t *stopped_agents = sv_scan_stopped_agents_peek(scan);
	if (agent_reports->error.code)
		sv_findings_gap(findings, SV_MANAGEMENT, &agent_reports->error);
	note_strays(findings, agent_reports, NULL, is_narrowed(scan->selection));
	sv_scan_examine(scan, SV_INVOLVED_CLUSTERS,
			(struct sv_work){examine, (void *)stopped_agents, findings});
}

bool sv_drift_find_for_repair(struct sv_scan *scan, struct sv_findings *findings,
			      struct sv_error *err)
{
	if (!sv_scan_load_sveltos(scan, SV_EXTENT_SELECTED, findings, err))
		return false;
	examine_sveltos(scan, findings);
	return true;
}

bool sv_drift_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	if (!sv_scan_load_members(scan, SV_EXTENT_SELECTED, findings, err))
		return false;
	sv_findings_count(findings, "objects", 0);
	if (scan->fleet->installed)
		examine_sveltos(scan, findings);
	if (scan->has_members)
		sv_drift_of_members(scan, findings);
	return true;
}
