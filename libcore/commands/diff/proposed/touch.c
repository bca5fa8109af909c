#include "commands/diff/proposed/touch.h"

#include "commands/diff/proposed/choices.h"
#include "desired/desired.h"
#include "desired/footprint.h"
#include "desired/proposal/content.h"
#include "desired/source/flux.h"
#include "desired/source/usage.h"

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

static void drop_marks_of_others(json_t *marks)
{
	json_auto_t *keys = sv_json_sorted_keys(marks);
	sv_json_each(key, keys)
		if (!sv_contains(sv_json_text_peek(key), "projectsveltos.io/") &&
		    !sv_ends(sv_json_text_peek(key), "/paused"))
			json_object_del(marks, sv_json_text_peek(key));
}

/* Adding one cluster to a profile is nothing to the clusters that it has already. */
static json_t *what_it_deploys(const struct sv_profile *profile)
{
	json_auto_t *object = json_deep_copy(profile->object);
	drop_marks_of_others(sv_at(object, "metadata", "labels"));
	drop_marks_of_others(sv_at(object, "metadata", "annotations"));
	json_t *content = sv_object_content(object);
	const char *const *field = SV_WORDS("clusterSelector", "clusterRefs", "setRefs",
					    "maxUpdate", "stopMatchingBehavior");
	for (; *field; field++)
		json_object_del(sv_at(content, "spec"), *field);
	return content;
}

static bool profiles_differ(const struct sv_intent *intent, const struct sv_intent *twin)
{
	json_auto_t *after = what_it_deploys(intent->summary->profile);
	json_auto_t *before = what_it_deploys(twin->summary->profile);
	return !sv_json_equal(after, before);
}

static bool are_run_alike(const struct sv_cluster *after, const struct sv_cluster *before)
{
	return after->pull == before->pull && after->paused == before->paused &&
	       sv_equal(sv_or(after->shard, ""), sv_or(before->shard, "")) &&
	       sv_json_equal(after->namespaces, before->namespaces);
}

/* One intent, on both sides. */
struct pair {
	struct sv_renderer *renderer;
	struct sv_intent *intent;
	struct sv_renderer *twin_renderer;
	const struct sv_intent *twin; /* NULL when it is new, or without a baseline */
};

static struct pair pair_at(struct sv_side after, struct sv_side before, size_t index)
{
	struct pair pair = {after.scan->renderer, &after.intents->all[index]};
	if (before.scan) {
		pair.twin_renderer = before.scan->renderer;
		pair.twin = sv_intents_twin_peek(before.intents, pair.intent);
	}
	return pair;
}

static bool deploys_the_same(struct pair pair)
{
	const struct sv_intent *intent = pair.intent, *twin = pair.twin;
	return twin && twin->aim == intent->aim && !intent->doubt.code &&
	       sv_json_equal(twin->holds, intent->holds) && twin->caveat == intent->caveat &&
	       !profiles_differ(intent, twin) &&
	       are_run_alike(intent->summary->cluster, twin->summary->cluster) &&
	       !sv_renders_differ((struct sv_subject){pair.renderer, intent->summary},
				  (struct sv_subject){pair.twin_renderer, twin->summary});
}

/* Flux has yet to fetch what the edited source names. */
static void doubt_flux_edit(const struct sv_changes *changes, struct pair pair, struct sv_ref ref)
{
	const struct sv_proposed *proposed = sv_proposed_peek(changes, ref);
	if (!proposed->refetches || sv_renderer_has_checkout(pair.renderer, ref))
		return;
	sv_auto_free char *name = sv_flux_source_name(ref);
	sv_auto_free char *word = sv_shell_word(name);
	sv_error_set(
		&pair.intent->doubt, SV_UNSUPPORTED,
		"%s would fetch other files; to preview them, check them out and pass --source "
		"%s=DIR with --base",
		proposed->label, word);
}

static bool uses_lua_methods(const struct sv_changes *changes, struct pair pair)
{
	const struct sv_summary *summary = pair.intent->summary;
	struct sv_ref methods = sv_lua_methods_ref(pair.renderer, summary->cluster);
	return sv_proposed_peek(changes, methods) &&
	       sv_summary_has_scripts(pair.renderer, summary) &&
	       uses(changes, pair.intent, methods);
}

