#include "commands/health/summaries.h"

#include "base/text.h"
#include "commands/health/checks.h"
#include "commands/health/selection.h"
#include "commands/health/workloads.h"
#include "controller/owner.h"
#include "desired/desired.h"
#include "fleet/match.h"

static void report_item(const struct sv_job *job, const struct sv_summary *summary,
			const struct sv_health *health)
{
	const struct sv_round *round = ((const struct sv_survey *)job->context)->round;
	json_t *item = sv_health_item(sv_place_summary(summary), sv_summary_ref(summary), health,
				      round->shallow ? "provisioned" : "provisioned and ready");
	json_t *owner = sv_profile_owner(summary->profile->object);
	if (owner)
		json_object_set_new(item, "owner", owner);
	sv_round_report(round, job->report, item);
}

static bool matches(struct sv_job *job, const struct sv_profile *profile)
{
	const struct sv_survey *survey = job->context;
	for (size_t i = 0; i < job->cluster->matched_count; i++) {
		if (job->cluster->matched_by[i] == profile)
			return true;
	}
	sv_auto_error err = {0};
	bool matched = false;
	if (!sv_matcher_test(survey->matcher, profile, job->cluster, &matched, &err))
		sv_report_gap(job->report, sv_place_management(), &err);
	return matched;
}

static void judge_absentees(struct sv_health_selection *selection)
{
	struct sv_job *job = selection->job;
	const struct sv_survey *survey = job->context;
	const struct sv_fleet *fleet = job->run->fleet;
	for (size_t i = 0; !job->cluster->deleting && i < fleet->profile_count; i++) {
		const struct sv_profile *profile = fleet->profiles[i];
		if (!profile->selected || !profile->object || profile->deleting ||
		    !matches(job, profile) || sv_cluster_summary_peek(job->cluster, profile))
			continue;
		sv_auto(sv_summary_freep) struct sv_summary *proposed =
			sv_summary_propose(profile, job->cluster);
		if (!sv_health_selects(selection, proposed))
			continue;
		sv_auto_health health = {0};
		sv_summary_judge_absent(&survey->judge, proposed, &health);
		report_item(job, proposed, &health);
	}
}

static void judge_drift_flag(struct sv_subject *subject,
			     const struct sv_resource_summaries *agent_reports)
{
	const struct sv_job *job = subject->job;
	const struct sv_survey *survey = job->context;
	if (sv_spec_sync_mode(subject->summary->spec) != SV_SYNC_DRIFT_DETECTION)
		return;
	if (agent_reports->error.code != SV_OK)
		sv_subject_unchecked(subject, "its drift reports", &agent_reports->error);
	const struct sv_resource_summary *agent_report =
		sv_resource_summaries_find_peek(agent_reports, subject->summary);
	if (!agent_report || !sv_resource_summary_is_flagged(agent_report))
		return;

	sv_auto_free char *why =
		sv_copy(sv_resource_summary_ignored_peek(agent_report, survey->judge.now));
	if (!why && !agent_report->in_management)
		why = sv_drift_agent_obstacle(agent_reports, job->run->fleet, job->cluster,
					      job->client);
	if (!why) {
		sv_health_note(&subject->health,
			       "drift was reported, and Sveltos should repair it");
		return;
	}
	json_t *cause =
		sv_health_cause_peek(&subject->health, SV_UNHEALTHY, "DriftIgnored",
				     "drift was reported, and Sveltos ignores the report: %s", why);
	sv_cause_suggest_reconcile(cause, subject->summary);
}

static void judge_recorded(struct sv_subject *subject)
{
	const struct sv_survey *survey = subject->job->context;
	sv_summary_judge(&survey->judge, subject->summary, subject->object, &subject->health);
	if (subject->health.stands)
		return;
	sv_auto_free char *key =
		survey->round->unsettled ? sv_ref_key(sv_summary_ref(subject->summary)) : NULL;
	if (key && json_object_get(survey->round->unsettled, key)) {
		sv_health_cause_peek(&subject->health, SV_PROGRESSING, "Outdated",
				     "its status is older than its spec");
		subject->health.unapplied = true;
	}
	judge_drift_flag(subject, &survey->agent_reports);
}

