#include "karmada/member/copies.h"

#include "base/clock.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/managed_fields.h"
#include "doc/masking/quoted.h"
#include "karmada/binding.h"
#include "karmada/member/stamps.h"

/* Multi-cluster services pass data in Works that are never applied. */
static bool only_carries_data(const json_t *work)
{
	return !*sv_work_binding(work).name &&
	       (sv_true_at(work, "spec", "suspendDispatching") ||
		sv_equal(sv_object_label(work, "propagation.karmada.io/instruction"),
			 "suppressed"));
}

static const char *keep_text(json_t *names, const char *text)
{
	json_t *kept = sv_json_string(text);
	json_array_append_new(names, kept);
	return json_string_value(kept);
}

static struct sv_ref keep_ref(json_t *names, struct sv_ref ref)
{
	return (struct sv_ref){keep_text(names, ref.api_version), keep_text(names, ref.kind),
			       keep_text(names, ref.namespace), keep_text(names, ref.name)};
}

static const char *keep_refusal(json_t *names, const json_t *applied, const json_t *manifest)
{
	if (!sv_equal(sv_text_at(applied, "status"), "False"))
		return NULL;
	const char *message = sv_text_at(applied, "message");
	sv_auto_free char *masked =
		sv_object_is_secret(manifest) ? sv_mask_message_about(manifest, message) : NULL;
	return keep_text(names, sv_or(masked, message));
}

static struct sv_wanted_copy *copy_new(const json_t *work, const json_t *manifest)
{
	const json_t *applied = sv_object_condition_peek(work, "Applied");
	sv_auto_free char *text = sv_json_dump(manifest, SV_JSON_PLAIN);
	json_t *names = json_array();
	struct sv_wanted_copy *copy = sv_alloc(1, sizeof(*copy));
	*copy = (struct sv_wanted_copy){
		.ref = keep_ref(names, sv_ref_of(manifest)),
		.work = keep_ref(names, sv_ref_of(work)),
		.binding = keep_ref(names, sv_work_binding(work)),
		.work_id = keep_text(names, sv_object_label(work, SV_WORK_ID_LABEL)),
		.refusal = keep_refusal(names, applied, manifest),
		.edited_at = sv_object_writes(work).spec,
		.switched_at = sv_time_of(sv_text_at(sv_object_condition_peek(work, "Dispatching"),
						     "lastTransitionTime")),
		.suspended = sv_true_at(work, "spec", "suspendDispatching"),
		/* Karmada collects a status only from a copy that it has written. */
		.was_applied = sv_equal(sv_text_at(applied, "status"), "True") ||
			       json_array_size(sv_at(work, "status", "manifestStatuses")),
		.overridden =
			sv_object_has_annotation(work, "policy.karmada.io/applied-overrides") ||
			sv_object_has_annotation(work,
						 "policy.karmada.io/applied-cluster-overrides"),
		.withdrawn = sv_object_is_deleting(work),
		.manifest = json_string_nocheck(text),
		.names = names,
	};
	return copy;
}

static void take_work(void *context, json_t *work)
{
	struct sv_copies *copies = context;
	if (only_carries_data(work))
		return;
	sv_json_each(manifest, sv_at(work, "spec", "workload", "manifests")) {
		sv_auto_free char *key = sv_ref_key(sv_ref_of(manifest));
		sv_secrets_add_object(copies->secrets, manifest);
		sv_map_put(&copies->by_key, key, copy_new(work, manifest));
	}
}

bool sv_copies_load(struct sv_copies *copies, struct sv_management_cache *cache, const char *member,
		    struct sv_error *err)
{
	sv_auto_free char *namespace = sv_work_namespace(member);
	sv_auto(sv_list_clear) struct sv_list works = {
		SV_WORK_API,       "Work",           namespace, .outline_managed_fields = true,
		.each = take_work, .context = copies};
	return sv_cache_list(cache, &works, 1) || sv_fail_from(err, &works.error);
}

static void copy_free(void *value)
{
	struct sv_wanted_copy *copy = value;
	json_decref(copy->manifest);
	json_decref(copy->names);
	free(copy);
}

void sv_copies_clear(struct sv_copies *copies)
{
	sv_map_clear(&copies->by_key, copy_free);
	sv_secrets_free(copies->secrets);
}

const struct sv_wanted_copy *sv_copies_find_peek(const struct sv_copies *copies, struct sv_ref ref)
{
	sv_auto_free char *key = sv_ref_key(ref);
	return sv_map_get_peek(&copies->by_key, key);
}

json_t *sv_wanted_copy_manifest(const struct sv_wanted_copy *copy)
{
	sv_auto_error ignored = {0}; /* we wrote it */
	return sv_json_parse_own(json_string_value(copy->manifest),
				 json_string_length(copy->manifest), &ignored);
}
