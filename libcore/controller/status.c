#include "controller/status.h"

#include "base/clock.h"
#include "base/text.h"
#include "fleet/identity.h"

#define LONGEST_BACKOFF_SECONDS 60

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
		return wanted ? SV_FEATURE_PROVISIONED : SV_FEATURE_DROPPED;
	return *message ? SV_FEATURE_RETRYING : SV_FEATURE_PENDING;
}

bool sv_feature_is_deployed(const struct sv_summary *summary, const json_t *object,
			    enum sv_feature feature)
{
	enum sv_feature_state state = sv_feature_state(summary, object, feature);
	return state == SV_FEATURE_PROVISIONED || state == SV_FEATURE_DROPPED;
}

int64_t sv_feature_applied_at(const json_t *object, enum sv_feature feature)
{
	return sv_time_of(sv_text_at(sv_feature_status_peek(object, feature), "lastAppliedTime"));
}

int64_t sv_summary_deaf_until(const json_t *object)
{
	return sv_time_of(sv_text_at(object, "status", "nextReconcileTime"));
}

char *sv_summary_next_poll(const json_t *object, int64_t now)
{
	int64_t until = sv_summary_deaf_until(object);
	return until > now + LONGEST_BACKOFF_SECONDS ? sv_time_format(until) : NULL;
}

bool sv_summary_is_provisioned(const struct sv_summary *summary, const json_t *object)
{
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		if (sv_feature_state(summary, object, feature) > SV_FEATURE_PROVISIONED)
			return false;
	return true;
}

struct sv_ref sv_release_entry_ref(const json_t *entry)
{
	return sv_release_ref(
		sv_or(sv_text_at(entry, "releaseNamespace"), sv_text_at(entry, "namespace")),
		sv_text_at(entry, "releaseName"));
}

json_t *sv_release_entry_peek(const json_t *entries, struct sv_ref release)
{
	sv_json_each(entry, entries) {
		struct sv_ref ref = sv_release_entry_ref(entry);
		if (sv_equal(ref.name, release.name) && sv_equal(ref.namespace, release.namespace))
			return entry;
	}
	return NULL;
}

char *sv_release_entry_id(const json_t *entry)
{
	return sv_format("%s/%s", sv_text_at(entry, "releaseNamespace"),
			 sv_text_at(entry, "releaseName"));
}

bool sv_release_entry_is_managed(const json_t *entry)
{
	return !sv_equal(sv_text_at(entry, "status"), "Conflict");
}

bool sv_summary_manages(const json_t *object, struct sv_ref release)
{
	const json_t *entry = sv_release_entry_peek(sv_release_entries_peek(object), release);
	return entry && sv_release_entry_is_managed(entry);
}

const struct sv_summary *sv_release_manager_peek(const struct sv_cluster *cluster,
						 struct sv_ref release)
{
	for (size_t i = 0; i < cluster->summary_count; i++) {
		json_auto_t *object = sv_summary_object(cluster->summaries[i]);
		if (sv_summary_manages(object, release))
			return cluster->summaries[i];
	}
	return NULL;
}

bool sv_release_entry_fails(const json_t *entry)
{
	const char *message = sv_text_at(entry, "failureMessage");
	return !sv_release_entry_is_managed(entry) || (*message && !is_dry_run_notice(message));
}
