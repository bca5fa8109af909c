#include "commands/diff/proposed/sequels.h"

#include "controller/promotion.h"
#include "controller/trigger.h"
#include "desired/proposal/content.h"
#include "desired/source/sources.h"
#include "kube/lists.h"

struct sequel {
	struct sv_edits *edits;
	struct sv_proposed *cause;
	struct sv_management_cache *cache;
	struct sv_findings *findings;
	const char *name;
	const json_t *before; /* NULL when it is new */
	const json_t *after;  /* NULL when it is deleted */
	json_t *origin;
};

static SV_PRINTF(3) void give_up(const struct sequel *sequel, enum sv_code code, const char *format,
				 ...)
{
	sv_auto_free char *why = SV_FORMATTED(format);
	sequel->cause->used = true;
	sv_findings_gap_format(sequel->findings, SV_MANAGEMENT, code, "%s: %s",
			       sequel->cause->label, why);
}

/* NULL, with a gap, when they cannot be listed. */
static json_t *profiles_labelled(const struct sequel *sequel, const char *label)
{
	/* A snapshot can answer only the list that it saved. */
	sv_auto(sv_list_clear) struct sv_list list = {SV_CONFIG_API, "ClusterProfile",
						      .skip_managed_fields = true};
	if (!sv_cache_list(sequel->cache, &list, 1)) {
		give_up(sequel, list.error.code, "cannot find its profiles: %s", list.error.text);
		return NULL;
	}
	json_t *profiles = json_array();
	sv_json_each(profile, list.items)
		if (sv_equal(sv_object_label(profile, label), sequel->name) &&
		    !sv_object_is_deleting(profile))
			json_array_append(profiles, profile);
	return profiles;
}

static void remove_object(const struct sequel *sequel, const json_t *object)
{
	sequel->cause->used = true;
	sv_edits_remove(sequel->edits, sv_ref_of(object), sequel->origin);
}

static void follow_deleted_promotion(const struct sequel *sequel, const json_t *profile)
{
	if (!sv_promotion_takes_along(sequel->before, profile))
		return;
	remove_object(sequel, profile);
	if (sv_true_at(sequel->before, "spec", "preserveClusterProfilesOnDelete"))
		sv_findings_note(sequel->findings, SV_NO_PLACE,
				 "%s: despite preserveClusterProfilesOnDelete, Kubernetes deletes "
				 "the profiles that it owns; delete it with --cascade=orphan",
				 sequel->cause->label);
}

static void follow_promotion(const struct sequel *sequel)
{
	json_auto_t *profiles = profiles_labelled(sequel, SV_PROMOTION_LABEL);
	sv_json_each(profile, profiles) {
		if (!sequel->after)
			follow_deleted_promotion(sequel, profile);
		else if (sv_promotion_drops(sequel->after, profile))
			remove_object(sequel, profile);
	}
	const json_t *stages = sv_at(sequel->after, "spec", "stages");
	for (size_t i = 0; i < json_array_size(stages); i++) {
		json_auto_t *profile = sv_stage_profile(sequel->after, json_array_get(stages, i));
		sv_auto_free char *hold = sv_stage_hold(sequel->after, i);
		json_auto_t *origin = json_deep_copy(sequel->origin);
		sv_json_set_text(origin, "hold", hold);
		sequel->cause->used = true;
		sv_edits_write(sequel->edits, profile, origin);
	}
}

static json_t *profile_part(const json_t *trigger)
{
	json_auto_t *part = sv_trigger_profile_part(sv_at(trigger, "spec"));
	return sv_spec_defaulted(part);
}

static const char *instantiated_source_peek(const struct sequel *sequel, const json_t *sources)
{
	sv_json_each(source, sources) {
		sv_auto_error ignored = {0}; /* the render meets the same failure */
		const json_t *object =
			sv_cache_get_peek(sequel->cache, sv_source_ref(source), &ignored);
		if (sv_object_has_annotation(object, SV_INSTANTIATE))
			return sv_text_at(source, "name");
	}
	return NULL;
}

static void edit_triggered(const struct sequel *sequel, struct sv_trigger_edit edit,
			   const json_t *live)
{
	json_auto_t *new_sources = edit.new_sources = json_array();
	json_auto_t *profile = sv_object_content(live);
	sv_json_copy_member(profile, live, "apiVersion");
	sv_json_set_text(sv_json_ensure_object_peek(profile, "metadata"), "name",
			 sv_object_name(live));
	const char *member = sv_trigger_carry_over(&edit, profile);
	const char *source = member ? NULL : instantiated_source_peek(sequel, new_sources);
	if (member || source)
		give_up(sequel, SV_UNSUPPORTED,
			"what its profiles get of %s%s depends on their events, and is not "
			"predicted",
			member ? "the edit of spec." : "the source ", member ? member : source);
	else
		sv_edits_write(sequel->edits, profile, sequel->origin);
}

