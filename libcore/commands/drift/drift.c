/* `drift`: gathers what the verdicts need, one cluster a job. */
#include "judge/drift/drift.h"
#include "base/text.h"
#include "controller/spec_copy.h"
#include "desired/desired.h"
#include "fleet/identity.h"
#include "live/records.h"
#include "live/resource_summaries.h"
#include "scan/run.h"

/* Shared by all jobs. */
struct survey {
	struct sv_drift_options options;
	const json_t *stopped_agents;
	struct sv_renderer *renderer;
	struct sv_locals *locals;
	struct sv_records *records;
	struct sv_resource_summaries agent_reports;
};

/* One cluster. The record and the obstacle are read only once a verdict needs them. */
struct examination {
	struct sv_job *job;
	const struct survey *survey;
	struct sv_resource_summaries agent_reports;
	json_t *record;
	struct sv_error record_error;
	char *obstacle;
	bool agent_stopped;
	bool obstacle_known;
};

static void examination_clear(struct examination *examination)
{
	sv_resource_summaries_clear(&examination->agent_reports);
	json_decref(examination->record);
	sv_error_clear(&examination->record_error);
	free(examination->obstacle);
}

static bool detects_drift(const struct sv_summary *summary)
{
	return sv_spec_sync_mode(summary->spec) == SV_SYNC_DRIFT_DETECTION;
}

static const struct sv_resource_summary *agent_report_peek(const struct examination *examination,
							   const struct sv_summary *summary)
{
	if (!detects_drift(summary))
		return NULL;
	const struct sv_resource_summary *agent_report =
		sv_resource_summaries_find_peek(&examination->agent_reports, summary);
	return agent_report ? agent_report
			    : sv_resource_summaries_find_peek(&examination->survey->agent_reports,
							      summary);
}

static bool is_flagged(const struct examination *examination, const struct sv_part *part)
{
	const struct sv_resource_summary *agent_report =
		agent_report_peek(examination, part->summary);
	return agent_report && agent_report->flagged[part->feature];
}

/* Whether a flag is explained does not depend on which objects were asked for. */
static bool is_worth_reading(void *context, const struct sv_part *part,
			     const struct sv_wanted *wanted)
{
	const struct examination *examination = context;
	return sv_selects_object(examination->job->run->selection, sv_ref_of(wanted->object)) ||
	       is_flagged(examination, part);
}

/* What befalls a whole cluster is said once, not for each of its profiles. */
static void add_gap(struct sv_job *job, const struct sv_part *part, const struct sv_error *err)
{
	sv_auto_free char *tenant = sv_summary_tenant(part->summary);
	bool shut_out = err->code == part->unreached.code &&
			sv_equal(err->text, part->unreached.text) && !tenant;
	sv_report_gap(job->report,
		      shut_out ? sv_place_cluster(job->cluster)
			       : sv_place_feature(part->summary, part->feature),
		      err);
}

static void read_record(struct examination *examination, struct sv_drift_case *facts)
{
	if (!examination->record && !examination->record_error.code)
		examination->record = sv_records_of_cluster(examination->survey->records,
							    examination->job->cluster,
							    &examination->record_error);
	facts->record = sv_record_feature_peek(examination->record, facts->part->summary,
					       facts->part->feature);
	facts->record_error = examination->record ? NULL : &examination->record_error;
}

static void read_obstacle(struct examination *examination, struct sv_drift_case *facts)
{
	struct sv_job *job = examination->job;
	if (!examination->obstacle_known) {
		examination->obstacle = sv_drift_agent_obstacle(
			&examination->agent_reports, job->run->fleet, job->cluster, job->client);
		examination->agent_stopped =
			sv_drift_agent_is_stopped(examination->survey->stopped_agents,
						  job->run->fleet, job->cluster, job->client);
	}
	facts->agent_stopped = examination->agent_stopped;
	examination->obstacle_known = true;
	facts->obstacle = examination->obstacle;
	if (!facts->obstacle && !facts->agent_report)
		facts->obstacle = sv_routing_obstacle_peek(job->run->fleet, job->cluster);
}

static void note_deletion(struct sv_job *job, const struct sv_part *part,
			  const struct sv_pair *pair)
{
	if (part->summary->deleting || !sv_object_is_deleting(pair->found.live))
		return;
	sv_auto_free char *name = sv_ref_describe(pair->found.ref);
	sv_report_note(job->report, sv_place_feature(part->summary, part->feature),
		       "%s is being deleted, and only finalizers hold it", name);
}

