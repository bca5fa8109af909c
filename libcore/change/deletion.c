#include "change/deletion.h"

#include "base/text.h"
#include "judge/stale/leftover.h"

/* Contents go before what holds or defines them; restoring goes the other way. */
static int rank(const struct sv_finding *deletion)
{
	struct sv_ref ref = deletion->place.object;
	if (sv_is_container(ref))
		return 3;
	/* After its ConfigurationBundles, as the controller does it. */
	if (sv_equal(ref.kind, "ConfigurationGroup"))
		return 1;
	return *ref.namespace ? 0 : 2;
}

/* The findings are in one array, so their addresses keep the sort stable. */
static int compare_ranks(const void *left, const void *right)
{
	const struct sv_finding *a = *(struct sv_finding *const *)left,
				*b = *(struct sv_finding *const *)right;
	return rank(a) != rank(b) ? rank(a) - rank(b) : (a > b) - (a < b);
}

static void settle_failure(struct sv_finding *deletion, const struct sv_error *err)
{
	if (sv_error_is_absence(err))
		sv_finding_settle(deletion, SV_GONE, "something else deleted it first");
	else if (err->code == SV_CONFLICT)
		sv_finding_settle(deletion, SV_CHANGED_MEANWHILE,
				  "it changed at the last moment; run prune again");
	else
		sv_finding_settle(deletion,
				  err->code == SV_CANCELLED ? SV_INTERRUPTED : SV_CHANGE_FAILED,
				  "%s", err->text);
}

static void compare(struct sv_finding *deletion, const json_t *live)
{
	sv_auto_free char *revision = sv_leftover_revision(live);
	if (!sv_equal(sv_text_at(live, "metadata", "uid"), sv_text_at(deletion->details, "uid")))
		sv_finding_settle(deletion, SV_CHANGED_MEANWHILE,
				  "another object has taken its name");
	else if (!sv_equal(revision, sv_text_at(deletion->details, "revision")))
		sv_finding_settle(deletion, SV_CHANGED_MEANWHILE,
				  "it was edited meanwhile; run prune again");
}

void sv_deletions_recheck(struct sv_api *api, struct sv_deletions *deletions)
{
	qsort(deletions->all, deletions->count, sizeof(void *), compare_ranks);
	sv_auto_free struct sv_call *calls = sv_alloc(deletions->count, sizeof(*calls));
	size_t count = 0;
	for (size_t i = 0; i < deletions->count; i++)
		if (!deletions->all[i]->verdict)
			calls[count++].ref = deletions->all[i]->place.object;
	sv_api_call(api, calls, count);

	deletions->live = json_array();
	struct sv_call *call = calls;
	for (size_t i = 0; i < deletions->count; i++) {
		struct sv_finding *deletion = deletions->all[i];
		if (deletion->verdict) {
			json_array_append_new(deletions->live, json_null());
			continue;
		}
		if (call->error.code)
			settle_failure(deletion, &call->error);
		else
			compare(deletion, call->reply);
		json_array_append(deletions->live, deletion->verdict ? json_null() : call->reply);
		sv_call_clear(call++);
	}
}

/* A Namespace or CRD was judged prunable on the understanding that what it holds would go too. */
static const struct sv_finding *survivor_within(const struct sv_deletions *deletions,
						struct sv_ref container)
{
	for (size_t i = 0; sv_is_container(container) && i < deletions->count; i++) {
		const struct sv_finding *other = deletions->all[i];
		if (sv_may_contain(container, other->place.object) &&
		    other->verdict != SV_DELETED && other->verdict != SV_DELETION_BEGUN &&
		    other->verdict != SV_GONE)
			return other;
	}
	return NULL;
}

static void settle_success(struct sv_finding *deletion, const json_t *reply)
{
	json_auto_t *finalizers = json_array();
	json_array_extend(finalizers, sv_at(reply, "metadata", "finalizers"));
	if (sv_is_namespace(deletion->place.object))
		json_array_extend(finalizers, sv_at(reply, "spec", "finalizers"));
	if (!sv_object_is_deleting(reply) || !json_array_size(finalizers)) {
		sv_finding_settle(deletion, SV_DELETED, "%s", "");
		return;
	}
	sv_auto_free char *names = sv_json_join(finalizers, ", ");
	json_object_set(deletion->details, "finalizers", finalizers);
	sv_finding_settle(deletion, SV_DELETION_BEGUN, "it stays until its finalizers are done: %s",
			  names);
}

static void send_one(struct sv_api *api, struct sv_finding *deletion, const json_t *live)
{
	json_auto_t *options =
		json_pack("{s:s, s:s, s:s, s:{s:s, s:s}}", "apiVersion", "v1", "kind",
			  "DeleteOptions", "propagationPolicy", "Background", "preconditions",
			  "uid", sv_text_at(live, "metadata", "uid"), "resourceVersion",
			  sv_text_at(live, "metadata", "resourceVersion"));
	sv_auto(sv_call_clear) struct sv_call call = {SV_DELETE, deletion->place.object,
						      .body = options};
	if (sv_api_call(api, &call, 1)) {
		settle_success(deletion, call.reply);
		return;
	}
	enum sv_code code = call.error.code;
	if (code == SV_UNREACHABLE || code == SV_CANCELLED || code == SV_SERVER_ERROR)
		sv_error_wrap(&call.error, "it may or may not have been deleted");
	settle_failure(deletion, &call.error);
}

void sv_deletions_send(struct sv_api *api, const struct sv_deletions *deletions,
		       const atomic_bool *cancelled)
{
	for (size_t i = 0; i < deletions->count; i++) {
		struct sv_finding *deletion = deletions->all[i];
		if (deletion->verdict)
			continue;
		const struct sv_finding *survivor =
			survivor_within(deletions, deletion->place.object);
		if (*cancelled) {
			sv_finding_settle(deletion, SV_INTERRUPTED, "not deleted; run prune again");
		} else if (survivor) {
			sv_auto_free char *name = sv_ref_describe(survivor->place.object);
			sv_finding_settle(deletion, SV_CHANGED_MEANWHILE, "it still holds %s",
					  name);
		} else {
			send_one(api, deletion, json_array_get(deletions->live, i));
		}
	}
}

void sv_deletions_clear(struct sv_deletions *deletions)
{
	free(deletions->all);
	json_decref(deletions->live);
}
