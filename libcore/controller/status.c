#include "controller/status.h"

#include "base/text.h"

/* What a DryRun leaves on a Helm feature, which is no failure. */
static bool is_dry_run_notice(const char *message)
{
	return sv_starts(message, "mode is DryRun");
}

enum sv_feature_state sv_feature_state(const struct sv_summary *summary, const json_t *object,
				       enum sv_feature feature)
{
	const json_t *entry = sv_feature_status_peek(object, feature);
	const char *status = sv_text_at(entry, "status");
	const char *message = sv_text_at(entry, "failureMessage");
	bool wanted = sv_spec_entries_peek(summary->spec, feature) != NULL;
	if (!entry || sv_equal(status, "Removed"))
		return wanted ? SV_FEATURE_PENDING : SV_FEATURE_UNUSED;
	if (is_dry_run_notice(message))
		return SV_FEATURE_PENDING;
	if (sv_equal(status, "FailedNonRetriable"))
		return SV_FEATURE_GAVE_UP;
	if (sv_equal(status, "Failed") || sv_integer_at(entry, "consecutiveFailures") > 0)
		return SV_FEATURE_RETRYING;
	if (sv_equal(status, "Provisioned"))
		return wanted ? SV_FEATURE_PROVISIONED : SV_FEATURE_UNUSED;
	return *message ? SV_FEATURE_RETRYING : SV_FEATURE_PENDING;
}

bool sv_summary_is_provisioned(const struct sv_summary *summary, const json_t *object)
{
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		if (sv_feature_state(summary, object, feature) > SV_FEATURE_PROVISIONED)
			return false;
	}
	return true;
}

bool sv_release_entry_fails(const json_t *entry)
{
	const char *message = sv_text_at(entry, "failureMessage");
	return sv_equal(sv_text_at(entry, "status"), "Conflict") ||
	       (*message && !is_dry_run_notice(message));
}