/* Even a profile with no workload is not healthy on a cluster that does not answer. */
static void connect_subject(struct sv_subject *subject)
{
	sv_auto_error err = {0};
	struct sv_api *api = sv_client_api_peek(subject->job->client, subject->summary, &err);
	if (api && sv_api_kind_peek(api, "v1", "Pod", &err))
		subject->api = api;
	else
		sv_subject_unread(subject, "the live state", &err);
}

/* False when there was something to read, and none of it could be. */
static bool judge_live(struct sv_job *job, struct sv_subject *subjects, size_t count)
{
	sv_auto_free struct sv_subject **reached = NULL;
	size_t reached_count = 0;
	size_t tried = 0;
	for (size_t i = 0; i < count; i++) {
		if (subjects[i].health.stands)
			continue;
		tried++;
		connect_subject(&subjects[i]);
		if (subjects[i].api)
			*SV_APPEND(reached, reached_count) = &subjects[i];
	}
	if (!reached_count)
		return !tried;

	sv_health_of_workloads(job, reached, reached_count);
	sv_health_of_checks(reached, reached_count);
	sv_auto_resource_summaries agent_reports =
		sv_resource_summaries_of_cluster(job->run->fleet, job->cluster, job->client);
	for (size_t i = 0; i < reached_count; i++)
		judge_drift_flag(reached[i], &agent_reports);
	return true;
}

static void judge_cluster(struct sv_job *job)
{
	const struct sv_survey *survey = job->context;
	sv_auto_health_selection selection = {job, survey->renderer, survey->records};
	sv_auto_free struct sv_subject *subjects = NULL;
	size_t count = 0;
	for (size_t i = 0; i < job->cluster->summary_count; i++) {
		const struct sv_summary *summary = job->cluster->summaries[i];
		if (!summary->selected || !sv_health_selects(&selection, summary))
			continue;
		struct sv_subject *subject = SV_APPEND(subjects, count);
		*subject = (struct sv_subject){job, summary, sv_summary_object(summary)};
		judge_recorded(subject);
	}
	if (count && (survey->round->shallow || judge_live(job, subjects, count)))
		sv_job_examined(job);
	for (size_t i = 0; i < count; i++) {
		report_item(job, subjects[i].summary, &subjects[i].health);
		sv_health_clear(&subjects[i].health);
		json_decref(subjects[i].object);
	}
	judge_absentees(&selection);
}

/* Nothing here waits for a cluster, so threads would only cost memory. */
static void judge_shallow(struct sv_run *run, struct sv_survey *survey)
{
	for (size_t i = 0; i < run->fleet->cluster_count; i++) {
		struct sv_job job = {run, run->fleet->clusters[i], NULL, run->report, survey};
		if (job.cluster->selected)
			judge_cluster(&job);
	}
	sv_report_set(run->report, "shallow", json_true());
	sv_report_note(run->report, json_object(),
		       "only the management cluster was read: workloads, stored Helm releases and "
		       "validateHealths are unchecked");
}

bool sv_health_of_summaries(const struct sv_round *round, struct sv_error *err)
{
	struct sv_run *run = round->run;
	struct sv_management_cache *cache = run->access.cache;
	struct sv_survey survey = {round, sv_health_judge_of(run), sv_run_renderer(run, err)};
	if (!survey.renderer)
		return false;
	survey.judge.secrets_of = sv_secrets_from_renderer;
	survey.judge.context = survey.renderer;
	survey.matcher = sv_matcher_new(run->fleet, cache);
	survey.records = sv_records_new(run->fleet, cache);
	survey.locals = sv_locals_new(run->fleet);
	survey.agent_reports = sv_resource_summaries_of_management(run->fleet, cache);

	if (round->shallow)
		judge_shallow(run, &survey);
	else
		sv_run_each_cluster(run, SV_EACH_SELECTED, judge_cluster, &survey);

	sv_resource_summaries_clear(&survey.agent_reports);
	sv_locals_free(survey.locals);
	sv_records_free(survey.records);
	sv_matcher_free(survey.matcher);
	sv_renderer_free(survey.renderer);
	return true;
}
