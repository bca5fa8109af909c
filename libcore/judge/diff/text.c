#include "judge/diff/text.h"

#include "base/text.h"
#include "doc/line_diff/unified.h"
#include "doc/object.h"
#include "doc/yaml.h"
#include "fleet/names.h"

static void drop_if_unchanged(json_t *before, json_t *after, const char *key)
{
	if (before && after && !sv_json_equal(sv_at(before, key), sv_at(after, key)))
		return;
	json_object_del(before, key);
	json_object_del(after, key);
}

static json_t *without_bookkeeping(const json_t *object)
{
	static const char *const server_set[] = {"managedFields", "generation", "resourceVersion",
						 "uid", "creationTimestamp"};
	json_t *copy = json_deep_copy(object);
	json_t *metadata = sv_at(copy, "metadata");
	for (size_t i = 0; i < SV_COUNT(server_set); i++)
		json_object_del(metadata, server_set[i]);
	json_t *annotations = sv_at(metadata, "annotations");
	json_object_del(annotations, SV_KEY("hash"));
	json_object_del(annotations, "deployment.kubernetes.io/revision");
	json_object_del(annotations, "deprecated.daemonset.template.generation");
	return copy;
}

static void drop_empty_annotations(json_t *object)
{
	if (!json_object_size(sv_at(object, "metadata", "annotations")))
		json_object_del(sv_at(object, "metadata"), "annotations");
}

/* Drops unchanged fields that differ by cluster, so that equal changes give equal diffs. */
static void drop_common_noise(json_t *before, json_t *after)
{
	json_t *old = sv_at(before, "metadata", "annotations");
	json_t *new = sv_at(after, "metadata", "annotations");
	drop_if_unchanged(before, after, "status");
	if (!before || !after || (old && new)) {
		drop_if_unchanged(old, new, SV_KEY("clustersummary"));
		drop_if_unchanged(old, new, SV_LAST_APPLIED);
	}
	drop_empty_annotations(before);
	drop_empty_annotations(after);
}

bool sv_diff_is_empty(const json_t *before, const json_t *after)
{
	json_auto_t *old = without_bookkeeping(before);
	json_auto_t *new = without_bookkeeping(after);
	drop_common_noise(old, new);
	return sv_json_equal(old, new);
}

static char *unify(const struct sv_options *options, const json_t *before, const json_t *after,
		   const char *subject)
{
	sv_auto_free char *old_label = sv_format("deployed%s", subject);
	sv_auto_free char *new_label = sv_format("proposed%s", subject);
	sv_auto_free char *old = before ? sv_yaml_dump(before, SV_YAML_GO) : NULL;
	sv_auto_free char *new = after ? sv_yaml_dump(after, SV_YAML_GO) : NULL;
	return sv_unified_diff((struct sv_unified_side){old_label, sv_or(old, ""), true},
			       (struct sv_unified_side){new_label, sv_or(new, ""), true},
			       (size_t)options->unified);
}

char *sv_diff_objects(const struct sv_options *options, const struct sv_mask *mask,
		      const json_t *before, const json_t *after)
{
	json_auto_t *old = without_bookkeeping(before);
	json_auto_t *new = without_bookkeeping(after);
	drop_common_noise(old, new);
	sv_mask_versions(mask, &old, &new);
	struct sv_ref ref = sv_ref_of(before ? before : new);
	sv_auto_free char *subject = sv_format(": %s %s", ref.kind, ref.name);
	return unify(options, old, new, subject);
}

char *sv_diff_values(const struct sv_options *options, const struct sv_mask *mask,
		     const json_t *before, const json_t *after)
{
	json_auto_t *old = json_object_size(before) ? json_deep_copy(before) : NULL;
	json_auto_t *new = json_object_size(after) ? json_deep_copy(after) : NULL;
	sv_mask_versions(mask, &old, &new);
	return unify(options, old, new, " values");
}
