#include "commands/diff/review/contents.h"

#include "base/text.h"
#include "commands/diff/review/protect.h"
#include "commands/stale/sweep.h"
#include "judge/gate/belongings.h"
#include "judge/stale/leftover.h"

/* A Namespace or CRD that goes. */
struct container {
	struct sv_place place;
	const struct sv_cluster *cluster; /* NULL when it is in the management cluster */
	const json_t *deleted;            /* as keys, what is deleted in its own right */
	bool recreated;
};

/* {objects, unlisted}; the second as a sweep gives it. */
static json_t *read_contents(struct sv_api *api, struct sv_ref container)
{
	json_t *contents = json_object();
	json_t *unlisted = sv_json_ensure_array_peek(contents, "unlisted");
	json_auto_t *namespaces = json_pack("[o]", sv_json_string(container.name));
	struct sv_sweep sweep = {api, namespaces, .namespaced_only = true, .unlisted = unlisted};
	if (sv_is_crd(container))
		sweep = (struct sv_sweep){api, .definition = container.name, .unlisted = unlisted};
	sv_auto_findings ignored = {0}; /* `unlisted` says the same */
	json_object_set_new(contents, "objects", sv_sweep_run(&sweep, &ignored, SV_NO_PLACE));
	/* Events hold nothing that anybody would miss. */
	for (size_t i = json_array_size(unlisted); i-- > 0;)
		if (sv_equal(sv_text_at(json_array_get(unlisted, i), "kind"), "Event"))
			json_array_remove(unlisted, i);
	return contents;
}

/* Many clusters may share one Local object. */
static json_t *read_local_contents(struct sv_review *review, struct sv_api *api, struct sv_ref ref)
{
	sv_auto_free char *key = sv_ref_key(ref);
	pthread_mutex_lock(&review->contents_lock);
	if (!sv_at(review->local_contents, key))
		json_object_set_new(review->local_contents, key, read_contents(api, ref));
	json_t *contents = json_deep_copy(sv_at(review->local_contents, key));
	pthread_mutex_unlock(&review->contents_lock);
	return contents;
}

static void note_contents(const struct container *container, const json_t *belongings,
			  const json_t *unlisted, struct sv_findings *findings)
{
	struct sv_place place = container->place;
	sv_auto_free char *name = sv_ref_describe(place.object);
	sv_auto_free char *subject = sv_format(
		container->recreated ? "deleting %s%s before it is made again" : "deleting %s%s",
		name, place.local ? " in the management cluster" : "");
	json_auto_t *phrases = sv_belongings_describe(belongings, place.object);
	sv_json_each(phrase, phrases)
		sv_findings_topic_note(findings, place, SV_TOPIC_CONTENTS, "%s destroys %s",
				       subject, sv_json_text_peek(phrase));
	if (!json_array_size(unlisted))
		return;
	sv_auto_free char *kinds = sv_unlisted_describe(unlisted);
	sv_findings_topic_note(findings, place, SV_TOPIC_CONTENTS,
			       "%s may destroy what could not be listed (%s): %s", subject,
			       sv_text_at(json_array_get(unlisted, 0), "reason"), kinds);
}

static void weigh(struct sv_review *review, const struct container *container, struct sv_api *api,
		  struct sv_findings *findings)
{
	struct sv_ref ref = container->place.object;
	bool shown = sv_selects_object(review->scan->selection, ref);
	if (!shown && !json_array_size(review->scan->options.protect))
		return;
	json_auto_t *contents = container->cluster ? read_contents(api, ref)
						   : read_local_contents(review, api, ref);
	json_auto_t *belongings = sv_belongings_find(sv_at(contents, "objects"), container->deleted,
						     container->cluster);
	if (shown)
		note_contents(container, belongings, sv_at(contents, "unlisted"), findings);
	sv_protect_contents(review, container->place, belongings, sv_at(contents, "unlisted"),
			    findings);
}

static bool is_made_again(const struct sv_plan *plan, const struct sv_step *removal)
{
	const struct sv_step *other =
		sv_plan_namesakes_peek(plan, sv_step_ref(removal), removal->local);
	while (other && other->action != SV_WOULD_CREATE)
		other = other->next_namesake;
	return other != NULL;
}

static bool deletes(const struct sv_cluster_review *cluster, const struct sv_step *step)
{
	return step->action == SV_WOULD_DELETE && sv_review_covers_step(cluster, step);
}

static void add_key(json_t *keys, struct sv_ref ref)
{
	sv_auto_free char *key = sv_ref_key(ref);
	json_object_set_new(keys, key, json_true());
}

void sv_review_contents(const struct sv_cluster_review *cluster)
{
	const struct sv_plan *plan = cluster->plan;
	struct sv_job *job = cluster->job;
	json_auto_t *remote = json_object();
	json_auto_t *local = json_object();
	for (size_t i = 0; i < plan->count; i++)
		if (deletes(cluster, plan->steps[i]))
			add_key(plan->steps[i]->local ? local : remote,
				sv_step_ref(plan->steps[i]));
	for (size_t i = 0; i < plan->count; i++) {
		const struct sv_step *step = plan->steps[i];
		if (!sv_is_container(sv_step_ref(step)) || !deletes(cluster, step))
			continue;
		struct container container = {
			sv_place_object(step->intent->summary, step->feature, sv_step_ref(step)),
			step->local ? NULL : job->cluster, step->local ? local : remote,
			is_made_again(plan, step)};
		container.place.local = step->local;
		sv_auto_error ignored = {0}; /* the step was read through one of these */
		struct sv_api *api = step->local ? sv_client_management_peek(job->client)
						 : sv_client_api_peek(job->client, NULL, &ignored);
		weigh(cluster->review, &container,
		      api ? api : sv_client_api_peek(job->client, step->intent->summary, &ignored),
		      job->findings);
	}
}

void sv_review_management_contents(struct sv_review *review, struct sv_findings *findings)
{
	const struct sv_map *all = &review->changes->all;
	json_auto_t *deleted = json_object();
	for (size_t i = 0; i < all->count; i++) {
		const struct sv_proposed *proposed = all->values[i];
		if (proposed->deleted)
			add_key(deleted, sv_ref_from_json(proposed->name));
	}
	for (size_t i = 0; i < all->count; i++) {
		const struct sv_proposed *proposed = all->values[i];
		struct container container = {SV_MANAGEMENT, .deleted = deleted};
		container.place.object = sv_ref_from_json(proposed->name);
		/* One that follows from a deploy is in that cluster's plan. */
		if (!proposed->deleted || proposed->follows ||
		    !sv_is_container(container.place.object))
			continue;
		sv_auto_lease lease = sv_cache_lease(review->scan->access.cache);
		weigh(review, &container, lease.api, findings);
	}
}
