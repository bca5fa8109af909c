/* Finds hand edits on an object whose source has changed since it was deployed. */
#include "base/text.h"
#include "desired/applied.h"
#include "desired/pass/objects.h"
#include "doc/pointer.h"
#include "judge/drift/drift.h"

/* Up to this many absent fields are tried in every combination; more, only all together. */
#define ABSENTEES_TRIED_APART 4

/* The changes that would turn the wanted object back into the one that was deployed. */
struct rewind {
	const struct sv_pair *pair;
	struct sv_comparison steps; /* borrows all that it holds */
	/* Those steps that take out a field which is not live, or take on a live order. */
	size_t *absentees;
	size_t absentee_count;
};

static void rewind_clear(struct rewind *rewind)
{
	free(rewind->steps.all);
	free(rewind->absentees);
}

static void add_step(struct rewind *rewind, const struct sv_difference *difference,
		     enum sv_change change)
{
	*SV_APPEND(rewind->steps.all, rewind->steps.count) = (struct sv_difference){
		.change = change,
		.path = difference->wanted_path,
		.label = difference->label,
		.wanted = difference->live,
		.sequence = sv_difference_is_order(difference) ? difference->live : NULL,
	};
}

/* managedFields records nobody for these. */
static bool is_untraced(const struct sv_difference *difference)
{
	return difference->change == SV_REMOVED || sv_difference_is_order(difference);
}

static void plan_rewind(struct rewind *rewind, const struct sv_comparison *changes,
			const json_t *absent)
{
	for (size_t i = 0; i < changes->count; i++) {
		const struct sv_difference *difference = &changes->all[i];
		if (!is_untraced(difference)) {
			if (!*difference->manager)
				add_step(rewind, difference,
					 difference->change == SV_ADDED ? SV_REMOVED : SV_CHANGED);
		} else if (sv_at(absent, difference->label) &&
			   sv_pointer_peek(rewind->pair->wanted->hashed, difference->wanted_path)) {
			*SV_APPEND(rewind->absentees, rewind->absentee_count) = rewind->steps.count;
			add_step(rewind, difference,
				 difference->change == SV_REMOVED ? SV_ADDED : SV_CHANGED);
		}
	}
}

/* Whether the live stamp is the hash of an object that has just the absentees in `deployed`. */
static bool fits_stamp(struct rewind *rewind, size_t deployed)
{
	bool apart = rewind->absentee_count <= ABSENTEES_TRIED_APART;
	for (size_t i = 0; i < rewind->absentee_count; i++)
		rewind->steps.all[rewind->absentees[i]].survives = deployed >> (apart ? i : 0) & 1;
	json_auto_t *object = sv_comparison_predict(&rewind->steps, rewind->pair->wanted->hashed);
	sv_auto_free char *hash = sv_object_hash(object);
	return sv_wanted_has_hash(&(struct sv_wanted){.hash = hash, .hashed = object},
				  sv_object_annotation(rewind->pair->found.live, SV_KEY("hash")));
}

/*
 * A wanted field that is not live is new in the source, or was removed by hand; managedFields does
 * not say which. The hash stamp does, if the deployed object can be pieced together from the
 * wanted one and the values that Sveltos still owns. The same goes for an order that differs. Sets
 * each proved edit in `absent` to true.
 */
static void prove_removals(json_t *absent, const json_t *wanted, const struct sv_pair *pair,
			   int64_t deployed_at)
{
	struct sv_compare_rules rules = {.deployed_at = deployed_at, .source_changed = true};
	sv_auto_comparison changes = sv_compare(wanted, pair->found.live, &rules);
	sv_auto(rewind_clear) struct rewind rewind = {pair};
	plan_rewind(&rewind, &changes, absent);
	size_t count = rewind.absentee_count;
	size_t choices = count <= ABSENTEES_TRIED_APART ? (size_t)1 << count : 2;
	size_t deployed = 0;
	while (count && deployed < choices && !fits_stamp(&rewind, deployed))
		deployed++;
	for (size_t i = 0; deployed < choices && i < count; i++) {
		const struct sv_difference *step = &rewind.steps.all[rewind.absentees[i]];
		json_object_set_new(absent, step->label, json_boolean(step->survives));
	}
}

static bool is_edit(const struct sv_difference *difference, const json_t *absent)
{
	if (!is_untraced(difference))
		return difference->by_hand || difference->survives;
	/* Every deploy sets this label, whatever the source. */
	return sv_true_at(absent, difference->label) ||
	       sv_equal(difference->path, "/metadata/labels/projectsveltos.io~1reason");
}

static bool may_be_source_change(const void *absent, const struct sv_difference *difference)
{
	return !is_edit(difference, absent);
}

void sv_drift_keep_edits(struct sv_drift_verdict *verdict, const struct sv_pair *pair,
			 int64_t deployed_at)
{
	struct sv_comparison *comparison = &verdict->comparison;
	json_auto_t *absent = json_object();
	for (size_t i = 0; i < comparison->count; i++)
		if (is_untraced(&comparison->all[i]) &&
		    comparison->all[i].standing == SV_STANDING_DRIFT)
			json_object_set_new(absent, comparison->all[i].label, json_false());
	if (json_object_size(absent))
		prove_removals(absent, verdict->wanted, pair, deployed_at);
	sv_comparison_set_aside(comparison, may_be_source_change, absent);
}
