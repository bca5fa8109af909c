#include "report/mask.h"

#include "base/text.h"
#include "desired/search.h"
#include "desired/source/secret_values.h"
#include "doc/json_text.h"
#include "doc/masking/secret_data.h"
#include "doc/pointer.h"
#include "patch/defaults.h"

/* One version of the object on its way through the mask. */
struct mask_walk {
	const struct sv_mask *mask;
	const json_t *root;
	struct sv_buffer pointer;
	struct sv_buffer route; /* like the pointer, but the same when list items have moved */
	json_t *masked;         /* {route: the set of values masked there} */
	const json_t *others;   /* the same for the other version, or NULL */
	const char *mark;       /* for a masked value that the other version lacks */
};

/* One place, as each render has it. */
struct mask_place {
	struct sv_explanation renders[SV_MASK_MAX_RENDERS];
	const char *key;     /* NULL for a list's item */
	bool names_its_item; /* it is the "name" of a list's item */
};

static bool is_stamp(const char *pointer, const char *map)
{
	if (!sv_starts(pointer, map))
		return false;
	const char *key = pointer + strlen(map);
	if (!sv_starts(key, "projectsveltos.io~1"))
		return sv_one_of(key, "meta.helm.sh~1release-name",
				 "meta.helm.sh~1release-namespace",
				 "app.kubernetes.io~1managed-by");
	return sv_one_of(key + strlen("projectsveltos.io~1"), "reason", "reference-kind",
			 "reference-namespace", "reference-name", "reference-tier", "owner-kind",
			 "owner-name", "owner-tier", "clustersummary", "deploymenttype");
}

/* Identity, what the server sets, and the stamps other than the hash. */
static bool is_always_public(const struct mask_walk *walk)
{
	const char *pointer = sv_buffer_peek(&walk->pointer);
	return !walk->mask->of_values &&
	       (sv_one_of(pointer, "/apiVersion", "/kind", "/metadata/name", "/metadata/namespace",
			  "/metadata/uid", "/metadata/resourceVersion", "/metadata/generation",
			  "/metadata/creationTimestamp", "/metadata/deletionTimestamp") ||
		(sv_equal(pointer, "/type") && sv_object_is_secret(walk->root)) ||
		is_stamp(pointer, "/metadata/labels/") ||
		is_stamp(pointer, "/metadata/annotations/"));
}

/* targetPort and serviceAccount default to a copy of another field, which may be masked. */
static bool is_default(const struct mask_walk *walk, const struct mask_place *place,
		       const json_t *value)
{
	if (walk->mask->of_values || !place->key ||
	    sv_one_of(place->key, "targetPort", "serviceAccount"))
		return false;
	json_auto_t *usual = sv_default_at(walk->root, sv_buffer_peek(&walk->pointer));
	return usual && sv_json_equal(usual, value);
}

static bool is_masked(const struct mask_walk *walk, const struct mask_place *place,
		      enum sv_provenance provenance)
{
	if (provenance == SV_LIVE_ONLY)
		return walk->mask->guarded && !place->names_its_item;
	return provenance == SV_SECRET || provenance == SV_MAY_BE_SECRET;
}

/* Notes that `value` is masked here, and gives whether the other version has something else. */
static bool record(struct mask_walk *walk, const json_t *value)
{
	const char *route = sv_buffer_peek(&walk->route);
	sv_auto_free char *text = sv_json_dump(value, SV_JSON_GO);
	json_object_set_new(sv_json_ensure_object_peek(walk->masked, route), text, json_true());
	return sv_at(walk->others, route) && !sv_at(walk->others, route, text);
}

static json_t *mask_for(struct mask_walk *walk, const json_t *value)
{
	return json_string(record(walk, value) ? walk->mark : SV_MASK);
}

static json_t *searched(const struct mask_walk *walk, const json_t *leaf,
			enum sv_provenance provenance)
{
	json_t *result = json_deep_copy(leaf);
	const struct sv_mask *mask = walk->mask;
	for (size_t i = 0; provenance != SV_PUBLIC && i <= mask->count; i++) {
		json_t *scrubbed = sv_secrets_scrub_leaf(
			i < mask->count ? mask->secrets[i] : mask->strange, result);
		if (scrubbed) {
			json_decref(result);
			result = scrubbed;
		}
	}
	return result;
}