static void publish(struct examination *examination, struct sv_drift_case *facts, struct sv_ref ref,
		    const struct sv_pair *pair, const struct sv_drift_verdict *verdict)
{
	struct sv_job *job = examination->job;
	if (!sv_selects_object(job->run->selection, ref))
		return;
	if (verdict->gap.code)
		add_gap(job, facts->part, &verdict->gap);
	if (!verdict->verdict)
		return;
	if (pair) {
		sv_report_count(job->report, "objects", 1);
		sv_job_examined(job);
		note_deletion(job, facts->part, pair);
	}
	if (!examination->survey->options.all && sv_one_of(verdict->verdict, "InSync", "Excluded"))
		return;
	if (sv_drift_is_repairable(verdict) && detects_drift(facts->part->summary))
		read_obstacle(examination, facts);
	sv_auto_mask mask = {0};
	if (pair && (verdict->comparison.count || !pair->found.live))
		sv_mask_add_wanted(&mask, facts->part->desired, pair->wanted);
	sv_report_add(job->report, sv_drift_item(facts, ref, pair, verdict, &mask));
}

/* Says whether anything was seen to have drifted. */
static bool judge_objects(struct examination *examination, struct sv_drift_case *facts)
{
	const struct sv_part *part = facts->part;
	bool drifted = false;
	for (size_t i = 0; i < part->desired->problem_count; i++)
		add_gap(examination->job, part, &part->desired->problems[i].error);
	sv_json_each(warning, part->desired->warnings)
		sv_report_note(examination->job->report,
			       sv_place_feature(part->summary, part->feature), "%s: %s",
			       part->summary->profile->id, sv_json_text_peek(warning));
	for (size_t i = 0; i < part->desired->release_count; i++) {
		const struct sv_wanted_release *release = part->desired->releases[i];
		sv_auto_verdict verdict = sv_drift_judge_release(facts, release);
		drifted = drifted || sv_drift_is_repairable(&verdict);
		publish(examination, facts, sv_release_ref(release->namespace, release->name), NULL,
			&verdict);
	}
	for (size_t i = 0; i < part->pair_count; i++) {
		const struct sv_pair *pair = &part->pairs[i];
		sv_auto_verdict verdict = sv_drift_judge_object(facts, pair);
		drifted = drifted || sv_drift_is_repairable(&verdict);
		publish(examination, facts, pair->found.ref, pair, &verdict);
	}
	return drifted;
}

static void judge_part(struct examination *examination, const struct sv_part *part)
{
	const struct sv_resource_summary *agent_report =
		agent_report_peek(examination, part->summary);
	json_auto_t *summary_object = sv_summary_object(part->summary);
	json_auto_t *watched = agent_report ? sv_resource_summary_details(agent_report) : NULL;
	json_auto_t *undeployed_extras = sv_drift_undeployed_extras(part);
	struct sv_drift_case facts = {
		.options = &examination->survey->options,
		.part = part,
		.summary_object = summary_object,
		.holds = sv_summary_holds(examination->job->run->fleet, part->summary,
					  summary_object, part->feature),
		.agent_report = agent_report,
		.watched = watched,
		.agent_reports_unread =
			!agent_report && (examination->agent_reports.error.code ||
					  examination->survey->agent_reports.error.code),
		.undeployed_extras = undeployed_extras,
	};
	if (sv_drift_needs_record(part))
		read_record(examination, &facts);
	if (part->api || agent_report)
		sv_job_examined(examination->job);
	if (!part->desired)
		add_gap(examination->job, part, &part->unreached);
	bool drifted = part->desired && judge_objects(examination, &facts);
	if (!drifted && is_flagged(examination, part)) {
		sv_auto_verdict verdict = sv_drift_judge_flag(&facts);
		publish(examination, &facts, sv_summary_ref(part->summary), NULL, &verdict);
	}
}

