#include "karmada/policy/affinity.h"

#include "base/text.h"
#include "doc/selector.h"

bool sv_labels_selected(const json_t *label_selector, const json_t *object)
{
	sv_auto_error invalid = {0};
	sv_auto(sv_selector_freep) struct sv_selector *selector =
		sv_selector_from_json(label_selector, &invalid);
	return selector && sv_selector_matches(selector, sv_at(object, "metadata", "labels"));
}

static bool field_is_among(const json_t *cluster, const char *field, const json_t *values)
{
	if (!sv_equal(field, "zone")) {
		const char *value = sv_text_at(cluster, "spec", field);
		return *value && sv_json_has_text(values, value);
	}
	sv_json_each(zone, sv_at(cluster, "spec", "zones"))
		if (sv_json_has(values, zone))
			return true;
	return false;
}

bool sv_affinity_admits(const json_t *affinity, const json_t *cluster)
{
	const char *name = sv_object_name(cluster);
	const json_t *names = sv_at(affinity, "clusterNames");
	if (sv_json_has_text(sv_at(affinity, "exclude"), name) ||
	    (json_array_size(names) && !sv_json_has_text(names, name)))
		return false;
	/* The webhook allows no operators but In and NotIn. */
	sv_json_each(term, sv_at(affinity, "fieldSelector", "matchExpressions"))
		if (field_is_among(cluster, sv_text_at(term, "key"), sv_at(term, "values")) !=
		    sv_equal(sv_text_at(term, "operator"), "In"))
			return false;
	return sv_labels_selected(sv_at(affinity, "labelSelector"), cluster);
}

static bool is_tolerated(const json_t *taint, const json_t *tolerations)
{
	const char *key = sv_text_at(taint, "key");
	const char *effect = sv_text_at(taint, "effect");
	sv_json_each(toleration, tolerations)
		if (sv_equal(sv_or(sv_text_at(toleration, "key"), key), key) &&
		    sv_equal(sv_or(sv_text_at(toleration, "effect"), effect), effect) &&
		    (sv_equal(sv_text_at(toleration, "operator"), "Exists") ||
		     sv_equal(sv_text_at(toleration, "value"), sv_text_at(taint, "value"))))
			return true;
	return false;
}

const json_t *sv_untolerated_taint_peek(const json_t *cluster, const json_t *tolerations)
{
	sv_json_each(taint, sv_at(cluster, "spec", "taints"))
		if (sv_one_of(sv_text_at(taint, "effect"), "NoSchedule", "NoExecute") &&
		    !is_tolerated(taint, tolerations))
			return taint;
	return NULL;
}

bool sv_member_serves(const json_t *cluster, const char *api_version, const char *kind)
{
	const json_t *group = sv_json_find_peek(sv_at(cluster, "status", "apiEnablements"),
						"groupVersion", api_version);
	return sv_json_find_peek(sv_at(group, "resources"), "kind", kind) != NULL;
}
