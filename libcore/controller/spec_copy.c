#include "controller/spec_copy.h"

#include "base/text.h"
#include "template/go/time.h"
#include "template/template.h"

struct spec_place {
	const char *key;
	const char *cluster_namespace;
};

/* What Go left out or wrote empty, the API server has filled with the CRD's defaults. */
static bool is_default(const char *key, const json_t *copy)
{
	return (sv_one_of(key, "createNamespace", "replace") && json_is_true(copy)) ||
	       (sv_equal(key, "recoverAfterConsecutiveFailures") && sv_json_integer(copy) == 5) ||
	       (sv_equal(key, "maxHistory") && sv_json_integer(copy) == 2);
}

static bool same_duration(const char *original, const char *copy)
{
	int64_t left = 0;
	int64_t right = 0;
	return sv_time_read_duration(sv_slice_of(original), &left) &&
	       sv_time_read_duration(sv_slice_of(copy), &right) && left == right;
}

/* The controller resolves a reference in place, and then saves the summary. */
static bool is_resolved(struct spec_place place, const char *original, const char *copy)
{
	if (!sv_one_of(place.key, "name", "namespace"))
		return false;
	if (!*original || !*copy)
		return sv_equal(place.key, "namespace") &&
		       sv_equal(sv_or(original, copy), place.cluster_namespace);
	return sv_template_has_actions(original) && !sv_template_has_actions(copy);
}

static bool is_copy(struct spec_place place, const json_t *original, const json_t *copy);

static bool copies_members(struct spec_place place, const json_t *original, const json_t *copy)
{
	/* In a selector, an empty value is a value. */
	if (sv_equal(place.key, "matchLabels"))
		return sv_json_equal(original, copy) ||
		       (sv_json_is_zero(original) && sv_json_is_zero(copy));
	sv_json_each_member(key, value, original) {
		place.key = key;
		if (!is_copy(place, value, json_object_get(copy, key)))
			return false;
	}
	sv_json_each_member(key, value, copy) {
		place.key = key;
		if (!json_object_get(original, key) && !is_copy(place, NULL, value))
			return false;
	}
	return true;
}

static bool copies_elements(struct spec_place place, const json_t *original, const json_t *copy)
{
	for (size_t i = 0; i < json_array_size(original); i++)
		if (!is_copy(place, json_array_get(original, i), json_array_get(copy, i)))
			return false;
	return json_array_size(original) == json_array_size(copy);
}

static bool is_copy(struct spec_place place, const json_t *original, const json_t *copy)
{
	if (json_is_object(original) || json_is_object(copy))
		return copies_members(place, original, copy);
	if (json_is_array(original) || json_is_array(copy))
		return copies_elements(place, original, copy);
	if (sv_json_equal(original, copy) ||
	    (sv_json_is_zero(original) && (sv_json_is_zero(copy) || is_default(place.key, copy))))
		return true;
	const char *written = sv_json_text_peek(original);
	const char *copied = sv_json_text_peek(copy);
	return sv_one_of(place.key, "timeout", "interval") ? same_duration(written, copied)
							   : is_resolved(place, written, copied);
}

/* From v1.9 a DryRun profile keeps its summary on a cluster that it has left, and empties it. */
static bool is_emptied_preview(const struct sv_summary *summary)
{
	for (enum sv_feature feature = 0; feature < SV_FEATURE_COUNT; feature++)
		if (sv_spec_entries_peek(summary->spec, feature))
			return false;
	for (size_t i = 0; i < summary->cluster->matched_count; i++)
		if (summary->cluster->matched_by[i] == summary->profile)
			return false;
	return sv_spec_sync_mode(summary->spec) == SV_SYNC_DRY_RUN &&
	       sv_spec_sync_mode(summary->profile->spec) == SV_SYNC_DRY_RUN;
}

bool sv_spec_is_copy(const struct sv_cluster *cluster, const json_t *original, const json_t *copy)
{
	return original == copy ||
	       is_copy((struct spec_place){"", cluster->namespace}, original, copy);
}

bool sv_summary_is_outdated(const struct sv_summary *summary)
{
	const json_t *original = summary->profile->spec;
	return original && !sv_spec_is_copy(summary->cluster, original, summary->spec) &&
	       !is_emptied_preview(summary);
}
