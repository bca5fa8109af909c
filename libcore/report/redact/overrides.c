#include "report/redact/overrides.h"

#include "base/text.h"
#include "doc/json_text.h"
#include "doc/masking/secrets.h"
#include "doc/pointer.h"
#include "karmada/policy/policies.h"
#include "kube/transport/snapshot_format.h"

static bool is_in_data(const char *path)
{
	return sv_pointer_within(path, "/data") || sv_pointer_within(path, "/stringData");
}

static void mask_value(json_t *operation, json_t *overrider)
{
	if (!sv_at(operation, "value"))
		return;
	json_object_set_new(operation, "value", json_string(SV_MASK));
	json_object_set_new(overrider, SV_SNAPSHOT_MASKED, json_true());
}

static void mask_rule(json_t *rule)
{
	sv_json_each(overrider, sv_at(rule, "overriders", "plaintext"))
		if (is_in_data(sv_text_at(overrider, "path")))
			mask_value(overrider, overrider);
	sv_json_each(overrider, sv_at(rule, "overriders", "fieldOverrider")) {
		if (!is_in_data(sv_text_at(overrider, "fieldPath")))
			continue;
		sv_json_each(operation, sv_at(overrider, "json"))
			mask_value(operation, overrider);
		sv_json_each(operation, sv_at(overrider, "yaml"))
			mask_value(operation, overrider);
	}
}

static void mask_record(json_t *annotation)
{
	sv_auto_error ignored = {0};
	json_auto_t *rules = sv_json_parse(sv_json_text_peek(annotation),
					   json_string_length(annotation), &ignored);
	sv_json_each(rule, rules)
		mask_rule(rule);
	sv_auto_free char *text = rules ? sv_json_dump(rules, SV_JSON_IN_ORDER) : NULL;
	json_string_set(annotation, sv_or(text, SV_MASK));
}

void sv_redact_overrides(json_t *object)
{
	json_t *annotations = sv_at(object, "metadata", "annotations");
	if (sv_policy_may_override_secrets(object)) {
		json_object_del(annotations, SV_LAST_APPLIED);
		mask_rule(sv_at(object, "spec"));
		sv_json_each(rule, sv_at(object, "spec", "overrideRules"))
			mask_rule(rule);
	}
	/* Of a Work that was listed by its metadata alone, the manifest may be a Secret. */
	const json_t *manifest = json_array_get(sv_at(object, "spec", "workload", "manifests"), 0);
	if (!manifest || sv_object_is_secret(manifest)) {
		mask_record(sv_at(annotations, "policy.karmada.io/applied-overrides"));
		mask_record(sv_at(annotations, "policy.karmada.io/applied-cluster-overrides"));
	}
}