static void note_strays(struct sv_report *report, const struct sv_resource_summaries *agent_reports,
			const struct sv_cluster *found_in, bool narrowed)
{
	for (size_t i = 0; i < agent_reports->count; i++) {
		const struct sv_resource_summary *agent_report = &agent_reports->all[i];
		if (agent_report->routing != SV_ROUTING_STRAY ||
		    !sv_resource_summary_is_flagged(agent_report) ||
		    (agent_report->summary ? !agent_report->summary->selected : narrowed))
			continue;
		sv_report_note(report,
			       found_in ? sv_place_cluster(found_in) : sv_place_management(),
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
		sv_report_note(job->report, sv_place_summary(summary),
			       "%s is being removed; only what is left of it was compared", id);
	else if (mode == SV_SYNC_DRY_RUN)
		sv_report_note(job->report, sv_place_summary(summary),
			       "%s is in DryRun; only what it deployed before was compared", id);
	else if (mode != SV_SYNC_ONE_TIME && sv_summary_is_outdated(summary))
		sv_report_note(job->report, sv_place_summary(summary),
			       "%s has changed, and Sveltos has not handed the change to this "
			       "cluster yet; kubectl sveltos diff shows it",
			       id);
}

static void note_scope(struct examination *examination)
{
	struct sv_job *job = examination->job;
	const struct sv_error *unread = &examination->agent_reports.error;
	if (job->cluster->namespaces) {
		sv_auto_free char *names = sv_json_join(job->cluster->namespaces, ", ");
		sv_report_note(job->report, sv_place_cluster(job->cluster),
			       "watch-namespaces limits it to %s", names);
	}
	/* The agent's namespace is seldom among them, and no profile deployed what it holds. */
	if (job->cluster->namespaces &&
	    (unread->code == SV_FORBIDDEN || unread->code == SV_NO_ACCESS))
		sv_report_note(job->report, sv_place_cluster(job->cluster),
			       "its drift agent's reports are out of scope");
	else if (unread->code)
		sv_report_gap(job->report, sv_place_cluster(job->cluster), unread);
	note_strays(job->report, &examination->agent_reports, job->cluster,
		    is_narrowed(job->run->selection));
}

static void examine(struct sv_job *job)
{
	const struct sv_cluster *cluster = job->cluster;
	const struct survey *survey = job->context;
	sv_auto_free const struct sv_summary **summaries = NULL;
	size_t count = 0;
	for (size_t i = 0; i < cluster->summary_count; i++) {
		if (!cluster->summaries[i]->selected)
			continue;
		*SV_APPEND(summaries, count) = cluster->summaries[i];
		note_summary(job, cluster->summaries[i]);
	}
	if (!count) {
		sv_report_note(job->report, sv_place_cluster(cluster),
			       "nothing is deployed yet: it has no ClusterSummary");
		return;
	}
	sv_auto(examination_clear) struct examination examination = {
		job, survey,
		sv_resource_summaries_of_cluster(job->run->fleet, cluster, job->client)};
	struct sv_pairing_options options = {survey->renderer, survey->locals, SV_HELM_STORED,
					     is_worth_reading, &examination,   .packed = true};
	sv_auto_pairing pairing = sv_pairing_read(job->client, summaries, count, &options);
	bool entered = false;
	for (size_t i = 0; i < pairing.part_count; i++) {
		sv_part_unpack(&pairing.parts[i]);
		judge_part(&examination, &pairing.parts[i]);
		sv_part_drop_pairs(&pairing.parts[i]);
		entered = entered || pairing.parts[i].api;
	}
	if (entered)
		note_scope(&examination);
}

static bool run_drift(struct sv_run *run, struct sv_error *err)
{
	if (!sv_run_load(run, SV_EXTENT_SELECTED, err))
		return false;
	struct sv_management_cache *cache = run->access.cache;
	sv_auto(sv_renderer_freep) struct sv_renderer *renderer = sv_run_renderer(run, err);
	if (!renderer)
		return false;
	sv_auto(sv_locals_freep) struct sv_locals *locals = sv_locals_new(run->fleet);
	sv_auto(sv_records_freep) struct sv_records *records = sv_records_new(run->fleet, cache);
	sv_auto_resource_summaries agent_reports =
		sv_resource_summaries_of_management(run->fleet, cache);
	json_auto_t *stopped_agents = sv_stopped_agents_in_management(run->fleet, cache);
	if (agent_reports.error.code)
		sv_report_gap(run->report, sv_place_management(), &agent_reports.error);
	note_strays(run->report, &agent_reports, NULL, is_narrowed(run->selection));

	struct survey survey = {
		.options = {sv_true_at(run->request, "strict"),
			    sv_at(run->request, "ignoreManager"), sv_run_now(run),
			    sv_true_at(run->request, "all")},
		.stopped_agents = stopped_agents,
		.renderer = renderer,
		.locals = locals,
		.records = records,
		.agent_reports = agent_reports,
	};
	sv_report_count(run->report, "objects", 0);
	sv_run_each_cluster(run, SV_EACH_INVOLVED, examine, &survey);
	return true;
}

const struct sv_command sv_command_drift = {
	.name = "drift",
	.report_kind = "DriftReport",
	.groups = SV_TAKES_CLUSTERS | SV_TAKES_PROFILES | SV_TAKES_OBJECTS | SV_TAKES_SOURCES |
		  SV_TAKES_FINDINGS | SV_TAKES_ACCEPT,
	.options = (const struct sv_option[]){{"strict", SV_OPTION_SWITCH},
					      {"ignoreManager", SV_OPTION_LIST},
					      {0}},
	.outcome_key = "verdict",
	.outcomes = (const struct sv_outcome[]){{"Modified", SV_FINDING},
						{"Missing", SV_FINDING},
						{"Pending", SV_FINDING},
						{"Reported", SV_FINDING},
						{"InSync", SV_HIDDEN},
						{"Excluded", SV_HIDDEN},
						{0}},
	.run = run_drift,
};
