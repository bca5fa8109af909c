#include "judge/reconcile/status.h"

#include "base/clock.h"
#include "base/text.h"
#include "controller/compat/repairs.h"
#include "controller/failure.h"
#include "controller/resource_summary.h"
#include "controller/status.h"
#include "doc/managed_fields.h"
#include "template/go/time.h"

/*
 * "reconcile requested", in base64. Not empty, for Sveltos adopts a release that has no hash; and
 * never a digest.
 */
#define SPOILT_HASH "cmVjb25jaWxlIHJlcXVlc3RlZA=="
/* Between the clocks of the API server and the controller. */
#define CLOCK_SKEW_SECONDS 60
/* Sveltos' own, for a jobCheck without a timeout. */
#define JOB_CHECK_TIMEOUT "5m"
/* A profile must not keep a run waiting for ever. */
#define MAX_ALLOWANCE_MS (INT64_C(3600) * 1000)

struct sv_reset_form sv_reset_form(const struct sv_install *install,
				   const struct sv_cluster *cluster)
{
	return (struct sv_reset_form){
		sv_compat_knows_needs_redeploy(install, cluster) != SV_SURELY,
		sv_compat_hears_retrigger(install, cluster) != SV_SURELY,
	};
}

/* Only in drift mode does the controller read needsRedeploy. */
bool sv_reset_spoils_values(struct sv_reset_form form, const json_t *spec)
{
	return form.lacks_needs_redeploy || sv_spec_sync_mode(spec) != SV_SYNC_DRIFT_DETECTION;
}

bool sv_release_is_marked(const json_t *entry, const json_t *spec)
{
	return sv_equal(sv_text_at(entry, "valuesHash"), SPOILT_HASH) ||
	       (sv_true_at(entry, "needsRedeploy") &&
		sv_spec_sync_mode(spec) == SV_SYNC_DRIFT_DETECTION);
}

/* The controller stores a hash as soon as it queues a deploy. */
bool sv_reset_is_untaken(const json_t *entry)
{
	return sv_one_of(sv_text_at(entry, "hash"), "", SPOILT_HASH);
}

/* Takes over `value`; NULL removes the member. Adds nothing when the member is so already. */
static void set_member(json_t *operations, const char *holder_path, const json_t *holder,
		       const char *key, json_t *value)
{
	json_auto_t *wanted = value;
	if (sv_json_equal(sv_at(holder, key), wanted))
		return;
	json_array_append_new(
		operations, json_pack("{s:s, s:o, s:O*}", "op", wanted ? "add" : "remove", "path",
				      sv_json_format("%s/%s", holder_path, key), "value", wanted));
}

static bool resets_entry(const struct sv_reset *reset, const json_t *entry)
{
	enum sv_feature feature = sv_feature_from_name(sv_text_at(entry, "featureID"));
	return feature < SV_FEATURE_COUNT && reset->features[feature];
}

static void mark_releases(json_t *operations, const struct sv_reset *reset, const json_t *summary)
{
	const json_t *entries = sv_release_entries_peek(summary);
	bool spoil =
		sv_reset_spoils_values(reset->form, sv_at(summary, "spec", "clusterProfileSpec"));
	for (size_t i = 0; i < json_array_size(entries); i++) {
		const json_t *entry = json_array_get(entries, i);
		sv_auto_free char *id = sv_release_entry_id(entry);
		if (!sv_json_has_text(reset->releases, id))
			continue;
		sv_auto_free char *path = sv_format("/status/helmReleaseSummaries/%zu", i);
		if (!reset->form.lacks_needs_redeploy)
			set_member(operations, path, entry, "needsRedeploy", json_true());
		if (spoil)
			set_member(operations, path, entry, "valuesHash", json_string(SPOILT_HASH));
	}
}

static bool removes_hash(const struct sv_reset *reset, const json_t *summary)
{
	sv_json_each(entry, sv_at(summary, "status", "featureSummaries"))
		if (resets_entry(reset, entry) && *sv_text_at(entry, "hash"))
			return true;
	return false;
}

/* An entry that appears wakes the controller too. */
static void add_missing_entries(json_t *operations, const struct sv_reset *reset,
				const json_t *summary)
{
	const json_t *status = sv_at(summary, "status");
	json_auto_t *missing = json_array();
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		if (reset->features[feature] && !sv_feature_status_peek(summary, feature))
			json_array_append_new(missing, json_pack("{s:s, s:s}", "featureID",
								 sv_feature_name_peek(feature),
								 "status", "Provisioning"));
	if (json_array_size(missing) && !status)
		set_member(operations, "", summary, "status", json_object());
	if (json_array_size(missing) && !sv_at(status, "featureSummaries"))
		set_member(operations, "/status", status, "featureSummaries", json_array());
	sv_json_each(entry, missing)
		set_member(operations, "/status/featureSummaries", NULL, "-", json_incref(entry));
}