/* Masked lines in a row become one, since their number would tell of the value. */
static json_t *mask_text(struct mask_walk *walk, const struct mask_place *place, const json_t *text)
{
	json_auto_t *lines = sv_lines_of(text);
	size_t count = json_array_size(lines);
	sv_auto_free enum sv_provenance *provenances = sv_alloc(count, sizeof(*provenances));
	for (size_t i = 0; i < walk->mask->count; i++)
		sv_explain_lines(&place->renders[i], text, lines, provenances);
	sv_auto_buffer out = {0};
	for (size_t at = 0; at < count;) {
		size_t first = at;
		bool differs = false;
		for (; at < count && is_masked(walk, place, provenances[at]); at++)
			differs |= record(walk, json_array_get(lines, at));
		json_auto_t *line =
			at > first ? json_string(differs ? walk->mark : SV_MASK)
				   : searched(walk, json_array_get(lines, at), provenances[at]);
		at += at == first;
		sv_buffer_add(&out, first ? "\n" : "");
		sv_buffer_add_bytes(&out, json_string_value(line), json_string_length(line));
	}
	return sv_json_bytes(sv_buffer_peek(&out), out.length);
}

static json_t *mask_value(struct mask_walk *walk, struct mask_place place, const json_t *value);

/* `index` is used when `place` has no key. */
static json_t *mask_part(struct mask_walk *walk, const struct mask_place *place, size_t index,
			 const json_t *value)
{
	size_t pointer_length = walk->pointer.length, route_length = walk->route.length;
	if (place->key)
		sv_pointer_add(&walk->pointer, place->key);
	else
		sv_pointer_add_index(&walk->pointer, index);
	sv_pointer_add(&walk->route, place->key ? place->key : sv_text_at(value, "name"));
	json_t *masked = mask_value(walk, *place, value);
	sv_buffer_set_length(&walk->pointer, pointer_length);
	sv_buffer_set_length(&walk->route, route_length);
	return masked;
}

static json_t *mask_list(struct mask_walk *walk, const struct mask_place *place, const json_t *list)
{
	struct sv_explanation *items[SV_MASK_MAX_RENDERS] = {0};
	for (size_t i = 0; i < walk->mask->count; i++)
		items[i] = sv_explain_items(&place->renders[i], list);
	json_t *masked = json_array();
	for (size_t at = 0; at < json_array_size(list); at++) {
		struct mask_place item = {0};
		for (size_t i = 0; i < SV_MASK_MAX_RENDERS && items[i]; i++)
			item.renders[i] = items[i][at];
		json_array_append_new(masked, mask_part(walk, &item, at, json_array_get(list, at)));
	}
	for (size_t i = 0; i < SV_MASK_MAX_RENDERS; i++)
		free(items[i]);
	return masked;
}

/* `unrendered` is the provenance of a key that no render has. */
static bool is_key_masked(const struct mask_walk *walk, const struct mask_place *member,
			  enum sv_provenance unrendered)
{
	const char *parent = sv_buffer_peek(&walk->pointer);
	if (walk->mask->sealed)
		return *parent ? !sv_equal(parent, "/metadata") ||
					 !sv_one_of(member->key, "name", "namespace")
			       : !sv_one_of(member->key, "apiVersion", "kind", "metadata");
	bool rendered = false, found = false;
	for (size_t i = 0; i < walk->mask->count; i++) {
		const struct sv_explanation *render = &member->renders[i];
		if (render->wanted && render->decoy)
			return false;
		rendered |= render->wanted != NULL;
		found |= render->least < SV_MAY_BE_SECRET &&
			 sv_secrets_occur(walk->mask->secrets[i], member->key, strlen(member->key));
	}
	return rendered || found || unrendered == SV_MAY_BE_SECRET;
}

