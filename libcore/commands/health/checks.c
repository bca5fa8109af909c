/* A profile's validateHealths, run now. Sveltos runs them only while it deploys. */
#include "scan/checks.h"

#include "base/text.h"
#include "commands/health/subject.h"

static void leave_out(struct sv_subject *subject, const char *name, const char *part)
{
	sv_auto_free char *what = sv_format("the %s of health check %s", part, name);
	sv_auto_error err = {0};
	sv_error_set(&err, SV_UNSUPPORTED,
		     "%s cannot be run from here; --allow-gaps=Unsupported accepts that", what);
	sv_subject_unchecked(subject, what, &err);
}

static void take_result(struct sv_subject *subject, const struct sv_check *check)
{
	const char *name = sv_text_at(check->spec, "name");
	sv_auto_free char *what = sv_format("health check %s", name);
	sv_json_each(part, check->left_out)
		leave_out(subject, name, sv_json_text_peek(part));
	if (check->error.code == SV_UNSUPPORTED)
		sv_subject_unchecked(subject, what, &check->error);
	else if (check->error.code)
		sv_subject_unread(subject, what, &check->error);
	if (check->kind_unserved)
		sv_health_note(&subject->health,
			       "%s passes only because the cluster has no kind %s", what,
			       sv_text_at(check->spec, "kind"));
	if (!check->failure)
		return;
	json_t *cause = sv_health_cause_peek(&subject->health, SV_UNHEALTHY, "CheckFailed", "%s %s",
					     what, check->failure);
	sv_json_set_text(cause, "feature", sv_text_at(check->spec, "featureID"));
	if (check->culprit)
		json_object_set(cause, "object", check->culprit);
}

/* Sveltos runs a check once its feature has been deployed, and otherwise never. */
static bool applies(const struct sv_subject *subject, const json_t *spec)
{
	enum sv_feature feature = sv_feature_from_name(sv_text_at(spec, "featureID"));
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
