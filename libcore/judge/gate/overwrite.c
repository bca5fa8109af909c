#include "judge/gate/overwrite.h"

#include "base/text.h"
#include "doc/prose/phrases.h"

#define FIELDS_NAMED 4
#define WRITERS_NAMED 4

static const json_t *wanted_peek(const struct sv_drift_verdict *verdict)
{
	return verdict->comparison.folded ? verdict->comparison.folded : verdict->wanted;
}

static const json_t *item_peek(const json_t *list, const json_t *step, const char *side)
{
	return sv_at(step, side) ? json_array_get(list, (size_t)sv_integer_at(step, side)) : NULL;
}

static bool is_same_item(const json_t *item, const json_t *model, const json_t *key_names)
{
	if (!json_is_object(model))
		return sv_json_equal(item, model);
	sv_json_each(name, key_names) {
		const json_t *key = sv_at(model, sv_json_text_peek(name));
		if (key && !sv_json_equal(key, sv_at(item, sv_json_text_peek(name))))
			return false;
	}
	return true;
}

/* The deploy may add or drop items, so an index serves only where nothing else names one. */
static const json_t *counterpart_peek(const json_t *list, const json_t *model, const json_t *step)
{
	if (json_is_object(model) && !json_array_size(sv_at(step, "keys")))
		return item_peek(list, step, sv_at(step, "live") ? "live" : "wanted");
	sv_json_each(item, list)
		if (is_same_item(item, model, sv_at(step, "keys")))
			return item;
	return NULL;
}

static bool is_undone(const struct sv_difference *difference, const json_t *wanted,
		      const json_t *live, const json_t *after)
{
	sv_json_each(step, difference->steps) {
		const char *key = json_string_value(step);
		wanted = key ? sv_at(wanted, key) : item_peek(wanted, step, "wanted");
		live = key ? sv_at(live, key) : item_peek(live, step, "live");
		after = key ? sv_at(after, key)
			    : counterpart_peek(after, live ? live : wanted, step);
	}
	return !sv_json_equal(live, after);
}

static bool is_spared(const void *context __attribute__((unused)),
		      const struct sv_difference *difference)
{
	return difference->survives;
}

bool sv_overwrite_sift(struct sv_drift_verdict *verdict, const json_t *live, const json_t *after,
		       bool repairs)
{
	struct sv_comparison *comparison = &verdict->comparison;
	for (size_t i = 0; i < comparison->count; i++) {
		struct sv_difference *difference = &comparison->all[i];
		/* With no writer, an excluded path may differ because its source has changed. */
		bool edit = difference->standing == SV_STANDING_EXCLUDED
				    ? *difference->manager != '\0'
				    : difference->standing == SV_STANDING_DRIFT && !repairs;
		difference->standing = SV_STANDING_DRIFT;
		difference->survives =
			!edit || !is_undone(difference, wanted_peek(verdict), live, after);
	}
	sv_comparison_set_aside(comparison, is_spared, NULL);
	return sv_comparison_count(comparison, SV_STANDING_DRIFT);
}

/* managedFields records nobody for a removal. */
static char *describe_writer(const struct sv_difference *difference)
{
	if (difference->change == SV_REMOVED)
		return sv_copy("removed by hand");
	const char *verb = difference->change == SV_ADDED ? "added" : "changed";
	return sv_format("%s by %s", sv_difference_is_order(difference) ? "reordered" : verb,
			 sv_or(difference->manager, "hand"));
}

char *sv_overwrite_describe(const struct sv_drift_verdict *verdict, const json_t *live,
			    const struct sv_mask *mask)
{
	json_auto_t *shown_wanted = sv_mask_object(mask, wanted_peek(verdict));
	json_auto_t *shown_live = sv_mask_object(mask, live);
	json_auto_t *by_writer = json_object();
	for (size_t i = 0; i < verdict->comparison.count; i++) {
		const struct sv_difference *difference = &verdict->comparison.all[i];
		sv_auto_location location =
			sv_steps_locate(difference->steps, shown_wanted, shown_live);
		sv_auto_free char *writer = describe_writer(difference);
		json_array_append_new(sv_json_ensure_array_peek(by_writer, writer),
				      sv_json_string(location.label));
	}
	json_auto_t *clauses = json_array();
	sv_json_each_member(writer, labels, by_writer) {
		sv_auto_free char *fields = sv_phrase_some(labels, FIELDS_NAMED, ", ");
		json_array_append_new(clauses, sv_json_format("%s (%s)", fields, writer));
	}
	return sv_phrase_some(clauses, WRITERS_NAMED, "; ");
}
