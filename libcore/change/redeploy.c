#include "change/redeploy.h"

#include "base/clock.h"
#include "base/text.h"
#include "change/attempts.h"
#include "judge/reconcile/redeploy.h"
#include "judge/reconcile/repair.h"

#define SECOND_MS 1000

struct request {
	struct sv_api *api;
	const struct sv_summary *summary;
	struct sv_reset *reset;
	const json_t *report;
	json_t **written;
};

static const char *version_peek(const json_t *object)
{
	return sv_text_at(object, "metadata", "resourceVersion");
}

/* A merge patch would replace whole arrays, and with them what we do not know of. */
static json_t *patch_status(struct sv_api *api, json_t *object, json_t *operations,
			    struct sv_error *err)
{
	if (!json_array_size(operations))
		return json_incref(object);
	json_array_insert_new(operations, 0,
			      json_pack("{s:s, s:s, s:s}", "op", "test", "path",
					"/metadata/resourceVersion", "value",
					version_peek(object)));
	struct sv_ref ref = sv_ref_of(object);
	json_t *reply = sv_change_send(
		api, (struct sv_call){SV_JSON_PATCH, ref, "status", operations}, err);
	if (reply || err->code != SV_REJECTED)
		return reply;
	/* A failed test is a 422 like any other. */
	sv_auto_error ignored = {0};
	json_auto_t *now = sv_api_get(api, ref, &ignored);
	if (now && !sv_equal(version_peek(now), version_peek(object)))
		err->code = SV_CONFLICT;
	return NULL;
}

static bool retrigger(struct sv_api *api, const json_t *summary, struct sv_error *err)
{
	/* Any new value will do, and each write gives a new version. */
	json_auto_t *patch = json_pack("{s:{s:{s:s}}}", "metadata", "annotations",
				       SV_KEY("retrigger"), version_peek(summary));
	json_auto_t *reply = sv_change_send(
		api, (struct sv_call){SV_MERGE_PATCH, sv_ref_of(summary), .body = patch}, err);
	return reply || sv_fail_within(err, "cannot wake the controller");
}

/* lastAppliedTime counts seconds, so a result within the same one would not look newer. */
static void outlast_second(const struct sv_reset *reset, const json_t *summary)
{
	bool recent = false;
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		recent |=
			reset->features[feature] && sv_reset_baseline(summary, feature) == sv_now();
	if (recent)
		sv_sleep_ms(SECOND_MS, NULL);
}

static bool reset_summary(const struct request *request, const json_t *report, struct sv_error *err)
{
	json_auto_t *summary = sv_api_get(request->api, sv_summary_ref(request->summary), err);
	if (!summary)
		return false;
	const char *change = sv_summary_change_peek(request->summary, summary);
	if (change)
		return sv_fail(err, SV_EXPIRED, "%s", change);
	json_auto_t *judged = sv_summary_object(request->summary);
	if (sv_reset_is_unsafe(request->reset, judged, summary))
		return sv_fail(err, SV_EXPIRED, "a Helm deploy of its profile failed meanwhile");
	if (sv_true_at(report, "status", sv_resource_summary_flag_peek(SV_FEATURE_HELM)))
		sv_releases_add_reported(request->reset->releases, summary,
					 sv_at(report, "status", "driftedHelmCharts"));
	outlast_second(request->reset, summary);
	json_auto_t *operations = sv_reset_operations(request->reset, summary);
	json_t *written = patch_status(request->api, summary, operations, err);
	if (!written)
		return false;
	json_decref(*request->written);
	*request->written = written;
	return sv_reset_wakes(request->reset, summary) || retrigger(request->api, written, err);
}

/*
 * The report is read before the reset, and lowered only if it is still that one: whatever the
 * agent flags in between makes both writes start over.
 */
static bool attempt(void *context, struct sv_error *err)
{
	const struct request *request = context;
	json_auto_t *report =
		request->report ? sv_api_get(request->api, sv_ref_from_json(request->report), err)
				: NULL;
	if (request->report && !report && err->code != SV_NOT_FOUND)
		return false;
	sv_error_clear(err);
	if (!reset_summary(request, report, err))
		return false;
	if (!report)
		return true;
	json_auto_t *operations = sv_reset_clear_flags(request->reset, *request->written, report);
	json_auto_t *lowered = patch_status(request->api, report, operations, err);
	return lowered || err->code == SV_NOT_FOUND ||
	       sv_fail_within(err, "its drift report is not cleared");
}

bool sv_redeploy_request(struct sv_api *management, const struct sv_summary *summary,
			 struct sv_reset *reset, const json_t *report, json_t **written,
			 struct sv_error *err)
{
	struct request request = {management, summary, reset, report, written};
	return sv_retry_conflicts(attempt, &request, err);
}
