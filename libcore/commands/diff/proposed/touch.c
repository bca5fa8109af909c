#include "commands/diff/proposed/touch.h"

#include "commands/diff/proposed/choices.h"
#include "desired/footprint.h"
#include "desired/proposal/content.h"
#include "desired/source/usage.h"

static const struct sv_intent *twin_peek(const struct sv_intents *baseline,
					 const struct sv_intent *intent)
{
	for (size_t i = 0; i < baseline->count; i++)
		if (sv_equal(baseline->all[i].summary->profile->id, intent->summary->profile->id))
			return &baseline->all[i];
	return NULL;
}

static bool uses(const struct sv_changes *changes, struct sv_intent *intent, struct sv_ref ref)
{
	struct sv_proposed *proposed = sv_proposed_peek(changes, ref);
	if (!proposed || proposed->refused)
		return false;
	proposed->used = true;
	if (proposed->hold)
		sv_json_add_unique(intent->holds, proposed->hold);
	if (proposed->doubt)
		sv_error_set(&intent->doubt, SV_UNSUPPORTED, "%s", proposed->doubt);
	return true;
}

static json_t *without_reach(const struct sv_profile *profile)
{
	json_t *content = sv_object_content(profile->object);
	const char *const *field = SV_WORDS("clusterSelector", "clusterRefs", "setRefs",
					    "maxUpdate", "stopMatchingBehavior");
	for (; *field; field++)
		json_object_del(sv_at(content, "spec"), *field);
	return content;
}

/* Adding one cluster to a profile is nothing to the clusters that it has already. */
static bool differs_in_reach_only(const struct sv_intent *intent, const struct sv_intent *twin)
{
	if (!twin)
		return false;
	json_auto_t *after = without_reach(intent->summary->profile);
	json_auto_t *before = without_reach(twin->summary->profile);
	return sv_json_equal(after, before);
}

static bool uses_changes(const struct sv_changes *changes, struct sv_renderer *renderer,
			 struct sv_intent *intent, const struct sv_intent *twin)
{
	const struct sv_summary *summary = intent->summary;
	bool touched = uses(changes, intent, sv_ref_of(summary->profile->object)) &&
		       !differs_in_reach_only(intent, twin);
	touched |= uses(changes, intent, sv_ref_of(summary->cluster->object));
	sv_json_each(name, sv_at(summary->spec, "setRefs"))
		uses(changes, intent, sv_set_ref(summary->profile, name));
	json_auto_t *sources = sv_summary_sources(renderer, summary, SV_FEATURE_COUNT);
	sv_json_each(source, sources)
		touched |= uses(changes, intent, sv_ref_from_json(source));
	return touched;
}

void sv_touch_mark(const struct sv_changes *changes, struct sv_side after, struct sv_side before)
{
	for (size_t i = 0; i < after.intents->count; i++) {
		struct sv_intent *intent = &after.intents->all[i];
		const struct sv_intent *twin =
			before.scan ? twin_peek(before.intents, intent) : NULL;
		intent->touched = changes->all.count &&
				  uses_changes(changes, after.scan->renderer, intent, twin);
		if (before.scan && !intent->touched)
			intent->touched =
				!twin || twin->aim != intent->aim ||
				(changes->sides.proposes_checkouts &&
				 sv_checkouts_differ(after.scan->renderer, before.scan->renderer,
						     intent->summary));
	}
}
