#include "commands/diff/review/settings.h"

#include "base/text.h"
#include "controller/stamps.h"
#include "fleet/identity.h"
#include "judge/gate/settings.h"

/* False when -c, -l or -p leaves the object out. */
static bool find_place(const struct sv_fleet *fleet, const json_t *object, struct sv_place *place)
{
	struct sv_ref ref = sv_ref_of(object);
	if (sv_object_is_profile(object)) {
		const struct sv_profile *profile =
			sv_fleet_profile_peek(fleet, ref.kind, ref.namespace, ref.name);
		place->profile = profile ? profile->id : NULL;
		return profile && profile->selected;
	}
	if (!sv_object_is_cluster(object)) {
		place->object = ref;
		return true;
	}
	const struct sv_cluster *cluster = sv_fleet_cluster_peek(
		fleet, sv_cluster_type_of_api_peek(ref.api_version), ref.namespace, ref.name);
	*place = sv_place_cluster(cluster);
	return cluster && cluster->selected;
}

static void note_object(const struct sv_review *review, const json_t *after,
			struct sv_findings *findings)
{
	const json_t *before = sv_review_earlier_peek(review, sv_ref_of(after));
	struct sv_place place = SV_NO_PLACE;
	if (!before || !find_place(review->scan->fleet, after, &place))
		return;
	/* What a Secret shapes is never laid over the management cluster, but may be there. */
	bool discreet = !review->scan->options.show_secrets &&
			sv_equal(sv_stamps_read(before).reference.kind, "Secret");
	sv_auto_free char *name = sv_ref_describe(sv_ref_of(after));
	const char *subject = place.cluster ? "the cluster" : sv_or(place.profile, name);
	json_auto_t *sentences = sv_settings_compare(before, after, discreet);
	sv_json_each(sentence, sentences)
		sv_findings_topic_note(findings, place, SV_TOPIC_SETTING, "%s %s", subject,
				       sv_json_text_peek(sentence));
}

void sv_review_settings(const struct sv_review *review, struct sv_findings *findings)
{
	sv_auto_free const json_t **changed = NULL;
	size_t count = 0;
	for (size_t i = 0; i < review->changes->all.count; i++) {
		const struct sv_proposed *proposed = review->changes->all.values[i];
		struct sv_ref ref = sv_ref_from_json(proposed->name);
		const json_t *after = proposed->deleted || proposed->refused ||
						      !sv_object_has_settings(proposed->name)
					      ? NULL
					      : sv_review_proposed_peek(review, ref);
		if (!after)
			continue;
		sv_cache_expect(review->scan->access.cache, sv_ref_of(after));
		*SV_APPEND(changed, count) = after;
	}
	for (size_t i = 0; i < count; i++)
		note_object(review, changed[i], findings);
}
