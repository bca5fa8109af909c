#include "patch/target.h"

#include "base/text.h"
#include "doc/object.h"
#include "doc/regex.h"
#include "doc/selector.h"
#include "patch/list_keys.h"

/* Each holds up to ten compiled patterns, and is tried on every object. */
#define MAX_TARGETS 1000

enum target_field {
	KIND,
	GROUP,
	VERSION,
	NAME,
	NAMESPACE,
	FIELD_COUNT
};

struct sv_patch_target {
	struct sv_regex *loose[FIELD_COUNT]; /* NULL matches anything */
	struct sv_regex *anchored[FIELD_COUNT];
	struct sv_selector *labels;
	struct sv_selector *annotations;
};

static bool compile_fields(struct sv_patch_target *target, const json_t *source,
			   struct sv_error *err)
{
	static const char *const names[] = {"kind", "group", "version", "name", "namespace"};
	for (size_t i = 0; i < FIELD_COUNT; i++) {
		const char *pattern = sv_text_at(source, names[i]);
		if (!*pattern)
			continue;
		sv_auto_free char *whole = sv_format("^(?:%s)$", pattern);
		target->loose[i] = sv_regex_compile(pattern, err);
		target->anchored[i] = target->loose[i] ? sv_regex_compile(whole, err) : NULL;
		if (!target->anchored[i])
			return sv_fail_within(err, "%s", names[i]);
	}
	target->labels = sv_selector_parse(sv_text_at(source, "labelSelector"), err);
	target->annotations = sv_selector_parse(sv_text_at(source, "annotationSelector"), err);
	return target->labels && target->annotations;
}

bool sv_target_check_count(const json_t *entries, const char *what, struct sv_error *err)
{
	return json_array_size(entries) <= MAX_TARGETS ||
	       sv_fail(err, SV_LIMIT, "there are more than %d %s; join those with one target",
		       MAX_TARGETS, what);
}

struct sv_patch_target *sv_target_parse(const json_t *source, struct sv_error *err)
{
	struct sv_patch_target *target = sv_alloc(1, sizeof(*target));
	if (compile_fields(target, source, err))
		return target;
	sv_error_wrap(err, "target");
	sv_target_free(target);
	return NULL;
}

void sv_target_free(struct sv_patch_target *target)
{
	if (!target)
		return;
	for (size_t i = 0; i < FIELD_COUNT; i++) {
		sv_regex_free(target->loose[i]);
		sv_regex_free(target->anchored[i]);
	}
	sv_selector_free(target->labels);
	sv_selector_free(target->annotations);
	free(target);
}

/* Kustomize has no discovery: it takes every kind that it does not know for namespaced. */
static const char *effective_namespace(const json_t *object)
{
	sv_auto_free char *group = sv_group_of(sv_text_at(object, "apiVersion"));
	if (sv_group_is_built_in(group) &&
	    sv_one_of(sv_object_kind(object), "APIService", "CSIDriver", "CSINode",
		      "CertificateSigningRequest", "ClusterRole", "ClusterRoleBinding",
		      "CustomResourceDefinition", "IngressClass", "MutatingWebhookConfiguration",
		      "Namespace", "Node", "PersistentVolume", "PodSecurityPolicy", "PriorityClass",
		      "RuntimeClass", "StorageClass", "ValidatingWebhookConfiguration",
		      "VolumeAttachment"))
		return "_non_namespaceable_";
	return sv_or(sv_object_namespace(object), "default");
}

/* Each field may match either its value or its former one. */
static bool test(const struct sv_patch_target *target, struct sv_regex *const *patterns,
		 const json_t *object, const char *const names[2], const char *const namespaces[2],
		 bool *matches, struct sv_error *err)
{
	const char *api_version = sv_text_at(object, "apiVersion");
	sv_auto_free char *group = sv_group_of(api_version);
	const char *const values[FIELD_COUNT][2] = {
		[KIND] = {sv_object_kind(object)},
		[GROUP] = {group},
		[VERSION] = {sv_version_of_peek(api_version)},
		[NAME] = {names[0], names[1]},
		[NAMESPACE] = {namespaces[0], namespaces[1]},
	};
	*matches =
		sv_selector_matches(target->labels, sv_at(object, "metadata", "labels")) &&
		sv_selector_matches(target->annotations, sv_at(object, "metadata", "annotations"));
	for (size_t i = 0; *matches && i < FIELD_COUNT; i++) {
		*matches = !patterns[i];
		for (size_t j = 0; !*matches && j < 2 && values[i][j]; j++)
			if (!sv_regex_match(patterns[i], values[i][j], strlen(values[i][j]),
					    matches, err))
				return sv_fail_within(err, "target");
	}
	return true;
}

bool sv_target_admits(const struct sv_patch_target *target, const json_t *object, bool *matches,
		      struct sv_error *err)
{
	const char *const names[2] = {sv_object_name(object)};
	const char *const namespaces[2] = {sv_object_namespace(object)};
	return test(target, target->loose, object, names, namespaces, matches, err);
}

bool sv_target_selects(const struct sv_patch_target *target, const json_t *object,
		       const json_t *original, bool *matches, struct sv_error *err)
{
	const char *const names[2] = {sv_object_name(object), sv_object_name(original)};
	const char *const namespaces[2] = {effective_namespace(object),
					   effective_namespace(original)};
	return test(target, target->anchored, object, names, namespaces, matches, err);
}

bool sv_target_is_named_by(const json_t *patch, const json_t *object)
{
	return sv_equal(sv_object_name(patch), sv_object_name(object)) &&
	       sv_equal(sv_object_kind(patch), sv_object_kind(object)) &&
	       sv_equal(sv_text_at(patch, "apiVersion"), sv_text_at(object, "apiVersion")) &&
	       sv_equal(effective_namespace(patch), effective_namespace(object));
}
