#include "judge/binding/gaps.h"

#include "judge/health/suggest.h"
#include "karmada/binding.h"

static bool is_among(size_t index, struct sv_list_run run)
{
	return index >= run.first && index < run.first + run.count;
}

static bool is_out_of_reach(const struct sv_error *err)
{
	return err->code == SV_FORBIDDEN || err->code == SV_NOT_IN_SNAPSHOT;
}

void sv_plane_report_gaps(const struct sv_plane *plane, bool needs_policies,
			  struct sv_findings *findings)
{
	for (size_t i = 0; i < plane->lists.count; i++) {
		const struct sv_list *list = &plane->lists.all[i];
		bool of_policies = is_among(i, plane->policy_lists);
		if (!list->error.code || (of_policies && list->error.code == SV_NOT_SERVED))
			continue;
		/* A snapshot may hold just their metadata. The items say what went unchecked. */
		if (list->error.code == SV_NOT_IN_SNAPSHOT && is_among(i, plane->whole_lists))
			continue;
		if (is_out_of_reach(&list->error) && is_among(i, plane->search_lists))
			sv_findings_note(findings, SV_NO_PLACE,
					 "a %s that a policy selects, and that has no binding yet, "
					 "would go unseen (%s)",
					 list->kind, sv_code_reason_peek(list->error.code));
		else if (!is_out_of_reach(&list->error) || !of_policies || needs_policies)
			sv_findings_gap(findings, SV_MANAGEMENT, &list->error);
	}
}

void sv_binding_admit_unread_policies(struct sv_health *health, const json_t *binding,
				      const struct sv_error *err, const char *what)
{
	if (err && err->code == SV_NOT_IN_SNAPSHOT && !health->stands)
		sv_health_unchecked(health, "%s (%s)", what, sv_code_reason_peek(err->code));
	else
		sv_binding_admit_unread(health, binding, err, what);
}

void sv_binding_admit_unread(struct sv_health *health, const json_t *binding,
			     const struct sv_error *err, const char *what)
{
	if (!err || health->stands)
		return;
	sv_health_unchecked(health, "%s (%s)", what, sv_code_reason_peek(err->code));
	if (err->code == SV_FORBIDDEN)
		return;
	json_t *cause =
		sv_health_cause_peek(health, SV_UNKNOWN, "Unread", "could not check %s", what);
	sv_cause_since(cause, sv_binding_last_word(binding));
	sv_cause_advise(cause, "the gaps say which read failed; run it again once that is mended");
	sv_suggest_kubectl(cause, "describe", sv_ref_of(binding));
	health->unapplied = true;
}