json_t *sv_reset_operations(const struct sv_reset *reset, const json_t *summary)
{
	json_t *operations = json_array();
	/* With no hash to remove, only a new one wakes a controller that lacks the annotation. */
	bool spoil = reset->form.lacks_retrigger && !removes_hash(reset, summary);
	const json_t *entries = sv_at(summary, "status", "featureSummaries");
	for (size_t i = 0; i < json_array_size(entries); i++) {
		const json_t *entry = json_array_get(entries, i);
		if (!resets_entry(reset, entry))
			continue;
		sv_auto_free char *path = sv_format("/status/featureSummaries/%zu", i);
		set_member(operations, path, entry, "hash",
			   spoil ? json_string(SPOILT_HASH) : NULL);
		set_member(operations, path, entry, "status", json_string("Provisioning"));
	}
	if (spoil)
		add_missing_entries(operations, reset, summary);
	if (reset->features[SV_FEATURE_HELM])
		mark_releases(operations, reset, summary);
	return operations;
}

bool sv_reset_is_unsafe(const struct sv_reset *reset, const json_t *judged, const json_t *summary)
{
	const json_t *before = sv_feature_status_peek(judged, SV_FEATURE_HELM);
	const json_t *now = sv_feature_status_peek(summary, SV_FEATURE_HELM);
	return reset->risks_uninstall && !sv_one_of(sv_text_at(now, "failureMessage"), "",
						    sv_text_at(before, "failureMessage"));
}

bool sv_reset_wakes(const struct sv_reset *reset, const json_t *summary)
{
	return reset->form.lacks_retrigger || removes_hash(reset, summary);
}

json_t *sv_reset_clear_flags(const struct sv_reset *reset, const json_t *summary,
			     const json_t *report)
{
	json_t *operations = json_array();
	const json_t *status = sv_at(report, "status");
	bool all_lowered = true;
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++) {
		const char *flag = sv_resource_summary_flag_peek(feature);
		if (!sv_true_at(status, flag))
			continue;
		/* With no entry nothing was reset, so only the flag tells of the drift. */
		if (!reset->features[feature] || !sv_feature_status_peek(summary, feature)) {
			all_lowered = false;
			continue;
		}
		set_member(operations, "/status", status, flag, NULL);
		if (feature == SV_FEATURE_HELM)
			set_member(operations, "/status", status, "driftedHelmCharts", NULL);
	}
	if (all_lowered && json_array_size(operations)) {
		set_member(operations, "/status", status, "driftedResources", NULL);
		set_member(operations, "/status", status, "driftedResourcesTruncated", NULL);
	}
	return operations;
}

int64_t sv_reset_baseline(const json_t *summary, enum sv_feature feature)
{
	int64_t baseline = sv_feature_applied_at(summary, feature);
	/* The latest write, which is the request, has the server's time; ours may be far off. */
	sv_json_each(entry, sv_at(summary, "metadata", "managedFields")) {
		int64_t written = 0;
		if (sv_time_parse(sv_writer_of(entry).time, &written) &&
		    written - CLOCK_SKEW_SECONDS > baseline)
			baseline = written - CLOCK_SKEW_SECONDS;
	}
	return baseline;
}

int64_t sv_job_checks_allowance_ms(const json_t *spec, enum sv_feature feature)
{
	int64_t total = 0;
	for (const char *const *list = SV_WORDS("preDeployChecks", "validateHealths"); *list;
	     list++) {
		sv_json_each(check, sv_at(spec, *list)) {
			const json_t *job = sv_at(check, "jobCheck");
			const char *timeout = sv_or(sv_text_at(job, "timeout"), JOB_CHECK_TIMEOUT);
			int64_t nanoseconds = 0;
			if (json_is_object(job) &&
			    sv_feature_from_name(sv_text_at(check, "featureID")) == feature &&
			    sv_time_read_duration(sv_slice_of(timeout), &nanoseconds) &&
			    nanoseconds > 0)
				total += nanoseconds / (SV_TIME_SECOND / 1000);
		}
	}
	return sv_earlier(total, MAX_ALLOWANCE_MS);
}

enum sv_result sv_result_since(const json_t *summary, enum sv_feature feature, int64_t baseline,
			       const char **message)
{
	const json_t *entry = sv_feature_status_peek(summary, feature);
	const char *status = sv_text_at(entry, "status");
	*message = sv_text_at(entry, "failureMessage");
	if (sv_feature_applied_at(summary, feature) <= baseline)
		return SV_RESULT_NONE;
	if (sv_equal(status, "Provisioned"))
		return sv_reset_is_untaken(entry) ? SV_RESULT_NONE : SV_RESULT_PROVISIONED;
	if (sv_equal(status, "FailedNonRetriable"))
		return SV_RESULT_FAILED;
	/* A failure reads Provisioning again as soon as its retry is queued. */
	if (!sv_equal(status, "Failed") && !**message)
		return SV_RESULT_NONE;
	if (sv_failure_is_gate(*message))
		return SV_RESULT_GATED;
	return sv_failure_is_check(*message) || sv_failure_is_status_conflict(*message)
		       ? SV_RESULT_FAILING
		       : SV_RESULT_FAILED;
}
