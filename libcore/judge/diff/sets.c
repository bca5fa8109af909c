#include "judge/diff/sets.h"

#include "base/text.h"
#include "doc/selector.h"

static char *key_of(const struct sv_cluster *cluster)
{
	return sv_format("%s/%s", cluster->type, cluster->id);
}

static void add_candidate(json_t *candidates, const struct sv_cluster *cluster)
{
	if (!cluster || !cluster->object || !cluster->ready || cluster->down || cluster->deleting)
		return;
	sv_auto_free char *key = key_of(cluster);
	json_object_set_new(candidates, key, sv_ref_to_json(sv_ref_of(cluster->object)));
}

static json_t *candidates_of(const json_t *set, const struct sv_fleet *fleet, struct sv_error *err)
{
	sv_auto(sv_selector_freep) struct sv_selector *selector =
		sv_selector_from_json(sv_at(set, "spec", "clusterSelector"), err);
	if (!selector)
		return NULL;
	const char *home = sv_object_namespace(set);
	json_t *candidates = json_object();
	for (size_t i = 0; !sv_selector_is_empty(selector) && i < fleet->cluster_count; i++) {
		const struct sv_cluster *cluster = fleet->clusters[i];
		if ((!*home || sv_equal(home, cluster->namespace)) &&
		    sv_selector_matches(selector, sv_at(cluster->object, "metadata", "labels")))
			add_candidate(candidates, cluster);
	}
	sv_json_each(named, sv_at(set, "spec", "clusterRefs")) {
		json_auto_t *reference = json_deep_copy(named);
		sv_json_set_text(reference, "namespace", home);
		add_candidate(candidates, sv_fleet_cluster_by_ref_peek(fleet, reference));
	}
	return candidates;
}

json_t *sv_set_select(const json_t *set, const struct sv_fleet *fleet, bool *arbitrary,
		      struct sv_error *err)
{
	json_auto_t *candidates = candidates_of(set, fleet, err);
	if (!candidates)
		return NULL;
	json_int_t most = sv_integer_at(set, "spec", "maxReplicas");
	size_t places = most > 0 ? (size_t)most : 0;
	json_t *selected = json_array();
	sv_json_each(reference, sv_at(set, "status", "selectedClusterRefs")) {
		const struct sv_cluster *cluster = sv_fleet_cluster_by_ref_peek(fleet, reference);
		sv_auto_free char *key = cluster ? key_of(cluster) : NULL;
		if (key && json_array_size(selected) < places && !json_object_del(candidates, key))
			json_array_append_new(selected, json_deep_copy(reference));
	}
	size_t vacant = places - json_array_size(selected);
	*arbitrary = vacant && json_object_size(candidates) > vacant;
	sv_json_each_member(key, reference, candidates)
		if (json_array_size(selected) < places)
			json_array_append(selected, reference);
	return selected;
}
