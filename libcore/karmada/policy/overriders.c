#include "karmada/policy/overriders.h"

#include "base/text.h"
#include "doc/json_text.h"
#include "doc/pointer.h"
#include "doc/yaml.h"
#include "karmada/policy/affinity.h"
#include "karmada/policy/image.h"
#include "karmada/policy/spelling.h"
#include "kube/transport/snapshot_format.h"
#include "patch/json_patch.h"

struct target {
	json_t *manifest;
	size_t budget;
};

/* Overriders go by the kind's name alone, and know neither CronJobs nor init containers. */
static json_t *containers_peek(const json_t *manifest)
{
	const char *kind = sv_object_kind(manifest);
	if (sv_equal(kind, "Pod"))
		return sv_at(manifest, "spec", "containers");
	if (sv_one_of(kind, "Deployment", "ReplicaSet", "DaemonSet", "StatefulSet", "Job"))
		return sv_at(manifest, "spec", "template", "spec", "containers");
	return NULL;
}

static bool override_image_at(json_t *text, const json_t *overrider, struct sv_error *err)
{
	sv_auto_free char *image = sv_image_override(sv_json_text_peek(text), overrider, err);
	return image && json_string_set(text, image) == 0;
}

static json_t *text_peek(const json_t *manifest, const char *path, struct sv_error *err)
{
	json_t *text = sv_pointer_peek(manifest, path);
	if (json_is_string(text))
		return text;
	sv_error_set(err, SV_INVALID, "there is no text at %s", path);
	return NULL;
}

static bool override_image(struct target *target, const json_t *overrider, struct sv_error *err)
{
	if (sv_at(overrider, "predicate")) {
		json_t *text = text_peek(target->manifest,
					 sv_text_at(overrider, "predicate", "path"), err);
		return text && override_image_at(text, overrider, err);
	}
	sv_json_each(container, containers_peek(target->manifest))
		if (!override_image_at(sv_at(container, "image"), overrider, err))
			return false;
	return true;
}

static bool override_words(struct target *target, const char *field, const json_t *overrider,
			   struct sv_error *err)
{
	json_t *container = sv_json_find_peek(containers_peek(target->manifest), "name",
					      sv_text_at(overrider, "containerName"));
	if (!container)
		return true;
	const json_t *given = sv_at(overrider, "value");
	bool adds = sv_equal(sv_text_at(overrider, "operator"), "add");
	if (adds && given && !sv_patch_afford(given, 0, &target->budget, err))
		return false;
	json_t *words = json_array();
	sv_json_each(word, sv_at(container, field))
		if (adds || !sv_json_has(given, word))
			json_array_append(words, word);
	sv_json_each(word, adds ? given : NULL)
		json_array_append_new(words, json_deep_copy(word));
	json_object_set_new(container, field, words);
	return true;
}

static bool override_command(struct target *target, const json_t *overrider, struct sv_error *err)
{
	return override_words(target, "command", overrider, err);
}

static bool override_args(struct target *target, const json_t *overrider, struct sv_error *err)
{
	return override_words(target, "args", overrider, err);
}

static bool override_map(struct target *target, const char *field, const json_t *overrider)
{
	const char *action = sv_text_at(overrider, "operator");
	json_t *metadata = sv_at(target->manifest, "metadata");
	sv_json_each_member(key, value, sv_at(overrider, "value")) {
		if (sv_equal(action, "remove"))
			json_object_del(sv_at(metadata, field), key);
		else if (metadata && (sv_equal(action, "add") || sv_at(metadata, field, key)))
			json_object_set_new(sv_json_ensure_object_peek(metadata, field), key,
					    json_deep_copy(value));
	}
	return true;
}

static bool override_labels(struct target *target, const json_t *overrider, struct sv_error *err)
{
	(void)err;
	return override_map(target, "labels", overrider);
}

static bool override_annotations(struct target *target, const json_t *overrider,
				 struct sv_error *err)
{
	(void)err;
	return override_map(target, "annotations", overrider);
}

/* Unlike Kustomize, Karmada does not replace a member that is absent. */
static bool patch(json_t *document, const char *path, const json_t *overrider, size_t *budget,
		  struct sv_error *err)
{
	const char *action = sv_text_at(overrider, "operator");
	json_auto_t *steps = sv_pointer_split(path);
	const char *key = NULL;
	const json_t *parent = sv_pointer_parent_peek(document, steps, &key);
	if (sv_equal(action, "replace") && json_is_object(parent) && !json_object_get(parent, key))
		return sv_fail(err, SV_INVALID, "replace %s: there is nothing to replace; use add",
			       path);
	json_auto_t *operation = json_object();
	sv_json_set_text(operation, "op", action);
	sv_json_set_text(operation, "path", path);
	sv_json_copy_member(operation, overrider, "value");
	return sv_json_patch_apply(document, operation, budget, err);
}

