/* What all of drift's verdicts share. */
#include "base/text.h"
#include "doc/managed_fields.h"
#include "judge/drift/drift.h"

bool sv_drift_is_dry_run(const struct sv_summary *summary)
{
	return sv_spec_sync_mode(summary->spec) == SV_SYNC_DRY_RUN;
}

void sv_drift_decide(struct sv_drift_verdict *verdict, enum sv_verdict decided, const char *message)
{
	verdict->verdict = decided;
	verdict->message = sv_copy(message);
}

void sv_drift_decide_pending(struct sv_drift_verdict *verdict, const struct sv_drift_case *facts,
			     const char *what)
{
	const char *hold = sv_drift_hold_peek(facts);
	verdict->verdict = SV_PENDING;
	verdict->message = sv_format("%s%s%s", what, hold ? "; " : "", sv_or(hold, ""));
}

void sv_drift_decide_both(struct sv_drift_verdict *verdict, const struct sv_drift_case *facts,
			  const char *what)
{
	sv_drift_decide_pending(verdict, facts, what);
	verdict->notes = json_pack("[o]", sv_json_format("also Pending: %s", verdict->message));
	free(verdict->message);
	verdict->message = NULL;
	verdict->verdict = SV_MODIFIED;
	verdict->also_pending = true;
}

void sv_drift_check_evidence(struct sv_drift_verdict *verdict, const json_t *live)
{
	if (sv_object_tracks_writers(live) && !verdict->comparison.truncated)
		return;
	sv_auto_free char *name = sv_ref_describe(sv_ref_of(live));
	if (verdict->comparison.truncated)
		sv_error_set(
			&verdict->gap, SV_LIMIT,
			"%s differs in too many fields to list; see it with kubectl sveltos diff",
			name);
	else
		sv_error_set(
			&verdict->gap, SV_NO_MANAGED_FIELDS,
			"%s has no managedFields, so added fields cannot be told from defaults, "
			"nor edits from webhooks; deploying it again starts them anew",
			name);
}

void sv_drift_verdict_clear(struct sv_drift_verdict *verdict)
{
	free(verdict->message);
	json_decref(verdict->notes);
	sv_comparison_clear(&verdict->comparison);
	json_decref(verdict->wanted);
	sv_error_clear(&verdict->gap);
}

bool sv_drift_is_repairable(enum sv_verdict verdict)
{
	return verdict == SV_MODIFIED || verdict == SV_MISSING || verdict == SV_REPORTED;
}
