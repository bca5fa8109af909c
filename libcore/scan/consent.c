#include "scan/consent.h"

#include "base/text.h"

static void ask_one_by_one(struct sv_run *run, const json_t *changes, enum sv_consent *answers,
			   sv_change_detail *detail, void *context)
{
	for (size_t i = 0; i < json_array_size(changes); i++) {
		json_t *change = json_deep_copy(json_array_get(changes, i));
		detail(context, i, change);
		json_auto_t *alone =
			json_pack("{s:s, s:[o]}", "kind", "ChangeSet", "items", change);
		enum sveltos_answer answer = sv_run_confirm(run, alone);
		if (answer == SVELTOS_STOP)
			return;
		if (answer == SVELTOS_YES)
			answers[i] = SV_CONSENT_GIVEN;
	}
}

static enum sveltos_answer ask(struct sv_run *run, const json_t *changes, bool one_by_one)
{
	json_auto_t *frame = sv_report_frame(run->report);
	json_auto_t *all = json_pack("{s:s, s:o, s:O, s:b}", "kind", "ChangeSet", "items",
				     json_deep_copy(changes), "gaps", sv_at(frame, "gaps"),
				     "oneByOne", one_by_one);
	return sv_run_confirm(run, all);
}

enum sv_consent *sv_run_seek_consent(struct sv_run *run, const json_t *changes,
				     sv_change_detail *detail, void *context)
{
	size_t count = json_array_size(changes);
	enum sv_consent *answers = sv_alloc(count, sizeof(*answers));
	enum sv_consent common = SV_CONSENT_DECLINED;
	if (!count)
		return answers;
	if (sv_true_at(run->request, "dryRun")) {
		common = SV_CONSENT_DRY_RUN;
	} else if (sv_true_at(run->request, "yes")) {
		common = SV_CONSENT_GIVEN;
	} else if (!sv_run_can_confirm(run)) {
		common = SV_CONSENT_UNASKED;
		sv_run_notice(run,
			      "nothing was changed: there is no terminal to ask on; add --yes");
	} else {
		enum sveltos_answer answer = ask(run, changes, detail);
		if (answer == SVELTOS_ONE_BY_ONE && detail) {
			ask_one_by_one(run, changes, answers, detail, context);
			return answers;
		}
		common = answer == SVELTOS_YES ? SV_CONSENT_GIVEN : SV_CONSENT_DECLINED;
	}
	for (size_t i = 0; i < count; i++)
		answers[i] = common;
	return answers;
}

const char *sv_consent_action_peek(enum sv_consent consent)
{
	if (consent == SV_CONSENT_DRY_RUN)
		return "Planned";
	return consent == SV_CONSENT_UNASKED ? "Unconfirmed" : "Declined";
}

void sv_run_adopt(struct sv_run *run, const json_t *nested)
{
	sv_json_each(gap, sv_at(nested, "gaps")) {
		sv_auto_error cause = {0};
		sv_error_set(&cause, sv_code_from_reason(sv_text_at(gap, "reason")), "%s",
			     sv_text_at(gap, "message"));
		sv_report_gap(run->report, json_deep_copy(gap), &cause);
	}
	sv_json_each(note, sv_at(nested, "notes"))
		sv_report_note(run->report, json_deep_copy(note), "%s",
			       sv_text_at(note, "message"));
	/* A report gives only their number. */
	for (json_int_t i = 0; i < sv_integer_at(nested, "summary", "clusters"); i++) {
		sv_auto_free char *ordinal = sv_format("%" JSON_INTEGER_FORMAT, i);
		sv_report_examined(run->report, "nested", ordinal);
	}
}
