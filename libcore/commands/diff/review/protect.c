#include "commands/diff/review/protect.h"

#include "base/text.h"
#include "commands/diff/review/known_kinds.h"
#include "doc/prose/phrases.h"
#include "fleet/identity.h"

#define OBJECTS_NAMED 5
#define CLUSTERS_NAMED 2

static json_t *words_of(const struct sv_options *options)
{
	json_t *words = json_array();
	sv_json_each(value, options->protect) {
		json_auto_t *parts = sv_json_split(sv_json_text_peek(value), ',');
		json_array_extend(words, parts);
	}
	return words;
}

bool sv_protect_check_options(const struct sv_options *options, struct sv_error *err)
{
	json_auto_t *words = words_of(options);
	return json_array_size(words) || !json_array_size(options->protect) ||
	       sv_fail(err, SV_INVALID, "--protect names no kind; write --protect Namespace,pvc");
}

static bool is_protected(const json_t *words, struct sv_ref ref)
{
	sv_json_each(word, words)
		if (sv_word_names_kind(sv_json_text_peek(word), ref))
			return true;
	return false;
}

static void add_loss(struct sv_review *review, struct sv_place place, struct sv_ref ref,
		     const char *how)
{
	sv_auto_free char *name = sv_ref_describe(ref);
	sv_auto_free char *loss = sv_format("%s%s", name, how);
	pthread_mutex_lock(&review->lock);
	json_t *losses = sv_json_ensure_object_peek(review->losses, ref.kind);
	json_object_set_new(sv_json_ensure_object_peek(losses, loss),
			    place.local ? SV_MANAGEMENT.cluster : place.cluster, json_true());
	pthread_mutex_unlock(&review->lock);
}

void sv_protect_begin(struct sv_review *review)
{
	json_auto_t *words = words_of(&review->scan->options);
	if (!json_array_size(words))
		return;
	sv_known_kinds_begin(review, words);
	for (size_t i = 0; i < review->changes->all.count; i++) {
		const struct sv_proposed *proposed = review->changes->all.values[i];
		struct sv_ref ref = sv_ref_from_json(proposed->name);
		if (proposed->deleted && is_protected(words, ref))
			add_loss(review, SV_MANAGEMENT, ref, "");
	}
}

/* What `diff` would pass over in silence, because it is not shown or not known. */
static void doubt_step(const struct sv_cluster_review *cluster, const json_t *words,
		       const struct sv_step *step)
{
	struct sv_job *job = cluster->job;
	struct sv_ref ref = sv_step_ref(step);
	struct sv_place place = sv_place_feature(step->intent->summary, step->feature);
	if (!step->removes || !sv_review_covers_intent(cluster, step->intent))
		return;
	if (step->gap.code && is_protected(words, ref) &&
	    !sv_selects_object(job->scan->selection, ref))
		sv_findings_gap_format(job->findings, place, step->gap.code,
				       "--protect cannot tell whether a %s is deleted", ref.kind);
	if (step->whole_release && step->release->pulled && step->action == SV_WOULD_DELETE &&
	    sv_review_covers_step(cluster, step) && !is_protected(words, ref))
		sv_findings_gap_format(job->findings, place, SV_UNSUPPORTED,
				       "--protect cannot tell what goes with the release %s/%s, "
				       "since pull mode stores no manifest",
				       ref.namespace, ref.name);
}

void sv_protect_plan(const struct sv_cluster_review *cluster)
{
	struct sv_review *review = cluster->review;
	json_auto_t *words = words_of(&review->scan->options);
	for (size_t i = 0; json_array_size(words) && i < cluster->plan->count; i++) {
		const struct sv_step *step = cluster->plan->steps[i];
		struct sv_ref ref = sv_step_ref(step);
		doubt_step(cluster, words, step);
		if (!is_protected(words, ref))
			continue;
		struct sv_place place = sv_place_summary(step->intent->summary);
		place.local = step->local;
		bool lost = (step->action == SV_WOULD_DELETE || step->recreated) &&
			    sv_review_covers_step(cluster, step);
		sv_known_kinds_add(review, ref);
		if (lost)
			add_loss(review, place, ref, step->removes ? "" : " (recreated by force)");
	}
}

void sv_protect_loss(struct sv_review *review, struct sv_place place)
{
	if (sv_protect_covers(review, place.object))
		add_loss(review, place, place.object, "");
}

bool sv_protect_covers(const struct sv_review *review, struct sv_ref ref)
{
	json_auto_t *words = words_of(&review->scan->options);
	return is_protected(words, ref);
}

/* Where not even the kinds are known, any word may be one of them. */
static bool may_be_protected(const json_t *words, const json_t *unlisted)
{
	struct sv_ref ref = sv_ref_from_json(unlisted);
	bool holds_releases = sv_equal(ref.api_version, "v1") && sv_equal(ref.kind, "Secret");
	return !*ref.kind || is_protected(words, ref) ||
	       (holds_releases && is_protected(words, sv_release_ref("", "")));
}

void sv_protect_contents(struct sv_review *review, struct sv_place place, const json_t *belongings,
			 const json_t *unlisted, struct sv_findings *findings)
{
	json_auto_t *words = words_of(&review->scan->options);
	if (!json_array_size(words))
		return;
	sv_auto_free char *container = sv_ref_describe(place.object);
	sv_auto_free char *how = sv_format(" (with %s)", container);
	sv_json_each(belonging, belongings)
		if (is_protected(words, sv_ref_from_json(belonging)))
			add_loss(review, place, sv_ref_from_json(belonging), how);
	place.object = (struct sv_ref){0};
	sv_json_each(entry, unlisted)
		if (may_be_protected(words, entry))
			sv_findings_gap_format(
				findings, place, sv_code_from_reason(sv_text_at(entry, "reason")),
				"--protect cannot tell what goes with %s: %s could not be listed",
				container, sv_or(sv_text_at(entry, "kind"), "some kinds"));
}

static char *describe_losses(const json_t *losses)
{
	json_auto_t *objects = sv_json_sorted_keys(losses);
	json_auto_t *phrases = json_array();
	sv_json_each(object, objects) {
		const char *name = sv_json_text_peek(object);
		json_auto_t *clusters = sv_json_sorted_keys(sv_at(losses, name));
		sv_auto_free char *where = sv_phrase_some(clusters, CLUSTERS_NAMED, ", ");
		json_array_append_new(phrases, sv_json_format("%s on %s", name, where));
	}
	return sv_phrase_some(phrases, OBJECTS_NAMED, "; ");
}

bool sv_protect_conclude(struct sv_review *review, struct sv_findings *findings,
			 struct sv_error *err)
{
	if (!sv_known_kinds_check(review, err))
		return false;
	json_auto_t *kinds = sv_json_sorted_keys(review->losses);
	sv_json_each(kind, kinds) {
		const char *name = sv_json_text_peek(kind);
		sv_auto_free char *losses = describe_losses(sv_at(review->losses, name));
		sv_findings_limit(findings, "protect", "%s is protected, and the change deletes %s",
				  name, losses);
	}
	return true;
}
