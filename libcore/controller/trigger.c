#include "controller/trigger.h"

#include "base/text.h"
#include "doc/json_text.h"
#include "doc/object.h"
#include "template/template.h"

#define DESTINATION "destinationClusterSelector"

static const char *const *const copied = SV_WORDS(
	"syncMode", "tier", "continueOnConflict", "reloader", "maxUpdate", "stopMatchingBehavior",
	"dependsOn", "preDeployChecks", "validateHealths", "preDeleteChecks", "postDeleteChecks",
	"patches", "driftExclusions", "extraLabels", "extraAnnotations");
static const char *const *const templated = SV_WORDS(
	"policyRefs", "helmCharts", "kustomizationRefs", "templateResourceRefs", "patchesFrom");

json_t *sv_trigger_profile_part(const json_t *spec)
{
	json_t *part = json_object();
	sv_json_each_member(key, value, spec)
		if (sv_among(key, copied) || sv_among(key, templated))
			json_object_set_new(part, key, json_deep_copy(value));
	if (json_object_size(sv_at(spec, DESTINATION)))
		json_object_set_new(part, "clusterSelector",
				    json_deep_copy(sv_at(spec, DESTINATION)));
	return part;
}

static bool is_unset(const char *key, const json_t *value)
{
	const char *text = sv_json_text_peek(value);
	return (!*text || (sv_equal(key, "cloudEventAction") && sv_equal(text, "Create"))) &&
	       !json_is_true(value) && !json_array_size(value) && !json_object_size(value);
}

static json_t *without_default_options(const json_t *value)
{
	json_t *copy = json_deep_copy(value);
	sv_json_each(generator, copy)
		if (json_is_false(sv_at(generator, "optional")))
			json_object_del(generator, "optional");
	return copy;
}

static bool is_other_edit(const char *key, const json_t *before, const json_t *after)
{
	bool unset_before = is_unset(key, sv_at(before, key));
	bool unset_after = is_unset(key, sv_at(after, key));
	if (sv_among(key, copied) || sv_among(key, templated))
		return false;
	/* Without that selector, each profile names the cluster of its event. */
	if (unset_before || unset_after || sv_equal(key, DESTINATION))
		return unset_before != unset_after;
	json_auto_t *left = without_default_options(sv_at(before, key));
	json_auto_t *right = without_default_options(sv_at(after, key));
	return !sv_json_equal(left, right);
}

const char *sv_trigger_other_edit_peek(const json_t *before, const json_t *after)
{
	sv_json_each_member(key, value, after)
		if (is_other_edit(key, before, after))
			return key;
	sv_json_each_member(key, value, before)
		if (is_other_edit(key, before, after))
			return key;
	return NULL;
}

static bool needs_event(const json_t *value)
{
	sv_auto_free char *text = value ? sv_json_dump(value, SV_JSON_PLAIN) : NULL;
	return text && sv_template_has_actions(text);
}

static bool is_source(const json_t *value)
{
	return sv_one_of(sv_text_at(value, "kind"), "ConfigMap", "Secret") && sv_at(value, "name");
}

struct carrying {
	const struct sv_trigger_edit *edit;
	const char *namespace; /* of the event's cluster, for a source that names none */
	bool known;
};

static void resolve_sources(struct carrying *carrying, json_t *value)
{
	if (is_source(value)) {
		if (!*sv_text_at(value, "namespace"))
			sv_json_set_text(value, "namespace", carrying->namespace);
		json_array_append_new(carrying->edit->new_sources, json_deep_copy(value));
	}
	sv_json_each(element, value)
		resolve_sources(carrying, element);
	sv_json_each_member(key, member, value)
		resolve_sources(carrying, member);
}

static json_t *take_as_written(struct carrying *carrying, const json_t *value)
{
	json_t *copy = json_deep_copy(value);
	carrying->known &= !needs_event(value);
	resolve_sources(carrying, copy);
	return copy;
}

