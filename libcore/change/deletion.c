#include "change/deletion.h"

#include "base/text.h"
#include "judge/stale/leftover.h"

bool sv_deletion_is_open(const json_t *deletion)
{
	return !sv_at(deletion, "action");
}

void sv_deletion_settle(json_t *deletion, const char *action, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	sv_auto_free char *outcome = sv_vformat(format, arguments);
	va_end(arguments);
	sv_json_set_text(deletion, "action", action);
	sv_json_set_text(deletion, "outcome", outcome);
}

static struct sv_ref ref_of(const json_t *deletion)
{
	return sv_ref_from_json(sv_at(deletion, "object"));
}

static int rank(const json_t *deletion)
{
	struct sv_ref ref = ref_of(deletion);
	if (sv_is_namespace(ref) || sv_is_crd(ref))
		return 3;
	/* Its bundles first, as the controller does. */
	if (sv_equal(ref.kind, "ConfigurationGroup"))
		return 1;
	return *ref.namespace ? 0 : 2;
}

static int compare_ranks(const json_t *left, const json_t *right)
{
	return rank(left) - rank(right);
}

void sv_deletions_order(json_t *deletions)
{
	sv_json_sort(deletions, compare_ranks);
}

static void settle_failure(json_t *deletion, const struct sv_error *err)
{
	if (err->code == SV_NOT_FOUND || err->code == SV_NOT_SERVED)
		sv_deletion_settle(deletion, "Gone", "something else deleted it first");
	else if (err->code == SV_CONFLICT)
		sv_deletion_settle(deletion, "Changed",
				   "it changed at the last moment; run prune again");
	else
		sv_deletion_settle(deletion, err->code == SV_CANCELLED ? "Interrupted" : "Failed",
				   "%s", err->text);
}

static void compare(json_t *deletion, const json_t *live)
{
	sv_auto_free char *revision = sv_leftover_revision(live);
	if (!sv_equal(sv_text_at(live, "metadata", "uid"), sv_text_at(deletion, "uid")))
		sv_deletion_settle(deletion, "Changed", "another object has taken its name");
	else if (!sv_equal(revision, sv_text_at(deletion, "revision")))
		sv_deletion_settle(deletion, "Changed", "it was edited meanwhile; run prune again");
}

json_t *sv_deletions_recheck(struct sv_api *api, json_t *deletions)
{
	sv_auto_free struct sv_call *calls = NULL;
	size_t count = 0;
	sv_json_each(deletion, deletions) {
		if (sv_deletion_is_open(deletion))
			SV_APPEND(calls, count)->ref = ref_of(deletion);
	}
	sv_api_call(api, calls, count);
	json_t *live = json_array();
	struct sv_call *call = calls;
	sv_json_each(deletion, deletions) {
		if (!call || !sv_deletion_is_open(deletion)) {
			json_array_append_new(live, json_null());
			continue;
		}
		if (call->error.code)
			settle_failure(deletion, &call->error);
		else
			compare(deletion, call->reply);
		json_array_append(live, sv_deletion_is_open(deletion) ? call->reply : json_null());
		sv_call_clear(call++);
	}
	return live;
}

/* It was judged prunable on the understanding that these would go too. */
static const json_t *survivor_within(const json_t *deletions, const json_t *container)
{
	struct sv_ref ref = ref_of(container);
	if (!sv_is_namespace(ref) && !sv_is_crd(ref))
		return NULL;
	sv_json_each(other, deletions) {
		if (sv_may_contain(ref, ref_of(other)) &&
		    !sv_one_of(sv_text_at(other, "action"), "Deleted", "Deleting", "Gone"))
			return other;
	}
	return NULL;
}

static void settle_success(json_t *deletion, const json_t *reply)
{
	json_auto_t *finalizers = json_array();
	json_array_extend(finalizers, sv_at(reply, "metadata", "finalizers"));
	if (sv_is_namespace(ref_of(deletion)))
		json_array_extend(finalizers, sv_at(reply, "spec", "finalizers"));
	if (!sv_object_is_deleting(reply) || !json_array_size(finalizers)) {
		sv_deletion_settle(deletion, "Deleted", "%s", "");
		return;
	}
	sv_auto_free char *names = sv_json_join(finalizers, ", ");
	json_object_set(deletion, "finalizers", finalizers);
	sv_deletion_settle(deletion, "Deleting", "it stays until its finalizers are done: %s",
			   names);
}

static void send_one(struct sv_api *api, json_t *deletion, const json_t *live)
{
	json_auto_t *options =
		json_pack("{s:s, s:s, s:s, s:{s:s, s:s}}", "apiVersion", "v1", "kind",
			  "DeleteOptions", "propagationPolicy", "Background", "preconditions",
			  "uid", sv_text_at(live, "metadata", "uid"), "resourceVersion",
			  sv_text_at(live, "metadata", "resourceVersion"));
	sv_auto(sv_call_clear) struct sv_call call = {SV_DELETE, ref_of(deletion), .body = options};
	if (sv_api_call(api, &call, 1)) {
		settle_success(deletion, call.reply);
		return;
	}
	enum sv_code code = call.error.code;
	if (code == SV_UNREACHABLE || code == SV_CANCELLED || code == SV_SERVER_ERROR)
		sv_error_wrap(&call.error, "it may or may not have been deleted");
	settle_failure(deletion, &call.error);
}

void sv_deletions_send(struct sv_api *api, json_t *deletions, const json_t *live,
		       const atomic_bool *cancelled)
{
	for (size_t i = 0; i < json_array_size(deletions); i++) {
		json_t *deletion = json_array_get(deletions, i);
		if (!sv_deletion_is_open(deletion))
			continue;
		const json_t *survivor = survivor_within(deletions, deletion);
		if (*cancelled) {
			sv_deletion_settle(deletion, "Interrupted", "not deleted; run prune again");
		} else if (survivor) {
			sv_auto_free char *name = sv_ref_describe(ref_of(survivor));
			sv_deletion_settle(deletion, "Changed", "it still holds %s", name);
		} else {
			send_one(api, deletion, json_array_get(live, i));
		}
	}
}
