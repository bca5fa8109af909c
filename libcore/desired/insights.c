#include "desired/insights.h"

#include <pthread.h>
#include <string.h>

#include "base/encoding.h"
#include "base/text.h"
#include "desired/checksums.h"
#include "desired/decoy.h"
#include "desired/helm/steps.h"
#include "desired/source/secret_values.h"
#include "desired/vocabulary.h"
#include "doc/masking/secret_data.h"

struct sv_insights {
	pthread_mutex_t lock;
	json_t *releases; /* by key_of(): the set of what is true of it */
	json_t *words;
	struct sv_checksums checksums;
};

struct sv_insights *sv_insights_new(void)
{
	struct sv_insights *insights = sv_alloc(1, sizeof(*insights));
	*insights = (struct sv_insights){PTHREAD_MUTEX_INITIALIZER, json_object(), json_object(),
					 sv_checksums_start()};
	return insights;
}

void sv_insights_free(struct sv_insights *insights)
{
	if (!insights)
		return;
	pthread_mutex_destroy(&insights->lock);
	json_decref(insights->releases);
	json_decref(insights->words);
	sv_checksums_clear(&insights->checksums);
	free(insights);
}

/* What holds for a manifest in one cluster holds for its equal in another. */
static char *key_of(const struct sv_release *stored)
{
	sv_auto_free char *digest = sv_sha256_hex(stored->manifest, strlen(stored->manifest));
	return sv_format("%s %s %s", stored->chart, stored->version, digest);
}

static bool is_explained(const struct sv_wanted_release *release)
{
	return release->rendered && release->action == SV_RELEASE_NOTHING &&
	       !release->values_replaced && !release->lost_secret &&
	       !sv_lookups_found_foreign_secret(release->recipe->lookups);
}

static void note_release(struct sv_insights *insights, const struct sv_wanted_release *release)
{
	sv_auto_free char *key = key_of(release->stored);
	pthread_mutex_lock(&insights->lock);
	json_t *known = sv_json_ensure_object_peek(insights->releases, key);
	if (release->given_secrets)
		json_object_set_new(known, "givenSecrets", json_true());
	if (is_explained(release))
		json_object_set_new(known, "explained", json_true());
	if (release->has_all_crds)
		json_object_set_new(known, "hasAllCrds", json_true());
	pthread_mutex_unlock(&insights->lock);
}

static bool needs_words(const struct sv_wanted_release *release)
{
	return release && release->stored &&
	       (release->given_secrets || (release->stored->may_look_up && !is_explained(release)));
}

/*
 * If the chart now finds no Secret but its own, all that it renders is free of others', be they
 * gone or not. Its own are searched for like any other.
 */
static json_t *public_render(const struct sv_desired *desired, const struct sv_wanted *wanted)
{
	const struct sv_wanted_release *release = wanted->release;
	if (release->given_secrets || sv_lookups_found_foreign_secret(release->recipe->lookups))
		wanted = sv_wanted_decoy_peek(desired, wanted);
	json_t *object = wanted ? json_deep_copy(wanted->hashed) : NULL;
	if (sv_object_is_secret(object))
		sv_secret_mask_data(object);
	return object;
}

static bool has_found_only_its_own(const struct sv_wanted_release *release)
{
	return release && release->stored && release->rendered &&
	       json_array_size(release->recipe->lookups->secrets) &&
	       !sv_lookups_found_foreign_secret(release->recipe->lookups);
}

/* Finding them decodes all of a chart's templates, and a release's objects come together. */
struct stored_words {
	const struct sv_release *release;
	json_t *words;
};

static json_t *stored_words_peek(struct stored_words *last, const struct sv_release *release)
{
	if (last->release != release) {
		json_decref(last->words);
		*last = (struct stored_words){release, sv_words_of_release(release)};
	}
	return last->words;
}

/* What a chart makes of its own Secret is as secret. Its checksums get stand-ins instead. */
static void collect_derived(struct sv_insights *insights, struct sv_secrets *collected,
			    const struct sv_desired *desired, const struct sv_wanted *wanted,
			    struct stored_words *last)
{
	if (sv_object_is_secret(wanted->object))
		return;
	const struct sv_wanted *decoy = sv_wanted_decoy_peek(desired, wanted);
	if (!decoy) {
		/* A stand-in for one that is public would later differ from the chart's. */
		json_auto_t *unexplained = sv_digests_in(wanted->hashed);
		sv_secrets_add_leaves(collected, unexplained);
		return;
	}
	pthread_mutex_lock(&insights->lock);
	sv_checksums_note_public(&insights->checksums, decoy->hashed);
	pthread_mutex_unlock(&insights->lock);
	if (sv_json_equal(decoy->hashed, wanted->hashed))
		return;
	json_t *stored = stored_words_peek(last, wanted->release->stored);
	json_auto_t *rendered = json_object();
	json_auto_t *digests = sv_digests_in(wanted->hashed);
	sv_words_add(rendered, decoy->hashed);
	sv_words_add(rendered, digests);
	sv_auto(sv_secrets_freep) struct sv_secrets *derived = sv_secrets_new();
	json_decref(sv_vocabulary_scrub((struct sv_vocabulary){stored, rendered}, wanted->hashed,
					&derived));
	sv_secrets_merge(collected, derived);
}

void sv_insights_gather(struct sv_insights *insights, struct sv_secrets *collected,
			const struct sv_desired *desired)
{
	for (size_t i = 0; i < desired->release_count; i++) {
		const struct sv_wanted_release *release = desired->releases[i];
		if (release->stored)
			note_release(insights, release);
		if (!has_found_only_its_own(release) || release->given_secrets)
			continue;
		pthread_mutex_lock(&insights->lock);
		for (size_t at = 0; at < release->stored_objects.count; at++)
			sv_checksums_note(&insights->checksums,
					  release->stored_objects.all[at].object, insights->words);
		pthread_mutex_unlock(&insights->lock);
	}
	struct stored_words last = {0};
	for (size_t i = 0; i < desired->objects.count; i++) {
		const struct sv_wanted *wanted = &desired->objects.all[i];
		if (!wanted->stored && has_found_only_its_own(wanted->release))
			collect_derived(insights, collected, desired, wanted, &last);
		if (wanted->stored || !needs_words(wanted->release))
			continue;
		json_auto_t *object = public_render(desired, wanted);
		pthread_mutex_lock(&insights->lock);
		sv_words_add(insights->words, object);
		pthread_mutex_unlock(&insights->lock);
	}
	json_decref(last.words);
}

struct sv_insight sv_insight_into(const struct sv_insights *insights,
				  const struct sv_release *stored)
{
	sv_auto_free char *key = key_of(stored);
	const json_t *known = sv_at(insights->releases, key);
	return (struct sv_insight){sv_true_at(known, "givenSecrets"),
				   sv_true_at(known, "explained"), sv_true_at(known, "hasAllCrds"),
				   insights->words};
}

void sv_insights_replace_checksums(const struct sv_insights *insights, json_t *leaf)
{
	if (insights)
		sv_checksums_replace(&insights->checksums, leaf);
}
