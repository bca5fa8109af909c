#include "commands/prune/prune.h"

#include "commands/prune/targets.h"
#include "commands/stale/stale.h"
#include "scan/consent.h"
#include "scan/find.h"

/* The fleet moves on while a search runs or a person reads, so all of it is proved again. */
static bool prove_again(struct sv_scan *scan, struct sv_deletions deletions,
			struct sv_findings *findings, struct sv_error *err)
{
	sv_auto_look again = {0};
	sv_scan_restart(scan);
	if (!sv_look_take(&again, scan, sv_stale_find, err))
		return sv_fail_within(err, "nothing was deleted, as the last check failed");
	sv_findings_adopt_remarks(findings, &again.findings);
	json_auto_t *by_uid = json_object();
	sv_each_finding(leftover, again.list)
		json_object_set(by_uid, sv_text_at(leftover->details, "uid"), leftover->details);
	for (size_t i = 0; i < deletions.count; i++) {
		struct sv_finding *deletion = deletions.all[i];
		const json_t *now = sv_at(by_uid, sv_text_at(deletion->details, "uid"));
		if (!deletion->verdict && !sv_true_at(now, "prunable"))
			sv_finding_settle(
				deletion,
				*scan->run->cancelled ? SV_INTERRUPTED : SV_CHANGED_MEANWHILE, "%s",
				now ? sv_text_at(now, "refusal")
				    : "the last check did not find it stale");
	}
	return true;
}

bool sv_prune_run(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err)
{
	sv_auto_look stale = {0};
	if (!sv_look_take(&stale, scan, sv_stale_find, err))
		return false;
	sv_findings_adopt_remarks(findings, &stale.findings);
	sv_auto(sv_deletions_clear) struct sv_deletions deletions = {0};
	sv_each_finding(leftover, stale.list) {
		sv_json_set_text(leftover->details, "verdict",
				 sv_verdict_name_peek(leftover->verdict));
		leftover->verdict = SV_NO_VERDICT;
		if (sv_true_at(leftover->details, "prunable"))
			*SV_APPEND(deletions.all, deletions.count) = leftover;
		else
			sv_finding_settle(leftover, SV_KEPT, "%s",
					  sv_text_at(leftover->details, "refusal"));
	}
	if (sv_scan_seek_consent(scan, deletions.all, deletions.count, findings,
				 sv_prune_add_manifest) &&
	    !(prove_again(scan, deletions, findings, err) && sv_prune_delete(scan, deletions, err)))
		return false;
	sv_each_finding(leftover, stale.list)
		sv_findings_add(findings, sv_finding_share(leftover));
	return true;
}
