/*
 * No status write is safe here. Clearing the failure would spare the first retry, but a reset also
 * starts the count of failures anew, and the controller uninstalls at each multiple of maxHistory.
 */
#include "judge/reconcile/uninstall.h"

#include "base/text.h"
#include "controller/compat/repairs.h"
#include "controller/status.h"
#include "judge/reconcile/repair.h"

bool sv_redeploy_risks_uninstall(const struct sv_fleet *fleet, const struct sv_summary *summary,
				 enum sv_feature feature)
{
	/* Once woken, a OneTime summary also catches up with its other features' sources. */
	bool deploys_charts =
		feature == SV_FEATURE_HELM || sv_spec_sync_mode(summary->spec) == SV_SYNC_ONE_TIME;
	return deploys_charts && sv_spec_entries_peek(summary->spec, SV_FEATURE_HELM) &&
	       sv_compat_uninstalls_on_retry(&fleet->install, summary->cluster);
}

static bool has_failure_on_record(const struct sv_summary *summary)
{
	json_auto_t *object = sv_summary_object(summary);
	sv_json_each(entry, sv_release_entries_peek(object))
		if (sv_release_entry_fails(entry))
			return true;
	return *sv_text_at(sv_feature_status_peek(object, SV_FEATURE_HELM), "failureMessage") ||
	       sv_feature_state(summary, object, SV_FEATURE_HELM) >= SV_FEATURE_RETRYING;
}

/* One that could not be read is in danger if it may be the one that failed. */
static bool is_in_danger(const struct sv_wanted_release *release, bool failure_on_record)
{
	if (release->uninstall || release->action == SV_RELEASE_CONFLICT)
		return false;
	if (release->stored)
		return release->stored->state == SV_RELEASE_FAILED ||
		       release->stored->state == SV_RELEASE_UNFINISHED;
	return release->action == SV_RELEASE_UNKNOWN && failure_on_record;
}

void sv_redeploy_guard_releases(struct sv_finding *repair, const struct sv_desired *charts,
				bool force)
{
	bool failure_on_record = has_failure_on_record(charts->summary);
	for (size_t i = 0; i < charts->release_count; i++) {
		const struct sv_wanted_release *release = charts->releases[i];
		sv_auto_free char *id = sv_format("%s/%s", release->namespace, release->name);
		if (is_in_danger(release, failure_on_record))
			sv_json_add_unique(
				sv_json_ensure_array_peek(repair->details, "mayUninstall"), id);
	}
	if (force || !sv_at(repair->details, "mayUninstall"))
		return;
	sv_auto_free char *releases = sv_json_join(sv_at(repair->details, "mayUninstall"), ", ");
	sv_repair_refuse(repair, "MayUninstall",
			 "Sveltos up to v1.13 uninstalls a failed release when it retries, this "
			 "controller is not known to be newer, and %s is not seen to be deployed; "
			 "helm rollback it first, or add --force to take that risk",
			 releases);
}
