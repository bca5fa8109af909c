#include "change/restore.h"

#include "base/text.h"
#include "change/attempts.h"
#include "judge/stale/leftover.h"

struct restoring {
	struct sv_api *api;
	const struct sv_restoration *restoration;
};

static bool send_object(const struct restoring *restoring, enum sv_verb verb, const json_t *body,
			const char *manager, struct sv_error *err)
{
	json_auto_t *reply = sv_change_send(
		restoring->api,
		(struct sv_call){verb, sv_ref_of(body), .body = body, .field_manager = manager,
				 .confidential = restoring->restoration->confidential},
		err);
	return reply;
}

static bool create(const struct restoring *restoring, struct sv_error *err)
{
	const struct sv_restoration *restoration = restoring->restoration;
	json_auto_t *body = sv_restoration_body(restoration, NULL);
	enum sv_verb verb = restoration->replaced ? SV_CREATE : SV_APPLY;
	if (send_object(restoring, verb, body, restoration->manager, err))
		return true;
	if (err->code != SV_NOT_FOUND || !restoration->makes_namespace ||
	    !*sv_object_namespace(body))
		return false;
	json_auto_t *namespace =
		json_pack("{s:s, s:s, s:{s:s}}", "apiVersion", "v1", "kind", "Namespace",
			  "metadata", "name", sv_object_namespace(body));
	return send_object(restoring, SV_CREATE, namespace, NULL, err) &&
	       send_object(restoring, verb, body, restoration->manager, err);
}

/* An apply removes only what its own manager wrote. `live` brings its version as a condition. */
static bool remove_added(const struct restoring *restoring, const json_t *live, bool *removed,
			 struct sv_error *err)
{
	json_auto_t *trimmed = sv_restoration_trim(restoring->restoration, live, false);
	*removed = trimmed != NULL;
	if (!trimmed || send_object(restoring, SV_REPLACE, trimmed, NULL, err))
		return true;
	if (err->code != SV_REJECTED)
		return false;
	json_auto_t *mended = sv_restoration_trim(restoring->restoration, live, true);
	return send_object(restoring, SV_REPLACE, mended, NULL, err);
}

static bool update(const struct restoring *restoring, const json_t *live, struct sv_error *err)
{
	const struct sv_restoration *restoration = restoring->restoration;
	bool removed = false;
	if (!restoration->replaced && !remove_added(restoring, live, &removed, err))
		return false;
	json_auto_t *body = sv_restoration_body(restoration, live);
	/* Controllers react to the removal at once, so no version would hold after it. */
	const char *condition = removed ? "uid" : "resourceVersion";
	sv_json_set_text(sv_at(body, "metadata"), condition,
			 sv_text_at(live, "metadata", condition));
	if (send_object(restoring, restoration->replaced ? SV_REPLACE : SV_APPLY, body,
			restoration->manager, err))
		return true;
	if (removed)
		sv_error_set(err, err->code == SV_CONFLICT ? SV_REJECTED : err->code,
			     "only its added fields were removed: %s", err->text);
	return false;
}

static bool attempt(void *context, struct sv_error *err)
{
	const struct restoring *restoring = context;
	const char *judged = restoring->restoration->revision;
	json_auto_t *live =
		sv_api_get(restoring->api, sv_ref_of(restoring->restoration->wanted), err);
	if (!live && err->code != SV_NOT_FOUND)
		return false;
	if (!live && !judged)
		return create(restoring, err);
	sv_auto_free char *revision = live ? sv_leftover_revision(live) : NULL;
	if (!sv_equal(revision, judged) || sv_object_is_deleting(live))
		return sv_fail(err, SV_EXPIRED, "it was changed meanwhile");
	return update(restoring, live, err);
}

bool sv_restore(struct sv_api *api, const struct sv_restoration *restoration, struct sv_error *err)
{
	struct restoring restoring = {api, restoration};
	return sv_retry_conflicts(attempt, &restoring, err);
}