static void follow_trigger(const struct sequel *sequel)
{
	json_auto_t *profiles = profiles_labelled(sequel, SV_TRIGGER_LABEL);
	if (!sequel->after) {
		sv_json_each(profile, profiles)
			remove_object(sequel, profile);
		return;
	}
	sequel->cause->used = true;
	json_auto_t *before = profile_part(sequel->before);
	json_auto_t *after = profile_part(sequel->after);
	const char *other = sv_trigger_other_edit_peek(sv_at(sequel->before, "spec"),
						       sv_at(sequel->after, "spec"));
	if (!other && sv_json_equal(before, after))
		return;
	if (!sequel->before || !json_array_size(profiles)) {
		give_up(sequel, SV_UNSUPPORTED, "the profiles that events bring are not predicted");
		return;
	}
	if (other)
		give_up(sequel, SV_UNSUPPORTED,
			"after the edit of spec.%s, events decide which profiles it has; that is "
			"not predicted",
			other);
	sv_json_each(profile, profiles)
		edit_triggered(sequel, (struct sv_trigger_edit){before, after}, profile);
}

static void follow_deleted_namespace(const struct sequel *sequel)
{
	static const char *const kinds[][2] = {
		{SV_CONFIG_API, "Profile"},
		{SV_LIB_API, "SveltosCluster"},
		{SV_CAPI_ANY_VERSION, "Cluster"},
		{SV_LIB_API, "Set"},
		{"v1", "ConfigMap"},
		{"v1", "Secret"},
		{SV_FLUX_ANY_VERSION, "GitRepository"},
		{SV_FLUX_ANY_VERSION, "OCIRepository"},
		{SV_FLUX_ANY_VERSION, "Bucket"},
	};
	sv_auto_lists lists = {0};
	for (size_t i = 0; i < SV_COUNT(kinds); i++)
		sv_lists_add(&lists, (struct sv_list){kinds[i][0], kinds[i][1], sequel->name,
						      .metadata_only = true});
	sv_cache_list(sequel->cache, lists.all, lists.count);
	for (size_t i = 0; i < lists.count; i++) {
		const struct sv_error *error = &lists.all[i].error;
		if (error->code && !sv_error_is_absence(error))
			give_up(sequel, error->code, "cannot tell what goes with it: %s",
				error->text);
		sv_json_each(object, lists.all[i].items)
			remove_object(sequel, object);
	}
}

static bool edits_any(const json_t *before, const json_t *after, const char *const *keys)
{
	for (; *keys; keys++)
		if (!sv_json_equal(sv_at(before, *keys), sv_at(after, *keys)))
			return true;
	return false;
}

static bool refetches(const struct sequel *sequel)
{
	return sv_flux_kind_peek(sv_text_at(sequel->cause->name, "kind")) && sequel->before &&
	       sequel->after &&
	       edits_any(sv_at(sequel->before, "spec"), sv_at(sequel->after, "spec"),
			 SV_WORDS("url", "ref", "ignore", "include", "sparseCheckout",
				  "recurseSubmodules", "layerSelector", "endpoint", "bucketName",
				  "prefix"));
}

/* NULL when the object starts nothing that we cannot follow. */
static const char *unforeseeable_peek(const struct sequel *sequel)
{
	const json_t *name = sequel->cause->name;
	bool instantiated = sv_object_has_annotation(sequel->before, SV_INSTANTIATE);
	bool instantiates = sv_object_has_annotation(sequel->after, SV_INSTANTIATE);
	if (sequel->before && sequel->after && instantiated == instantiates &&
	    !edits_any(sequel->before, sequel->after, SV_WORDS("spec", "data")))
		return NULL;
	if (sv_object_is(name, SV_LIB_GROUP, "EventSource") && sequel->before)
		return "events decide which profiles come of it";
	if (sv_object_is(name, SV_LIB_GROUP, "Classifier") ||
	    sv_object_is(name, SV_LIB_GROUP, "ManagementClusterClassifier"))
		return "it labels clusters, which may change what they get";
	if (instantiated || instantiates)
		return "EventTriggers run it as a template of their events";
	if (!sequel->after && sv_is_crd(sv_ref_from_json(name)) &&
	    sv_ends(sequel->name, ".projectsveltos.io"))
		return "all objects of that kind go with it";
	return NULL;
}

void sv_sequels_add(struct sv_edits *edits, struct sv_proposed *cause,
		    struct sv_management_cache *cache, struct sv_findings *findings)
{
	struct sv_ref ref = sv_ref_from_json(cause->name);
	sv_auto_error ignored = {0};
	json_auto_t *origin = sv_edit_following(cause);
	const struct sequel sequel = {
		edits,
		cause,
		cache,
		findings,
		ref.name,
		sv_cache_get_live_peek(cache, ref, &ignored),
		cause->deleted ? NULL : sv_cache_get_peek(cache, ref, &ignored),
		origin,
	};
	if (sv_object_is(cause->name, SV_CONFIG_GROUP, "ClusterPromotion"))
		follow_promotion(&sequel);
	else if (sv_object_is(cause->name, SV_LIB_GROUP, "EventTrigger"))
		follow_trigger(&sequel);
	else if (cause->deleted && sv_object_is(cause->name, "", "Namespace"))
		follow_deleted_namespace(&sequel);
	cause->refetches = refetches(&sequel);
	const char *unforeseeable = unforeseeable_peek(&sequel);
	if (unforeseeable)
		give_up(&sequel, SV_UNSUPPORTED, "%s; that is not predicted", unforeseeable);
}
