#include "commands/diff/review/protect.h"

#include "base/text.h"
#include "commands/diff/review/reach.h"
#include "commands/stale/sweep.h"
#include "fleet/identity.h"
#include "fleet/kind_names.h"
#include "judge/gate/phrases.h"
#include "kube/snapshot/builtin.h"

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

/* A release has no group, so a word with one means Flux's kind of that name. */
static bool names_kind(const char *word, struct sv_ref ref)
{
	return sv_kind_is_named(word, ref.api_version, ref.kind) &&
	       (*ref.api_version || !strchr(word, '.'));
}

static bool is_protected(const json_t *words, struct sv_ref ref)
{
	sv_json_each(word, words)
		if (names_kind(sv_json_text_peek(word), ref))
			return true;
	return false;
}

/* This and the next need the lock while jobs run. */
static void learn_kind(struct sv_review *review, struct sv_ref ref)
{
	const char *word;
	json_t *value;
	void *next;
	json_object_foreach_safe(review->unknown_kinds, next, word, value)
		if (names_kind(word, ref))
			json_object_del(review->unknown_kinds, word);
}

static void add_loss(struct sv_review *review, struct sv_place place, struct sv_ref ref,
		     const char *how)
{
	sv_auto_free char *name = sv_ref_describe(ref);
	sv_auto_free char *loss = sv_format("%s%s", name, how);
	json_t *losses = sv_json_ensure_object_peek(review->losses, ref.kind);
	json_object_set_new(sv_json_ensure_object_peek(losses, loss),
			    place.local ? SV_MANAGEMENT.cluster : place.cluster, json_true());
}

static bool has_unknown_kinds(struct sv_review *review)
{
	pthread_mutex_lock(&review->lock);
	bool unknown = json_object_size(review->unknown_kinds);
	pthread_mutex_unlock(&review->lock);
	return unknown;
}

static void learn_served(struct sv_review *review, struct sv_api *api)
{
	sv_auto_error ignored = {0}; /* another cluster may have the kind */
	const struct sv_kinds *kinds = api ? sv_api_kinds_peek(api, &ignored) : NULL;
	pthread_mutex_lock(&review->lock);
	for (size_t i = 0; kinds && i < kinds->count; i++)
		learn_kind(review,
			   (struct sv_ref){kinds->kinds[i].api_version, kinds->kinds[i].kind});
	pthread_mutex_unlock(&review->lock);
}

static void learn_built_in(struct sv_review *review)
{
	json_auto_t *discovery = sv_builtin_discovery(NULL, true);
	sv_json_each_member(api_version, kinds, sv_at(discovery, "served"))
		sv_json_each_member(kind, facts, kinds)
			learn_kind(review, (struct sv_ref){api_version, kind});
	learn_kind(review, sv_release_ref("", ""));
}

void sv_protect_begin(struct sv_review *review)
{
	json_auto_t *words = words_of(&review->scan->options);
	if (!json_array_size(words))
		return;
	sv_json_each(word, words)
		json_object_set_new(review->unknown_kinds, sv_json_text_peek(word), json_true());
	learn_built_in(review);
	sv_auto_lease lease = sv_cache_lease(review->scan->access.cache);
	learn_served(review, lease.api);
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
		pthread_mutex_lock(&review->lock);
		learn_kind(review, ref);
		if (lost)
			add_loss(review, place, ref, step->removes ? "" : " (recreated by force)");
		pthread_mutex_unlock(&review->lock);
	}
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
	pthread_mutex_lock(&review->lock);
	sv_json_each(belonging, belongings)
		if (is_protected(words, sv_ref_from_json(belonging)))
			add_loss(review, place, sv_ref_from_json(belonging), how);
	pthread_mutex_unlock(&review->lock);
	place.object = (struct sv_ref){0};
	sv_json_each(entry, unlisted)
		if (may_be_protected(words, entry))
			sv_findings_gap_format(
				findings, place, sv_code_from_reason(sv_text_at(entry, "reason")),
				"--protect cannot tell what goes with %s: %s could not be listed",
				container, sv_or(sv_text_at(entry, "kind"), "some kinds"));
}

/* These tell of clusters with no way in too. */
static void learn_deployed(struct sv_review *review, const struct sv_cluster *cluster)
{
	json_auto_t *kinds = json_object();
	for (size_t i = 0; i < cluster->summary_count; i++)
		sv_sweep_expect(kinds, cluster->summaries[i]);
	sv_json_each_member(name, kind, kinds)
		learn_kind(review, sv_ref_from_json(kind));
}

static void ask_cluster(struct sv_job *job)
{
	sv_auto_error ignored = {0};
	if (has_unknown_kinds(job->context))
		learn_served(job->context, sv_job_api_peek(job, &ignored));
}

/* A custom kind may exist only on clusters that this change does not reach. */
static void ask_clusters(struct sv_review *review, bool reached)
{
	const struct sv_fleet *fleet = review->scan->fleet;
	struct sv_tasks tasks = {0};
	for (size_t i = 0; has_unknown_kinds(review) && i < fleet->cluster_count; i++) {
		const struct sv_cluster *cluster = fleet->clusters[i];
		if (cluster->ready && !cluster->down &&
		    sv_review_has_reached(review, cluster) == reached)
			sv_tasks_add(&tasks, cluster, NULL);
	}
	sv_scan_each(review->scan, tasks, (struct sv_work){ask_cluster, review});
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
	const struct sv_fleet *fleet = review->scan->fleet;
	for (size_t i = 0; has_unknown_kinds(review) && i < fleet->cluster_count; i++)
		learn_deployed(review, fleet->clusters[i]);
	ask_clusters(review, true);
	ask_clusters(review, false);
	json_auto_t *unknown = sv_json_sorted_keys(review->unknown_kinds);
	if (json_array_size(unknown)) {
		sv_auto_free char *words = sv_json_join(unknown, ",");
		return sv_fail(err, SV_INVALID,
			       "--protect %s: no cluster that answers has such a kind; check its "
			       "spelling with kubectl api-resources",
			       words);
	}
	json_auto_t *kinds = sv_json_sorted_keys(review->losses);
	sv_json_each(kind, kinds) {
		const char *name = sv_json_text_peek(kind);
		sv_auto_free char *losses = describe_losses(sv_at(review->losses, name));
		sv_findings_limit(findings, "protect", "%s is protected, and the change deletes %s",
				  name, losses);
	}
	return true;
}
