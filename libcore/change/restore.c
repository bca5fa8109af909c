#include "change/restore.h"

#include "base/text.h"
#include "change/attempts.h"
#include "controller/stamps.h"
#include "judge/stale/leftover.h"

struct restoring {
	struct sv_api *api;
	const struct sv_restoration *restoration;
};

/* Gives the object as written, or NULL. */
static json_t *send_object(const struct restoring *restoring, enum sv_verb verb, const json_t *body,
			   const char *manager, struct sv_error *err)
{
	const struct sv_restoration *restoration = restoring->restoration;
	struct sv_ref ref = sv_ref_of(verb == SV_MERGE_PATCH ? restoration->wanted : body);
	return sv_change_send(restoring->api,
			      (struct sv_call){verb, ref, .body = body, .field_manager = manager,
					       .confidential = restoration->confidential},
			      err);
}

static json_t *create(const struct restoring *restoring, const json_t *body, struct sv_error *err)
{
	const struct sv_restoration *restoration = restoring->restoration;
	enum sv_verb verb = restoration->replaced || restoration->patched ? SV_CREATE : SV_APPLY;
	json_t *written = send_object(restoring, verb, body, restoration->manager, err);
	if (written || err->code != SV_NOT_FOUND || !restoration->makes_namespace ||
	    !*sv_object_namespace(body))
		return written;
	json_auto_t *namespace =
		json_pack("{s:s, s:s, s:{s:s}}", "apiVersion", "v1", "kind", "Namespace",
			  "metadata", "name", sv_object_namespace(body));
	json_auto_t *made = send_object(restoring, SV_CREATE, namespace, NULL, err);
	return made ? send_object(restoring, verb, body, restoration->manager, err) : NULL;
}

/* An apply removes only what its own manager wrote. `live` brings its version as a condition. */
static bool remove_added(const struct restoring *restoring, const json_t *live, bool *removed,
			 struct sv_error *err)
{
	json_auto_t *trimmed = sv_restoration_trim(restoring->restoration, live, false);
	*removed = trimmed != NULL;
	json_auto_t *written =
		trimmed ? send_object(restoring, SV_REPLACE, trimmed, NULL, err) : NULL;
	if (!trimmed || written)
		return true;
	if (err->code != SV_REJECTED)
		return false;
	json_auto_t *mended = sv_restoration_trim(restoring->restoration, live, true);
	written = send_object(restoring, SV_REPLACE, mended, NULL, err);
	return written;
}

/* After a write that went through, starting over would take that write for someone else's. */
static void fail_halfway(struct sv_error *err, const char *done)
{
	sv_error_set(err, err->code == SV_CONFLICT ? SV_REJECTED : err->code, "%s: %s", done,
		     err->text);
}

static json_t *update(const struct restoring *restoring, json_t *body, const json_t *live,
		      struct sv_error *err)
{
	const struct sv_restoration *restoration = restoring->restoration;
	if (restoration->patched) {
		json_auto_t *patch = sv_restoration_patch(restoration, live);
		return send_object(restoring, SV_MERGE_PATCH, patch, restoration->manager, err);
	}
	bool removed = false;
	if (!restoration->replaced && !remove_added(restoring, live, &removed, err))
		return NULL;
	/* Controllers react to the removal at once, so no version would hold after it. */
	sv_json_copy_member(sv_at(body, "metadata"), sv_at(live, "metadata"),
			    removed ? "uid" : "resourceVersion");
	json_t *written = send_object(restoring, restoration->replaced ? SV_REPLACE : SV_APPLY,
				      body, restoration->manager, err);
	if (!written && removed)
		fail_halfway(err, "only its added fields were removed");
	return written;
}

/*
 * As Sveltos does, it applies a chart's object once more, under another manager, to add the extras.
 * An apply also follows a patch whose values the server or a webhook altered: only an Apply entry
 * shows that such a difference is nobody's edit.
 */
static bool write_back(const struct restoring *restoring, const json_t *live, struct sv_error *err)
{
	const struct sv_restoration *restoration = restoring->restoration;
	json_auto_t *body = sv_restoration_body(restoration, live);
	json_auto_t *plain = sv_restoration_undecorate(restoration, body);
	bool decorated = !sv_json_equal(plain, body);
	json_auto_t *written =
		live ? update(restoring, plain, live, err) : create(restoring, plain, err);
	if (!written || !(decorated || (restoration->patched &&
					sv_restoration_falls_short(restoration, written))))
		return written;
	sv_json_copy_member(sv_at(body, "metadata"), sv_at(written, "metadata"), "uid");
	json_auto_t *applied =
		send_object(restoring, SV_APPLY, body,
			    decorated ? SV_MANAGER_APPLY : restoration->manager, err);
	if (!applied)
		fail_halfway(err, "it was put back only in part");
	return applied;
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
		return write_back(restoring, NULL, err);
	sv_auto_free char *revision = live ? sv_leftover_revision(live) : NULL;
	if (!sv_equal(revision, judged) || sv_object_is_deleting(live))
		return sv_fail(err, SV_EXPIRED, "it was changed meanwhile");
	return write_back(restoring, live, err);
}

bool sv_restore(struct sv_api *api, const struct sv_restoration *restoration, struct sv_error *err)
{
	struct restoring restoring = {api, restoration};
	return sv_retry_conflicts(attempt, &restoring, err);
}