static json_t *parse_json(const json_t *text, json_t *spellings, struct sv_error *err)
{
	json_auto_t *valid = sv_json_parse(json_string_value(text), json_string_length(text), err);
	sv_auto_free char *plain =
		valid ? sv_spellings_set_aside(json_string_value(text), spellings) : NULL;
	return plain ? sv_json_parse(plain, strlen(plain), err) : NULL;
}

static char *write_json(const json_t *document, json_t *spellings)
{
	sv_auto_free char *plain = sv_json_dump(document, SV_JSON_IN_ORDER);
	return sv_spellings_restore(plain, spellings);
}

static bool override_field(struct target *target, const json_t *overrider, struct sv_error *err)
{
	const char *path = sv_text_at(overrider, "fieldPath");
	json_t *text = text_peek(target->manifest, path, err);
	if (!text)
		return false;
	bool is_yaml = json_array_size(sv_at(overrider, "yaml")) > 0;
	json_auto_t *spellings = json_array();
	json_auto_t *document =
		is_yaml ? sv_yaml_parse(json_string_value(text), json_string_length(text),
					SV_YAML_INTEGERS, err)
			: parse_json(text, spellings, err);
	if (!document)
		return sv_fail(err, SV_INVALID, "the text at %s is not %s", path,
			       is_yaml ? "YAML" : "JSON");
	sv_json_each(operation, sv_at(overrider, is_yaml ? "yaml" : "json"))
		if (!patch(document, sv_text_at(operation, "subPath"), operation, &target->budget,
			   err))
			return sv_fail_within(err, "within %s", path);
	sv_auto_free char *written =
		is_yaml ? sv_yaml_dump(document, SV_YAML_GO) : write_json(document, spellings);
	return json_string_set(text, written) == 0;
}

static bool override_plaintext(struct target *target, const json_t *overrider, struct sv_error *err)
{
	return patch(target->manifest, sv_text_at(overrider, "path"), overrider, &target->budget,
		     err);
}

/* In the order in which Karmada applies them. */
static const struct {
	const char *name;
	bool (*apply)(struct target *target, const json_t *overrider, struct sv_error *err);
} OVERRIDERS[] = {
	{"imageOverrider", override_image},
	{"commandOverrider", override_command},
	{"argsOverrider", override_args},
	{"labelsOverrider", override_labels},
	{"annotationsOverrider", override_annotations},
	{"fieldOverrider", override_field},
	{"plaintext", override_plaintext},
};

static bool apply_rule(struct target *target, const json_t *rule, struct sv_error *err)
{
	for (size_t i = 0; i < SV_COUNT(OVERRIDERS); i++)
		sv_json_each(overrider, sv_at(rule, "overriders", OVERRIDERS[i].name)) {
			if (sv_at(overrider, SV_SNAPSHOT_MASKED))
				return sv_fail(err, SV_NOT_IN_SNAPSHOT,
					       "the snapshot masks its values, which may go into "
					       "Secrets; take it with --show-secrets");
			if (!OVERRIDERS[i].apply(target, overrider, err))
				return sv_fail_within(err, "%s", OVERRIDERS[i].name);
		}
	return true;
}

static bool apply_policy(struct target *target, const json_t *policy, const json_t *cluster,
			 json_t *applied, struct sv_error *err)
{
	sv_auto_free char *id = sv_policy_id(sv_ref_of(policy));
	const json_t *rules = sv_at(policy, "spec", "overrideRules");
	size_t count = json_array_size(rules);
	/* Without rules, the spec itself is one, in the deprecated form. */
	for (size_t i = 0; i < count || !i; i++) {
		const json_t *rule = count ? json_array_get(rules, i) : sv_at(policy, "spec");
		if (!sv_affinity_admits(sv_at(rule, "targetCluster"), cluster))
			continue;
		if (applied)
			sv_json_add_unique(applied, id);
		if (!apply_rule(target, rule, err))
			return sv_fail_within(err, "%s", id);
	}
	return true;
}

bool sv_overrides_apply(json_t *manifest, const struct sv_policies *policies, const json_t *cluster,
			json_t *applied, struct sv_error *err)
{
	struct target target = {manifest, SV_PATCH_BUDGET};
	/* Namespaced policies select by the labels that the cluster-wide ones have left. */
	for (int namespaced = 0; namespaced <= 1; namespaced++) {
		sv_auto_free struct sv_policy_match *matches =
			sv_policies_selecting(policies, SV_OVERRIDE_POLICY, manifest);
		for (const struct sv_policy_match *match = matches; match->policy; match++)
			if ((*sv_object_namespace(match->policy) != '\0') == namespaced &&
			    !apply_policy(&target, match->policy, cluster, applied, err))
				return false;
	}
	return true;
}
