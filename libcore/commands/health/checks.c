/* A profile's validateHealths, run now. Sveltos runs them only while it deploys. */
#include "scan/checks.h"

#include "base/clock.h"
#include "base/text.h"
#include "commands/health/subject.h"
#include "controller/failure.h"
#include "controller/status.h"
#include "judge/health/suggest.h"

static enum sv_feature feature_of(const json_t *spec)
{
	return sv_feature_from_name(sv_text_at(spec, "featureID"));
}

static bool has_passed(const struct sv_subject *subject, const json_t *spec)
{
	return sv_feature_state(subject->summary, subject->object, feature_of(spec)) ==
	       SV_FEATURE_PROVISIONED;
}

/*
 * Sveltos keeps no result for each check. A feature is Provisioned only after all of its checks
 * have passed, and its failure names the first that did not. That failure is a cause already.
 */
static void tell_record(struct sv_subject *subject, const json_t *spec, const char *part)
{
	const char *name = sv_text_at(spec, "name");
	const json_t *entry = sv_feature_status_peek(subject->object, feature_of(spec));
	int64_t recorded_at = sv_feature_applied_at(subject->object, feature_of(spec));
	sv_auto_free char *time = sv_time_format(recorded_at);
	/* A status that is behind the spec may be from before the check was there. */
	bool passed = has_passed(subject, spec) && !subject->health.unapplied;
	if (passed || sv_failure_names_check(sv_text_at(entry, "failureMessage"), name))
		sv_health_note(&subject->health, "health check %s %s when Sveltos last ran it%s%s",
			       name, passed ? "passed" : "failed", recorded_at ? ", at " : "",
			       recorded_at ? time : "");
	else
		sv_health_note(&subject->health,
			       "Sveltos has recorded no result of health check %s for this deploy",
			       name);
	sv_health_unchecked(&subject->health,
			    "the %s of health check %s, which Sveltos runs only as it deploys",
			    part, name);
}

static void blame(struct sv_subject *subject, const struct sv_check *check, const char *what)
{
	json_t *cause = sv_health_cause_peek(&subject->health, SV_UNHEALTHY, "CheckFailed", "%s %s",
					     what, check->failure);
	sv_json_set_text(cause, "feature", sv_text_at(check->spec, "featureID"));
	/* It passed at the last deploy that worked, and has failed no longer than since then. */
	int64_t recorded_at = sv_feature_applied_at(subject->object, feature_of(check->spec));
	int64_t since = sv_time_or(check->culprit_written_at, recorded_at);
	sv_cause_since(cause,
		       has_passed(subject, check->spec) ? sv_later(since, recorded_at) : since);
	if (!check->culprit) {
		sv_suggest_own(cause, "drift", subject->summary);
		return;
	}
	json_object_set(cause, "object", check->culprit);
	struct sv_ref ref = sv_ref_from_json(check->culprit);
	sv_suggest_kubectl(cause, sv_kind_holds_secrets(ref.kind) ? "describe" : "get -o yaml",
			   ref);
	sv_cause_advise(cause, "see what the check sees, with the managed cluster's kubeconfig");
}

static void take_result(struct sv_subject *subject, const struct sv_check *check)
{
	sv_auto_free char *what = sv_format("health check %s", sv_text_at(check->spec, "name"));
	const char *recorded = sv_check_recorded_part_peek(check->spec);
	if (recorded)
		tell_record(subject, check->spec, recorded);
	if (check->error.code == SV_UNSUPPORTED)
		sv_subject_unchecked(subject, what, &check->error);
	else if (check->error.code)
		sv_subject_unread(subject, what, &check->error);
	if (check->kind_unserved)
		sv_health_note(&subject->health,
			       "%s passes only because the cluster has no kind %s", what,
			       sv_text_at(check->spec, "kind"));
	if (check->failure)
		blame(subject, check, what);
}

/* Sveltos runs a check once its feature has been deployed, and otherwise never. */
static bool applies(const struct sv_subject *subject, const json_t *spec)
{
	enum sv_feature feature = feature_of(spec);
	return feature != SV_FEATURE_COUNT &&
	       sv_spec_entries_peek(subject->summary->spec, feature) &&
	       sv_feature_status_peek(subject->object, feature);
}

static void run_batch(struct sv_subject *const *subjects, size_t count)
{
	sv_auto_free struct sv_check *checks = NULL;
	size_t check_count = 0;
	for (size_t i = 0; i < count; i++) {
		struct sv_subject *subject = subjects[i];
		sv_json_each(spec, sv_at(subject->summary->spec, "validateHealths"))
			if (subject->api == subjects[0]->api && applies(subject, spec))
				*SV_APPEND(checks, check_count) = (struct sv_check){
					subject->job->scan, subject->summary, spec,
					&subject->script_ms, .needs_match = true};
	}
	sv_checks_run(subjects[0]->api, checks, check_count);
	for (size_t i = 0; i < check_count; i++) {
		while ((*subjects)->summary != checks[i].summary)
			subjects++;
		take_result(*subjects, &checks[i]);
		sv_check_clear(&checks[i]);
	}
}

void sv_health_of_checks(struct sv_subject *const *subjects, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (sv_subject_leads_batch(subjects, i))
			run_batch(subjects + i, count - i);
}