static const json_t *made_of_peek(const json_t *before, const json_t *made, const json_t *element)
{
	for (size_t i = 0; i < json_array_size(before); i++)
		if (sv_json_equal(json_array_get(before, i), element))
			return json_array_get(made, i);
	return NULL;
}

/* `made` came of `before`. What the edit leaves alone keeps the value that the event gave it. */
static json_t *carry(struct carrying *carrying, const json_t *before, const json_t *after,
		     const json_t *made)
{
	if (sv_json_equal(before, after))
		return json_deep_copy(made);
	if (json_is_object(after) && json_is_object(made) && !is_source(after)) {
		json_t *object = json_object();
		sv_json_each_member(key, value, after)
			json_object_set_new(
				object, key,
				carry(carrying, sv_at(before, key), value, sv_at(made, key)));
		return object;
	}
	if (!json_is_array(after) || json_array_size(made) != json_array_size(before))
		return take_as_written(carrying, after);
	json_t *array = json_array();
	for (size_t i = 0; i < json_array_size(after); i++) {
		const json_t *element = json_array_get(after, i);
		const json_t *kept = made_of_peek(before, made, element);
		json_array_append_new(array, kept ? json_deep_copy(kept)
						  : carry(carrying, json_array_get(before, i),
							  element, json_array_get(made, i)));
	}
	return array;
}

static bool remove_reference(json_t *references, const json_t *written, const char *namespace)
{
	for (size_t i = 0; i < json_array_size(references); i++) {
		const json_t *made = json_array_get(references, i);
		if (sv_equal(sv_text_at(made, "kind"), sv_text_at(written, "kind")) &&
		    sv_equal(sv_text_at(made, "name"), sv_text_at(written, "name")) &&
		    sv_equal(sv_text_at(made, "path"), sv_text_at(written, "path")) &&
		    sv_equal(sv_text_at(made, "deploymentType"),
			     sv_text_at(written, "deploymentType")) &&
		    sv_equal(sv_text_at(made, "namespace"),
			     sv_or(sv_text_at(written, "namespace"), namespace)))
			return json_array_remove(references, i) == 0;
	}
	return false;
}

/* A profile lists them in no order, so one is found only by a name that is no template. */
static json_t *carry_policy_refs(struct carrying *carrying, const json_t *before,
				 const json_t *after, const json_t *made)
{
	json_t *references = made ? json_deep_copy(made) : json_array();
	sv_json_each(reference, before)
		if (!sv_json_has(after, reference))
			carrying->known &=
				remove_reference(references, reference, carrying->namespace);
	sv_json_each(reference, after)
		if (!sv_json_has(before, reference))
			json_array_append_new(references, take_as_written(carrying, reference));
	return references;
}

static bool carry_member(const struct sv_trigger_edit *edit, json_t *profile, const char *key)
{
	json_t *spec = sv_json_ensure_object_peek(profile, "spec");
	const json_t *before = sv_at(edit->before, key), *after = sv_at(edit->after, key);
	struct carrying carrying = {
		edit, sv_object_label(profile, SV_TRIGGER_KEY("clusterNamespace")), true};
	if (sv_json_equal(before, after))
		return true;
	if (!after || !sv_among(key, templated))
		sv_json_mirror_member(spec, edit->after, key);
	else if (sv_equal(key, "policyRefs"))
		json_object_set_new(spec, key,
				    carry_policy_refs(&carrying, before, after, sv_at(spec, key)));
	else
		json_object_set_new(spec, key, carry(&carrying, before, after, sv_at(spec, key)));
	return carrying.known;
}

const char *sv_trigger_carry_over(const struct sv_trigger_edit *edit, json_t *profile)
{
	sv_json_each_member(key, value, edit->after)
		if (!carry_member(edit, profile, key))
			return key;
	sv_json_each_member(key, value, edit->before)
		if (!sv_at(edit->after, key))
			carry_member(edit, profile, key);
	return NULL;
}
