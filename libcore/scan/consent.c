#include "scan/consent.h"

static json_t *item_of(const struct sv_scan *scan, const struct sv_finding *change)
{
	json_auto_t *item = sv_finding_to_json(change, scan->options.command->verdict_key);
	return json_deep_copy(item);
}

static bool ask_one_by_one(struct sv_scan *scan, struct sv_finding *const *changes, size_t count,
			   sv_change_detail *detail)
{
	bool any = false;
	enum sveltos_answer answer = SVELTOS_NO;
	for (size_t i = 0; i < count; i++) {
		if (answer != SVELTOS_STOP) {
			json_t *item = item_of(scan, changes[i]);
			detail(scan, changes[i], item);
			json_auto_t *alone =
				json_pack("{ss s[o]}", "kind", "ChangeSet", "items", item);
			answer = sv_emitter_confirm(scan->run->emitter, alone);
		}
		any |= answer == SVELTOS_YES;
		changes[i]->verdict = answer == SVELTOS_YES ? SV_NO_VERDICT : SV_DECLINED;
	}
	return any;
}

static enum sveltos_answer ask(struct sv_scan *scan, struct sv_finding *const *changes,
			       size_t count, struct sv_findings *findings)
{
	json_t *items = json_array();
	for (size_t i = 0; i < count; i++)
		json_array_append_new(items, item_of(scan, changes[i]));
	sv_findings_sort(findings);
	json_auto_t *all = json_pack("{ss so so sb}", "kind", "ChangeSet", "items", items, "gaps",
				     sv_remarks_to_json(&findings->gaps), "oneByOne", true);
	return sv_emitter_confirm(scan->run->emitter, all);
}

bool sv_scan_seek_consent(struct sv_scan *scan, struct sv_finding *const *changes, size_t count,
			  struct sv_findings *findings, sv_change_detail *detail)
{
	const struct sv_options *options = &scan->run->options;
	if (!count || (options->yes && !options->dry_run))
		return count;
	enum sv_verdict verdict = SV_PLANNED;
	if (!options->dry_run && !scan->run->emitter->callbacks.confirm) {
		verdict = SV_UNCONFIRMED;
		sv_emit_notice(scan->run->emitter,
			       "nothing was changed: there is no terminal to ask on; add --yes");
	} else if (!options->dry_run) {
		enum sveltos_answer answer = ask(scan, changes, count, findings);
		if (answer == SVELTOS_ONE_BY_ONE)
			return ask_one_by_one(scan, changes, count, detail);
		verdict = answer == SVELTOS_YES ? SV_NO_VERDICT : SV_DECLINED;
	}
	for (size_t i = 0; i < count; i++)
		changes[i]->verdict = verdict;
	return !verdict;
}