static bool uses_changes(const struct sv_changes *changes, struct pair pair)
{
	struct sv_intent *intent = pair.intent;
	const struct sv_summary *summary = intent->summary;
	bool touched = uses(changes, intent, sv_ref_of(summary->profile->object)) &&
		       (!pair.twin || profiles_differ(intent, pair.twin));
	sv_json_each(name, sv_at(summary->spec, "setRefs"))
		uses(changes, intent, sv_set_ref(summary->profile, name));
	json_auto_t *sources = sv_summary_sources(pair.renderer, summary, SV_FEATURE_COUNT);
	sv_json_each(source, sources) {
		if (!uses(changes, intent, sv_ref_from_json(source)))
			continue;
		touched = true;
		doubt_flux_edit(changes, pair, sv_ref_from_json(source));
	}
	if (uses_lua_methods(changes, pair) && !touched) {
		touched = true;
		intent->caveat = "an edit of the Lua methods starts no deploy, so this comes with "
				 "the next one";
	}
	/* Most edits of a cluster are of what few profiles read. */
	bool edits_cluster = uses(changes, intent, sv_ref_of(summary->cluster->object));
	return touched || (edits_cluster && !deploys_the_same(pair));
}

void sv_touch_mark(const struct sv_changes *changes, struct sv_side after, struct sv_side before)
{
	for (size_t i = 0; i < after.intents->count; i++) {
		struct pair pair = pair_at(after, before, i);
		struct sv_intent *intent = pair.intent;
		intent->touched = changes->all.count && uses_changes(changes, pair);
		if (before.scan && !intent->touched)
			intent->touched = !pair.twin || pair.twin->aim != intent->aim ||
					  (changes->sides.proposes_checkouts &&
					   sv_checkouts_differ(pair.renderer, pair.twin_renderer,
							       intent->summary));
	}
}

bool sv_touch_spare(struct sv_side after, struct sv_side before)
{
	bool spared = false;
	for (size_t i = 0; i < after.intents->count; i++) {
		struct pair pair = pair_at(after, before, i);
		if (pair.intent->touched && deploys_the_same(pair)) {
			pair.intent->touched = false;
			spared = true;
		}
	}
	return spared;
}

json_t *sv_sources_in_use(struct sv_scan *scan)
{
	json_t *keys = json_object();
	for (size_t i = 0; i < scan->fleet->cluster_count; i++) {
		sv_auto(sv_intents_clear) struct sv_intents intents = sv_intents_find(
			scan->fleet, sv_scan_matcher_peek(scan), scan->fleet->clusters[i]);
		for (size_t j = 0; j < intents.count; j++) {
			json_auto_t *sources = sv_summary_sources(
				scan->renderer, intents.all[j].summary, SV_FEATURE_COUNT);
			sv_json_each(source, sources) {
				sv_auto_free char *key = sv_ref_key(sv_ref_from_json(source));
				json_object_set_new(keys, key, json_true());
			}
		}
	}
	return keys;
}

void sv_touch_check_checkouts(const struct sv_changes *changes, struct sv_scan *scan,
			      struct sv_findings *findings)
{
	json_auto_t *in_use = NULL;
	sv_json_each_member(name, directory,
			    changes->sides.proposes_checkouts ? scan->checkouts : NULL) {
		json_auto_t *parts = sv_json_split(name, '/');
		struct sv_ref ref = {SV_FLUX_ANY_VERSION,
				     sv_json_text_peek(json_array_get(parts, 0)),
				     sv_json_text_peek(json_array_get(parts, 1)),
				     sv_json_text_peek(json_array_get(parts, 2))};
		sv_auto_error cause = {0};
		if (sv_cache_get_peek(scan->access.cache, ref, &cause))
			continue;
		sv_auto_free char *key = sv_ref_key(ref);
		in_use = in_use ? in_use : sv_sources_in_use(scan);
		if (!sv_at(in_use, key))
			sv_findings_gap_format(
				findings, SV_MANAGEMENT, SV_SOURCE_MISSING,
				"--source %s: no profile reads it, and it is not found; "
				"check its name",
				name);
	}
}
