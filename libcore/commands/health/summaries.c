/* The health of Sveltos' bindings, a cluster at a time. */
#include "base/text.h"
#include "commands/health/selection.h"
#include "commands/health/subject.h"
#include "controller/owner.h"
#include "fleet/match.h"
#include "judge/health/progress.h"
#include "report/gaps.h"
#include "report/quote.h"
#include "scan/change_monitor.h"

static void report_item(struct sv_job *job, const struct sv_summary *summary,
			const struct sv_health *health)
{
	struct sv_finding finding = sv_health_of_one_target(
		health, sv_place_summary(summary), sv_summary_ref(summary),
		job->scan->options.shallow ? "provisioned" : "provisioned and ready");
	sv_health_ensure_command(job->scan, summary, &finding);
	json_object_set_new(finding.details, "owner", sv_profile_owner(summary->profile->object));
	sv_health_add(job, finding);
}

static bool matches(struct sv_job *job, const struct sv_profile *profile)
{
	for (size_t i = 0; i < job->cluster->matched_count; i++)
		if (job->cluster->matched_by[i] == profile)
			return true;
	sv_auto_error err = {0};
	enum sv_match match =
		sv_matcher_test(sv_scan_matcher_peek(job->scan), profile, job->cluster, &err);
	if (match == SV_MATCH_UNKNOWN)
		sv_findings_gap(job->findings, SV_MANAGEMENT, &err);
	return match > SV_MATCH_UNKNOWN;
}

static void judge_absentees(struct sv_health_selection *selection)
{
	struct sv_job *job = selection->job;
	const struct sv_fleet *fleet = job->scan->fleet;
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
		const struct sv_health_facts facts = sv_health_facts_of(job->scan);
		sv_summary_judge_absent(&facts, proposed, &health);
		report_item(job, proposed, &health);
	}
}

/* As after a change of its labels. A profile that was edited is outdated as well. */
static bool has_ceased_to_match(const struct sv_subject *subject)
{
	const struct sv_summary *summary = subject->summary;
	struct sv_scan *scan = subject->job->scan;
	sv_auto_error ignored = {0};
	return !subject->health.unapplied && sv_at(summary->profile->spec, "clusterSelector") &&
	       scan->fleet->profiles_unread.code == SV_OK &&
	       sv_matcher_test(sv_scan_matcher_peek(scan), summary->profile, summary->cluster,
			       &ignored) == SV_MATCH_NONE;
}

static void judge_recorded(struct sv_subject *subject)
{
	struct sv_scan *scan = subject->job->scan;
	json_auto_t *quotes =
		sv_summary_quotes(scan->renderer, scan->fleet, subject->summary, subject->object);
	struct sv_health_facts facts = sv_health_facts_of(scan);
	facts.quotes = quotes;
	sv_subject_read_inputs(subject, facts.inputs);
	sv_summary_judge(&facts, subject->summary, subject->object, &subject->health);
	if (subject->health.stands)
		return;
	if (scan->monitor)
		sv_health_of_edits(subject);
	if (scan->monitor && has_ceased_to_match(subject)) {
		sv_summary_await_peek(
			&facts, subject->summary, subject->summary->cluster->writes.edit,
			&subject->health, "Unmatched",
			"the cluster no longer matches the profile, which has yet to leave it");
		subject->health.unapplied = true;
	}
	sv_health_of_drift_report(subject, sv_scan_agent_reports_peek(scan));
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

	/* First, so that the workloads that are judged are at least as new as their stamps. */
	sv_auto_pairing pairing = sv_health_of_sources(job, reached, reached_count);
	for (size_t i = 0; i < reached_count; i++)
		reached[i]->releases = sv_pairing_releases_peek(&pairing, reached[i]->api);
	sv_health_of_workloads(job, reached, reached_count);
	sv_health_of_checks(reached, reached_count);
	for (size_t i = 0; i < reached_count; i++)
		sv_health_of_drift_report(reached[i], sv_job_agent_reports_peek(job));
	return true;
}

static void judge_cluster(struct sv_job *job)
{
	sv_auto(sv_health_selection_clear) struct sv_health_selection selection = {job};
	sv_auto_free struct sv_subject *subjects = NULL;
	size_t count = 0;
	for (size_t i = 0; i < job->cluster->summary_count; i++) {
		const struct sv_summary *summary = job->cluster->summaries[i];
		if (!summary->selected || !sv_health_selects(&selection, summary))
			continue;
		struct sv_subject *subject = SV_APPEND(subjects, count);
		*subject = (struct sv_subject){job, summary, sv_summary_object(summary)};
		if (job->scan->monitor && job->scan->options.shallow)
			sv_subject_expect_edits(subject);
	}
	for (size_t i = 0; i < count; i++)
		judge_recorded(&subjects[i]);
	if (count && (job->scan->options.shallow || judge_live(job, subjects, count)))
		sv_job_examined(job);
	sv_health_of_drift_agent(job, subjects, count);
	for (size_t i = 0; i < count; i++) {
		report_item(job, subjects[i].summary, &subjects[i].health);
		sv_health_clear(&subjects[i].health);
		json_decref(subjects[i].object);
	}
	judge_absentees(&selection);
}

void sv_health_of_summaries(struct sv_scan *scan, struct sv_findings *findings)
{
	json_auto_t *caught_up = sv_controllers_caught_up(scan->fleet);
	struct sv_health_look look = {
		scan->monitor ? sv_change_monitor_unsettled_peek(scan->monitor, findings) : NULL,
		caught_up};
	/* Where no job waits for a cluster or for its sources, more threads only cost memory. */
	bool reads_nothing = scan->options.shallow && !scan->monitor;
	sv_scan_examine(scan, SV_SELECTED_CLUSTERS,
			(struct sv_work){judge_cluster, &look, findings, .threads = reads_nothing});
	if (!scan->options.shallow)
		return;
	sv_findings_set(findings, "shallow", json_true());
	sv_findings_note(
		findings, SV_NO_PLACE,
		"only the management cluster was read: workloads, stored Helm releases%s are "
		"unchecked",
		scan->monitor ? " and validateHealths"
			      : ", validateHealths and whether edits of sources are deployed");
}
