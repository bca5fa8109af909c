/* Reads the policies, and what Karmada has made of them so far. */
#include "base/text.h"
#include "commands/diff/karmada/plane_preview.h"
#include "fleet/schema.h"
#include "karmada/binding.h"
#include "karmada/policy/interpreters.h"

struct reading {
	struct sv_plane_preview *preview;
	json_t *bound; /* the key of each binding's template, by the binding's own key */
	json_t *works; /* as in the records, but by the binding's key */
};

static const char *const POLICY_KINDS[][2] = {
	{"PropagationPolicy", "propagationpolicies"},
	{"ClusterPropagationPolicy", "clusterpropagationpolicies"},
	{"OverridePolicy", "overridepolicies"},
	{"ClusterOverridePolicy", "clusteroverridepolicies"},
};

static void take_policy(void *context, json_t *policy)
{
	struct sv_plane_preview *preview = ((struct reading *)context)->preview;
	sv_policies_add(&preview->after.policies, policy);
	sv_policies_add(&preview->before.policies, policy);
}

static void take_binding(void *context, json_t *binding)
{
	struct reading *reading = context;
	struct sv_ref template = sv_binding_template(binding);
	sv_auto_free char *own = sv_ref_key(sv_ref_of(binding));
	sv_auto_free char *key = sv_ref_key(template);
	json_object_del(sv_at(binding, "status"), "aggregatedStatus");
	json_object_set(reading->preview->records.bindings, key, binding);
	json_object_set_new(reading->preview->names, key, sv_ref_to_json(template));
	sv_json_set_text(reading->bound, own, key);
}

static void take_work(void *context, json_t *work)
{
	struct reading *reading = context;
	const char *member = sv_work_cluster_peek(work);
	const json_t *manifest = json_array_get(sv_at(work, "spec", "workload", "manifests"), 0);
	struct sv_ref binding = sv_work_binding(work);
	bool is_namespace = sv_object_is(manifest, "", "Namespace");
	if (!*member || sv_object_is_deleting(work) || (!*binding.name && !is_namespace))
		return;
	sv_auto_free char *key = sv_ref_key(is_namespace ? sv_ref_of(manifest) : binding);
	json_t *works = is_namespace ? reading->preview->records.works : reading->works;
	json_t *by_member = sv_json_ensure_object_peek(works, key);
	json_auto_t *record = sv_work_record(work);
	/* An override that renames the object leaves the earlier Work behind. */
	if (strcmp(sv_text_at(record, "createdAt"), sv_text_at(by_member, member, "createdAt")) >=
	    0)
		json_object_set(by_member, member, record);
	if (is_namespace)
		json_object_set_new(reading->preview->names, key,
				    sv_ref_to_json(sv_ref_of(manifest)));
}

static bool has_failed(const struct sv_list *list)
{
	return list->error.code && list->error.code != SV_NOT_SERVED;
}

/* A snapshot will need these to hold proposed policies against. */
static void record_schemas(const struct sv_scan *scan)
{
	for (size_t i = 0; scan->access.options.recorder && i < SV_COUNT(POLICY_KINDS); i++)
		json_decref(sv_schema_of_kind(scan->access.cache, SV_POLICY_API, POLICY_KINDS[i][0],
					      POLICY_KINDS[i][1]));
}

bool sv_plane_preview_read(struct sv_plane_preview *preview)
{
	json_auto_t *bound = json_object();
	json_auto_t *works = json_object();
	struct reading reading = {preview, bound, works};
	sv_auto_lists lists = {0};
	sv_lists_add(&lists,
		     (struct sv_list){SV_INTERPRETER_API, "ResourceInterpreterCustomization"});
	sv_lists_add(&lists, (struct sv_list){SV_INTERPRETER_API,
					      "ResourceInterpreterWebhookConfiguration"});
	size_t first_needed = lists.count;
	for (size_t i = 0; i < SV_COUNT(POLICY_KINDS); i++)
		sv_lists_add(&lists, (struct sv_list){SV_POLICY_API, POLICY_KINDS[i][0],
						      .each = take_policy});
	sv_lists_add(&lists,
		     (struct sv_list){SV_BINDING_API, "ResourceBinding", .each = take_binding});
	sv_lists_add(&lists, (struct sv_list){SV_BINDING_API, "ClusterResourceBinding",
					      .each = take_binding});
	sv_lists_add(&lists, (struct sv_list){SV_WORK_API, "Work", .each = take_work});
	for (size_t i = 0; i < lists.count; i++) {
		lists.all[i].skip_managed_fields = true;
		lists.all[i].context = &reading;
	}
	sv_cache_list(preview->scan->access.cache, lists.all, lists.count);
	record_schemas(preview->scan);

	struct sv_karmada_records *records = &preview->records;
	if (!has_failed(&lists.all[0]) && !has_failed(&lists.all[1]))
		records->interpreters = json_array();
	bool whole = true;
	for (size_t i = 0; i < lists.count; i++) {
		json_array_extend(records->interpreters, lists.all[i].items);
		if (i < first_needed || !has_failed(&lists.all[i]))
			continue;
		sv_findings_gap(preview->findings, SV_MANAGEMENT, &lists.all[i].error);
		whole = false;
	}
	sv_json_each_member(binding, by_member, works)
		if (sv_at(bound, binding))
			json_object_set(records->works, sv_text_at(bound, binding), by_member);
	const struct sv_members *members = &preview->scan->members;
	for (size_t i = 0; i < members->count; i++)
		json_object_set(records->members, members->all[i]->name, members->all[i]->object);
	return whole;
}