/* The members whose keys are masked become one. */
static json_t *mask_map(struct mask_walk *walk, const struct mask_place *place, const json_t *map)
{
	enum sv_provenance unrendered = SV_LIVE_ONLY;
	for (size_t i = 0; i < walk->mask->count; i++)
		unrendered = sv_provenance_max(unrendered,
					       sv_explain_other_keys(&place->renders[i], map));
	json_t *masked = json_object();
	/* Other maps have a schema's keys, which any Secret that holds a manifest would match. */
	bool searches_keys =
		walk->mask->undecoyed &&
		sv_one_of(place->key, "data", "stringData", "binaryData", "labels", "annotations");
	json_auto_t *nameless = json_object();
	sv_json_each_member(key, value, map) {
		struct mask_place member = {.key = key,
					    .names_its_item = !place->key && sv_equal(key, "name")};
		for (size_t i = 0; i < walk->mask->count; i++)
			member.renders[i] = sv_explain_member(&place->renders[i], key);
		if (is_key_masked(walk, &member, unrendered) ||
		    (searches_keys && sv_desired_secrets_spell(walk->mask->undecoyed, key)))
			json_object_set_new(nameless, key, json_deep_copy(value));
		else
			json_object_set_new(masked, key, mask_part(walk, &member, 0, value));
	}
	if (json_object_size(nameless))
		json_object_set_new(masked, SV_MASK, mask_for(walk, nameless));
	return masked;
}

/*
 * Gives the provenance of the value as a whole. A render that can explain a container part by part
 * is left out of that; any other hands its result down to the parts.
 */
static enum sv_provenance explain(const struct mask_walk *walk, struct mask_place *place,
				  const json_t *value, bool *rendered)
{
	bool container = json_is_object(value) || json_is_array(value);
	enum sv_provenance provenance = SV_LIVE_ONLY;
	for (size_t i = 0; i < walk->mask->count; i++) {
		struct sv_explanation *render = &place->renders[i];
		*rendered |= render->wanted != NULL;
		if (container && (!render->wanted || sv_explains_parts(render, value)))
			continue;
		enum sv_provenance own = sv_explain_whole(render, value);
		provenance = sv_provenance_max(provenance, own);
		if (container)
			*render = (struct sv_explanation){.least = own};
	}
	return provenance;
}

/* Without a decoy, the identity is searched for what a Secret may have put there. */
static json_t *public_copy(const struct mask_walk *walk, const json_t *value)
{
	const char *pointer = sv_buffer_peek(&walk->pointer);
	if (!json_is_string(value) || walk->mask->renders[0].decoy ||
	    !sv_one_of(pointer, "/apiVersion", "/kind", "/metadata/name", "/metadata/namespace"))
		return json_deep_copy(value);
	json_auto_t *shown = sv_ref_to_json(sv_mask_ref(walk->mask, sv_ref_of(walk->root)));
	return json_string(sv_text_at(shown, strrchr(pointer, '/') + 1));
}

static bool is_password(const struct mask_walk *walk, const struct mask_place *place,
			const json_t *value)
{
	return walk->mask->of_values && ((place->key && sv_value_is_password(place->key, value)) ||
					 sv_at(walk->mask->copied, sv_json_text_peek(value)));
}

static json_t *mask_value(struct mask_walk *walk, struct mask_place place, const json_t *value)
{
	bool rendered = false;
	enum sv_provenance provenance = explain(walk, &place, value, &rendered);
	bool shaped = place.renders[0].wanted && provenance == SV_SECRET;
	if (!shaped && is_always_public(walk))
		return public_copy(walk, value);
	if (!rendered && walk->mask->guarded && walk->mask->renders[0].wanted &&
	    is_default(walk, &place, value))
		return json_deep_copy(value);
	if (is_password(walk, &place, value))
		return mask_for(walk, value);
	if (json_is_string(value))
		return mask_text(walk, &place, value);
	if (json_is_object(value) && provenance != SV_SECRET)
		return mask_map(walk, &place, value);
	if (json_is_array(value) && provenance != SV_SECRET)
		return mask_list(walk, &place, value);
	return is_masked(walk, &place, provenance) ? mask_for(walk, value)
						   : searched(walk, value, provenance);
}

static json_t *mask_version(const struct sv_mask *mask, const json_t *object, json_t *masked,
			    const json_t *others, const char *mark)
{
	if (!object || !mask->count)
		return json_deep_copy(object);
	struct mask_walk walk = {mask, object, .masked = masked, .others = others, .mark = mark};
	struct mask_place root = {.key = ""};
	memcpy(root.renders, mask->renders, sizeof(root.renders));
	json_t *result = mask_value(&walk, root, object);
	sv_buffer_clear(&walk.pointer);
	sv_buffer_clear(&walk.route);
	return result;
}

json_t *sv_mask_object(const struct sv_mask *mask, const json_t *object)
{
	json_auto_t *masked = json_object();
	return mask_version(mask, object, masked, NULL, SV_MASK);
}

