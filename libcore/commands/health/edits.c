/* Edits that Sveltos has yet to take up, as far as the management cluster shows them. */
#include "base/text.h"
#include "commands/health/subject.h"
#include "controller/status.h"
#include "judge/health/progress.h"

struct sv_edit_case sv_subject_edit(const struct sv_subject *subject,
				    const struct sv_health_facts *facts, enum sv_feature feature)
{
	return (struct sv_edit_case){facts, subject->summary, subject->object, feature,
				     subject->job->scan->options.wait};
}

/* A verdict can do without, but a gate must not open on what it has not seen. */
void sv_subject_doubt_sources(struct sv_subject *subject, enum sv_feature feature,
			      const struct sv_error *err)
{
	sv_auto_free char *what =
		sv_format("whether the sources of %s are deployed", sv_feature_name_peek(feature));
	if (!subject->job->scan->options.wait) {
		sv_subject_list_unchecked(subject, what, err);
	} else if (subject->api) {
		sv_subject_unchecked(subject, what, err);
	} else {
		sv_findings_gap(subject->job->findings, sv_place_summary(subject->summary), err);
		sv_subject_list_unchecked(subject, what, err);
	}
}

static bool is_unsettled(const struct sv_subject *subject)
{
	const struct sv_health_look *look = subject->job->context;
	sv_auto_free char *key = sv_ref_key(sv_summary_ref(subject->summary));
	return json_object_get(look->unsettled, key) != NULL;
}

void sv_health_of_edits(struct sv_subject *subject)
{
	struct sv_health_facts facts = sv_health_facts_of(subject->job->scan);
	bool shallow = subject->job->scan->options.shallow;
	bool unsettled = is_unsettled(subject);
	bool all_same = true;
	enum sv_feature_state states[SV_FEATURE_COUNT];
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		states[feature] = sv_feature_state(subject->summary, subject->object, feature);
		if (states[feature] == SV_FEATURE_UNUSED)
			continue;
		if (shallow || unsettled || states[feature] >= SV_FEATURE_RETRYING)
			sv_subject_read_edit(subject, feature, &facts.inputs[feature]);
		all_same &= facts.inputs[feature].hash == SV_HASH_SAME;
	}
	if (unsettled && !all_same) {
		sv_summary_await_peek(&facts, subject->summary, subject->summary->writes.edit,
				      &subject->health, "Outdated",
				      "its status is older than its spec");
		subject->health.unapplied = true;
	}
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		const struct sv_edit_case edit = sv_subject_edit(subject, &facts, feature);
		sv_auto_error doubt = {0};
		if (states[feature] >= SV_FEATURE_RETRYING)
			sv_retry_judge(&edit, &subject->health, &doubt);
		else if (shallow &&
			 sv_feature_is_deployed(subject->summary, subject->object, feature))
			sv_uptake_judge(&edit, &subject->health, &doubt);
		if (doubt.code)
			sv_subject_doubt_sources(subject, feature, &doubt);
	}
}
