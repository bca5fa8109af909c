/* The objects that --direct sends: they undo the drift that was shown, and change nothing else. */
#include "controller/compat/stamps.h"
#include "doc/masking/secret_data.h"
#include "doc/pointer.h"
#include "judge/compare/compare.h"
#include "judge/reconcile/direct.h"

static struct sv_comparison compare(const struct sv_restoration *restoration, const json_t *wanted,
				    const json_t *live)
{
	struct sv_compare_rules rules = {.helm = restoration->helm,
					 .deployed_at = restoration->deployed_at,
					 .excluded = restoration->excluded};
	return sv_compare(wanted, live, &rules);
}

/* No hash covers extraLabels and extraAnnotations, so the profile may be ahead of the cluster. */
static void hold_back_extras(const struct sv_restoration *restoration, json_t *body,
			     const json_t *live)
{
	sv_auto_comparison comparison = compare(restoration, restoration->wanted, live);
	json_auto_t *shown = json_object();
	for (size_t i = 0; i < comparison.count; i++)
		if (sv_at(restoration->drifted, comparison.all[i].label))
			json_object_set_new(shown, comparison.all[i].path, json_true());
	sv_json_each_member(section, extras, restoration->extras) {
		sv_json_each_member(key, value, extras) {
			sv_auto_buffer path = {0};
			sv_buffer_format(&path, "/metadata/%s", section);
			sv_pointer_add(&path, key);
			if (!sv_at(shown, path.data))
				sv_json_mirror_member(sv_at(body, "metadata", section),
						      sv_at(live, "metadata", section), key);
		}
	}
}

/* A named item of a list may have moved, as behind an injected container. */
static const json_t *twin_peek(const json_t *live, const json_t *holder, const char *step)
{
	const char *name = sv_text_at(sv_pointer_step_peek(holder, step), "name");
	return json_is_array(holder) && *name ? sv_json_find_peek(live, "name", name)
					      : sv_pointer_step_peek(live, step);
}

/* Leaving the path out would delete whatever Sveltos alone owns below it. */
static void keep_excluded(json_t *body, const json_t *live, const char *pointer)
{
	json_auto_t *steps = sv_pointer_split(pointer);
	json_t *holder = NULL;
	json_t *value = body;
	const char *step = "";
	sv_json_each(next, steps) {
		step = sv_json_text_peek(next);
		holder = value;
		value = sv_pointer_step_peek(holder, step);
		live = twin_peek(live, holder, step);
	}
	size_t index = 0;
	if (!holder || !value)
		return;
	if (!live)
		sv_pointer_remove(body, pointer);
	else if (json_is_array(holder) && sv_pointer_index(step, &index))
		json_array_set_new(holder, index, json_deep_copy(live));
	else
		json_object_set_new(holder, step, json_deep_copy(live));
}

static void keep_exclusions(json_t *body, const json_t *live, const json_t *excluded)
{
	bool secret = sv_object_is_secret(body);
	/* From the end, so that a removed list item does not shift the paths that follow. */
	for (size_t i = json_array_size(excluded); i-- > 0;) {
		sv_auto_free char *folded =
			sv_exclusion_live_path(json_array_get(excluded, i), secret);
		if (sv_pointer_within(folded, "/data"))
			sv_secret_fold_string_data(body);
		keep_excluded(body, live, folded);
	}
}

json_t *sv_restoration_body(const struct sv_restoration *restoration, const json_t *live)
{
	json_t *body = json_deep_copy(restoration->wanted);
	if (!live)
		return body;
	hold_back_extras(restoration, body, live);
	if (restoration->stamped)
		sv_compat_keep_stamps(body, live);
	keep_exclusions(body, live, restoration->excluded);
	return body;
}

static const json_t *shown_peek(const struct sv_restoration *restoration,
				const struct sv_difference *difference)
{
	const json_t *by_label = sv_at(restoration->drifted, difference->label);
	return by_label ? by_label : sv_at(restoration->drifted, difference->path);
}

/* Leaves to be undone only the additions that go and, with `mend`, the other drift shown. */
static bool pick_shown(const struct sv_restoration *restoration, struct sv_comparison *comparison,
		       bool mend)
{
	bool any_goes = false;
	for (size_t i = 0; i < comparison->count; i++) {
		struct sv_difference *difference = &comparison->all[i];
		const json_t *shown = difference->standing == SV_STANDING_DRIFT
					      ? shown_peek(restoration, difference)
					      : NULL;
		bool goes = json_is_true(shown) && difference->survives;
		bool mended = mend && shown && !difference->survives;
		difference->survives = !goes && !mended;
		any_goes |= goes;
	}
	return any_goes;
}

json_t *sv_restoration_trim(const struct sv_restoration *restoration, const json_t *live, bool mend)
{
	sv_auto_comparison comparison = compare(restoration, restoration->wanted, live);
	return pick_shown(restoration, &comparison, mend) ? sv_comparison_predict(&comparison, live)
							  : NULL;
}

json_t *sv_restoration_undecorate(const struct sv_restoration *restoration, const json_t *body)
{
	json_t *plain = json_deep_copy(body);
	sv_json_each_member(section, extras, restoration->undecorated ? restoration->extras : NULL)
		sv_json_each_member(key, value, extras)
			sv_json_mirror_member(sv_at(plain, "metadata", section),
					      sv_at(restoration->undecorated, section), key);
	return plain;
}

static json_t *merge_patch(const json_t *from, const json_t *to)
{
	if (!json_is_object(from) || !json_is_object(to))
		return json_deep_copy(to);
	json_t *patch = json_object();
	sv_json_each_member(key, value, from)
		if (!sv_at(to, key))
			json_object_set_new(patch, key, json_null());
	sv_json_each_member(key, value, to)
		if (!sv_json_equal(sv_at(from, key), value))
			json_object_set_new(patch, key, merge_patch(sv_at(from, key), value));
	return patch;
}

json_t *sv_restoration_patch(const struct sv_restoration *restoration, const json_t *live)
{
	json_auto_t *wanted = sv_restoration_undecorate(restoration, restoration->wanted);
	sv_auto_comparison comparison = compare(restoration, wanted, live);
	pick_shown(restoration, &comparison, true);
	json_auto_t *mended = sv_comparison_predict(&comparison, live);
	json_t *patch = merge_patch(live, mended);
	sv_json_copy_member(sv_json_ensure_object_peek(patch, "metadata"), sv_at(live, "metadata"),
			    "resourceVersion");
	return patch;
}

bool sv_restoration_falls_short(const struct sv_restoration *restoration, const json_t *written)
{
	json_auto_t *wanted = sv_restoration_undecorate(restoration, restoration->wanted);
	sv_auto_comparison comparison = compare(restoration, wanted, written);
	for (size_t i = 0; i < comparison.count; i++)
		if (comparison.all[i].standing == SV_STANDING_DRIFT && !comparison.all[i].survives)
			return true;
	return false;
}
