#include "commands/health/subject.h"

#include "base/clock.h"
#include "base/text.h"
#include "judge/health/suggest.h"
#include "report/gaps.h"

bool sv_subject_list_unchecked(struct sv_subject *subject, const char *what,
			       const struct sv_error *err)
{
	sv_auto_free char *text = sv_format("%s (%s)", what, sv_code_reason_peek(err->code));
	if (sv_json_has_text(subject->health.unchecked, text))
		return false;
	sv_health_unchecked(&subject->health, "%s", text);
	return true;
}

bool sv_subject_unchecked(struct sv_subject *subject, const char *what, const struct sv_error *err)
{
	sv_findings_read_gap(subject->job->findings, subject->summary,
			     sv_place_summary(subject->summary), subject->api, err);
	return sv_subject_list_unchecked(subject, what, err);
}

void sv_subject_unread(struct sv_subject *subject, const char *what, const struct sv_error *err)
{
	if (!sv_subject_unchecked(subject, what, err))
		return;
	const char *reason =
		!subject->api && err->code == SV_UNREACHABLE ? "Unreachable" : "Unread";
	json_t *cause = sv_health_cause_peek(&subject->health, SV_UNKNOWN, reason,
					     "could not check %s (%s)", what,
					     sv_code_reason_peek(err->code));
	/* Nothing shows when reads began to fail, only when there was last word of it. */
	const struct sv_writes *writes = &subject->summary->writes;
	sv_cause_since(cause, sv_later(writes->edit, writes->status));
	if (subject->api)
		sv_suggest_own(cause, "health -v 6", subject->summary);
	else
		sv_suggest_for_cluster(cause, "clusters", subject->summary->cluster);
}

bool sv_subject_leads_batch(struct sv_subject *const *subjects, size_t index)
{
	for (size_t i = 0; i < index; i++)
		if (subjects[i]->api == subjects[index]->api)
			return false;
	return true;
}

struct sv_health_facts sv_health_facts_of(const struct sv_scan *scan)
{
	int64_t whole_seconds = (scan->options.stuck_after.ms + 999) / 1000;
	return (struct sv_health_facts){scan->fleet, sv_run_now(scan->run), whole_seconds};
}

bool sv_health_awaits_applied(const struct sv_scan *scan)
{
	return sv_equal(scan->options.goal, "applied");
}

struct sv_finding sv_health_of_one_target(const struct sv_health *health, struct sv_place place,
					  struct sv_ref binding, const char *all_well)
{
	place.object = binding;
	struct sv_finding finding = sv_health_finding(health, place, all_well);
	json_object_set_new(finding.details, "clusters",
			    json_pack("[{so ss sO}]", "name", sv_json_string(place.cluster),
				      "verdict", sv_verdict_name_peek(finding.verdict), "message",
				      sv_at(finding.details, "message")));
	return finding;
}

void sv_health_ensure_command(const struct sv_scan *scan, const struct sv_summary *summary,
			      struct sv_finding *finding)
{
	if (finding->verdict == SV_HEALTHY || sv_at(finding->details, "command"))
		return;
	if (scan->options.shallow)
		sv_suggest_own(finding->details, "health", summary);
	else
		sv_suggest_kubectl(finding->details, "describe", sv_summary_ref(summary));
}

void sv_health_add(struct sv_job *job, struct sv_finding finding)
{
	finding.excused =
		sv_health_awaits_applied(job->scan) && sv_true_at(finding.details, "applied");
	sv_report_accept(&job->scan->run->rules, &finding);
	finding.excused |= finding.accepted;
	sv_findings_add(job->findings, finding);
}
