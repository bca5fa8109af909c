#include "options/verdicts.h"

#include "options/commands.h"

const struct sv_verdict_row sv_verdicts[] = {
	{SV_MODIFIED, "Modified", SV_DRIFT, SV_FINDING},
	{SV_MISSING, "Missing", SV_DRIFT, SV_FINDING},
	{SV_PENDING, "Pending", SV_DRIFT, SV_FINDING},
	{SV_REPORTED, "Reported", SV_DRIFT, SV_FINDING},
	{SV_IN_SYNC, "InSync", SV_DRIFT, SV_HIDDEN},
	{SV_EXCLUDED, "Excluded", SV_DRIFT, SV_HIDDEN},
	{SV_WOULD_CREATE, "Create", SV_DIFF, SV_FINDING},
	{SV_WOULD_UPDATE, "Update", SV_DIFF, SV_FINDING},
	{SV_WOULD_DELETE, "Delete", SV_DIFF, SV_FINDING},
	{SV_WOULD_CONFLICT, "Conflict", SV_DIFF, SV_FINDING},
	{SV_WOULD_FAIL, "Error", SV_DIFF, SV_FINDING},
	{SV_NO_ACTION, "NoAction", SV_DIFF, SV_HIDDEN},
	{SV_UNWANTED, "Unwanted", SV_STALE, SV_FINDING},
	{SV_ORPHANED, "Orphaned", SV_STALE, SV_FINDING},
	{SV_LEFTOVER_CLASSIFIER, "LeftoverClassifier", SV_STALE, SV_FINDING},
	{SV_LEFTOVER_RECORD, "LeftoverRecord", SV_STALE, SV_FINDING},
	{SV_LEFT_BEHIND, "LeftBehind", SV_STALE, SV_LISTED},
	{SV_FAILED, "Failed", SV_HEALTH, SV_FINDING},
	{SV_UNHEALTHY, "Unhealthy", SV_HEALTH, SV_FINDING},
	{SV_UNKNOWN, "Unknown", SV_HEALTH, SV_FINDING},
	{SV_BLOCKED, "Blocked", SV_HEALTH, SV_FINDING},
	{SV_DELETING, "Deleting", SV_HEALTH, SV_FINDING},
	{SV_SUSPENDED, "Suspended", SV_HEALTH, SV_FINDING},
	{SV_PROGRESSING, "Progressing", SV_HEALTH, SV_FINDING},
	{SV_HEALTHY, "Healthy", SV_HEALTH, SV_LISTED},
	{SV_PLANNED, "Planned", SV_WRITERS, SV_FINDING},
	{SV_DECLINED, "Declined", SV_WRITERS, SV_FINDING},
	{SV_UNCONFIRMED, "Unconfirmed", SV_WRITERS, SV_FAILURE},
	{SV_CHANGED_MEANWHILE, "Changed", SV_WRITERS, SV_FINDING},
	{SV_CHANGE_FAILED, "Failed", SV_WRITERS, SV_FAILURE},
	{SV_INTERRUPTED, "Interrupted", SV_WRITERS, SV_FAILURE},
	{SV_REPAIRED, "Repaired", SV_RECONCILE, SV_LISTED},
	{SV_REDEPLOYED, "Redeployed", SV_RECONCILE, SV_LISTED},
	{SV_REQUESTED, "Requested", SV_RECONCILE, SV_LISTED},
	{SV_APPLIED, "Applied", SV_RECONCILE, SV_LISTED},
	{SV_STILL_DIFFERENT, "StillDifferent", SV_RECONCILE, SV_FINDING},
	{SV_REFUSED, "Refused", SV_RECONCILE, SV_FINDING},
	{SV_TIMED_OUT, "TimedOut", SV_RECONCILE, SV_FINDING},
	{SV_NOT_STARTED, "NotStarted", SV_RECONCILE, SV_FINDING},
	{SV_DELETED, "Deleted", SV_PRUNE, SV_LISTED},
	{SV_DELETION_BEGUN, "Deleting", SV_PRUNE, SV_LISTED},
	{SV_GONE, "Gone", SV_PRUNE, SV_LISTED},
	{SV_KEPT, "Kept", SV_PRUNE, SV_LISTED},
	{SV_REACHABLE, "Reachable", SV_CLUSTERS, SV_LISTED},
	{SV_SAVED, "Saved", SV_SNAPSHOT, SV_LISTED},
	{SV_SAVED_AS_GAP, "Gap", SV_SNAPSHOT, SV_LISTED},
	{SV_NO_VERDICT, "", 0, SV_LISTED},
};

const struct sv_verdict_row *sv_verdict_peek(enum sv_verdict verdict)
{
	const struct sv_verdict_row *row = sv_verdicts;
	while (row->verdict && row->verdict != verdict)
		row++;
	return row;
}

const char *sv_verdict_name_peek(enum sv_verdict verdict)
{
	return sv_verdict_peek(verdict)->name;
}
