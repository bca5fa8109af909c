#include "commands/diff/review/known_kinds.h"

#include "base/text.h"
#include "commands/diff/review/reach.h"
#include "commands/stale/sweep.h"
#include "fleet/identity.h"
#include "fleet/kind_names.h"
#include "kube/snapshot/builtin.h"

/* A release has no group, so a word with one means Flux's kind of that name. */
bool sv_word_names_kind(const char *word, struct sv_ref ref)
{
	return sv_kind_is_named(word, ref.api_version, ref.kind) &&
	       (*ref.api_version || !strchr(word, '.'));
}

void sv_known_kinds_add(struct sv_review *review, struct sv_ref ref)
{
	const char *word;
	json_t *value;
	void *next;
	pthread_mutex_lock(&review->lock);
	json_object_foreach_safe(review->unknown_kinds, next, word, value)
		if (sv_word_names_kind(word, ref))
			json_object_del(review->unknown_kinds, word);
	pthread_mutex_unlock(&review->lock);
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
	for (size_t i = 0; kinds && i < kinds->count; i++)
		sv_known_kinds_add(
			review, (struct sv_ref){kinds->kinds[i].api_version, kinds->kinds[i].kind});
}

static void learn_built_in(struct sv_review *review)
{
	json_auto_t *discovery = sv_builtin_discovery(NULL, true);
	sv_json_each_member(api_version, kinds, sv_at(discovery, "served"))
		sv_json_each_member(kind, facts, kinds)
			sv_known_kinds_add(review, (struct sv_ref){api_version, kind});
	sv_known_kinds_add(review, sv_release_ref("", ""));
}

void sv_known_kinds_begin(struct sv_review *review, const json_t *words)
{
	sv_json_each(word, words)
		json_object_set_new(review->unknown_kinds, sv_json_text_peek(word), json_true());
	learn_built_in(review);
	sv_auto_lease lease = sv_cache_lease(review->scan->access.cache);
	learn_served(review, lease.api);
}

/* These tell of clusters with no way in too. */
static void learn_deployed(struct sv_review *review, const struct sv_cluster *cluster)
{
	json_auto_t *kinds = json_object();
	for (size_t i = 0; i < cluster->summary_count; i++)
		sv_sweep_expect(kinds, cluster->summaries[i]);
	sv_json_each_member(name, kind, kinds)
		sv_known_kinds_add(review, sv_ref_from_json(kind));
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

bool sv_known_kinds_check(struct sv_review *review, struct sv_error *err)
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
	return true;
}