void sv_mask_versions(const struct sv_mask *mask, json_t **before, json_t **after)
{
	json_auto_t *old = *before;
	json_auto_t *new = *after;
	json_auto_t *masked_before = json_object();
	json_auto_t *masked_after = json_object();
	*before = mask_version(mask, old, masked_before, NULL, SV_MASK);
	*after = mask_version(mask, new, masked_after, masked_before, SV_MASK_AFTER);
	if (!json_object_size(masked_before) || !json_object_size(masked_after))
		return;
	json_decref(*before);
	*before = mask_version(mask, old, masked_before, masked_after, SV_MASK_BEFORE);
}

json_t *sv_mask_register(const struct sv_mask *mask, struct sv_secrets *secrets)
{
	json_auto_t *masked = json_object();
	json_decref(mask_version(mask, mask->renders[0].wanted, masked, NULL, SV_MASK));
	json_t *keys = json_object();
	sv_json_each_member(route, values, masked) {
		json_auto_t *steps = sv_pointer_split(route);
		json_object_set_new(keys, "", json_true());
		json_object_set_new(
			keys, sv_json_text_peek(json_array_get(steps, json_array_size(steps) - 1)),
			json_true());
		sv_json_each_member(text, present, values) {
			sv_auto_error ignored = {0};
			json_auto_t *value = sv_json_parse_own(text, strlen(text), &ignored);
			sv_secrets_add_leaves(secrets, value);
			/* A line of a text may have a key of its own. */
			const char *line =
				sv_json_text_peek(value) + strspn(sv_json_text_peek(value), " -");
			json_object_setn_new(keys, line, strcspn(line, ":"), json_true());
		}
	}
	return keys;
}

static void register_hidden_keys(const json_t *value, const json_t *shown, struct sv_secrets *names)
{
	for (size_t i = 0; i < json_array_size(value); i++)
		register_hidden_keys(json_array_get(value, i), json_array_get(shown, i), names);
	sv_json_each_member(key, member, value) {
		if (!sv_at(shown, key))
			sv_secrets_add(names, key, strlen(key));
		register_hidden_keys(member, sv_at(shown, key), names);
	}
}

void sv_mask_register_keys(const struct sv_mask *mask, const json_t *object,
			   struct sv_secrets *names)
{
	json_auto_t *shown = sv_mask_object(mask, object);
	register_hidden_keys(object, shown, names);
}

static bool is_shaped(const struct sv_mask *mask, const char *field, const char *value)
{
	const json_t *decoy = mask->count && !mask->of_values ? mask->renders[0].decoy : NULL;
	if (mask->sealed)
		return *value;
	if (mask->undecoyed)
		return sv_desired_secrets_spell(mask->undecoyed, value);
	return decoy && *value && !sv_equal(value, sv_text_at(decoy, "metadata", field));
}

struct sv_ref sv_mask_ref(const struct sv_mask *mask, struct sv_ref ref)
{
	ref.name = is_shaped(mask, "name", ref.name) ? SV_MASK : sv_or(mask->shown_name, ref.name);
	if (is_shaped(mask, "namespace", ref.namespace))
		ref.namespace = SV_MASK;
	if (!mask->unserved)
		return ref;
	const json_t *decoy = mask->renders[0].decoy;
	if (mask->sealed || (decoy && !sv_equal(ref.api_version, sv_text_at(decoy, "apiVersion"))))
		ref.api_version = SV_MASK;
	if (mask->sealed)
		ref.kind = SV_MASK;
	return ref;
}

void sv_mask_names(struct sv_secrets *names, struct sv_finding *finding, struct sv_ref ref)
{
	struct sv_ref shown = finding->place.object;
	json_t *item = finding->details;
	const char *const words[][2] = {{shown.name, ref.name},
					{shown.namespace, ref.namespace},
					{shown.kind, ref.kind},
					{shown.api_version, ref.api_version}};
	for (size_t i = 0; i < SV_COUNT(words); i++)
		if (!sv_empty(words[i][1]) && !sv_equal(words[i][0], words[i][1]))
			sv_secrets_add(names, words[i][1], strlen(words[i][1]));
	sv_auto_free char *message = sv_secrets_scrub_text(names, sv_text_at(item, "message"));
	sv_json_set_text(item, "message", message);
	sv_secrets_scrub(names, sv_at(item, "notes"));
}
