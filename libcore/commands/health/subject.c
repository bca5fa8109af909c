#include "commands/health/subject.h"

#include "base/text.h"

/* Says whether this is news: many objects fail to be read for one reason. */
static bool report_gap(struct sv_subject *subject, const char *what, const struct sv_error *err)
{
	bool whole_cluster = !subject->api || err->code == SV_UNREACHABLE;
	sv_report_gap(subject->job->report,
		      whole_cluster ? sv_place_cluster(subject->summary->cluster)
				    : sv_place_summary(subject->summary),
		      err);
	sv_auto_free char *text = sv_format("%s (%s)", what, sv_code_reason_peek(err->code));
	if (sv_json_has_text(subject->health.unchecked, text))
		return false;
	sv_health_unchecked(&subject->health, "%s", text);
	return true;
}

void sv_subject_unchecked(struct sv_subject *subject, const char *what, const struct sv_error *err)
{
	report_gap(subject, what, err);
}

void sv_subject_unread(struct sv_subject *subject, const char *what, const struct sv_error *err)
{
	if (report_gap(subject, what, err))
		sv_health_cause_peek(&subject->health, SV_UNKNOWN, "Unread",
				     "could not check %s (%s)", what,
				     sv_code_reason_peek(err->code));
}

bool sv_subject_leads_batch(struct sv_subject *const *subjects, size_t index)
{
	for (size_t i = 0; i < index; i++) {
		if (subjects[i]->api == subjects[index]->api)
			return false;
	}
	return true;
}

struct sv_summary_judge sv_health_judge_of(const struct sv_run *run)
{
	return (struct sv_summary_judge){run->fleet, sv_run_now(run),
					 .show_secrets = run->show_secrets};
}

json_t *sv_health_item(json_t *place, struct sv_ref binding, const struct sv_health *health,
		       const char *all_well)
{
	json_object_set_new(place, "object", sv_ref_to_json(binding));
	sv_health_describe(health, all_well, place);
	json_object_set_new(place, "clusters",
			    json_pack("[{sO sO sO}]", "name", sv_at(place, "cluster"), "verdict",
				      sv_at(place, "verdict"), "message", sv_at(place, "message")));
	return place;
}
