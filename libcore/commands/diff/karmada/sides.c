#include "commands/diff/karmada/sides.h"

#include "base/text.h"
#include "judge/stale/leftover.h"
#include "karmada/policy/claim.h"

void sv_side_put(struct sv_karmada_inputs *inputs, const char *key, const json_t *template)
{
	if (template && !sv_object_is_deleting(template))
		json_object_set(inputs->templates, key, (json_t *)template);
	else
		json_object_del(inputs->templates, key);
}

json_t *sv_unread_cause(enum sv_code code, const char *message)
{
	return json_pack("{ss so}", "reason", sv_code_reason_peek(code), "message",
			 sv_json_string(message));
}

void sv_sides_claim_by_binding(const struct sv_plane_preview *preview, const char *key,
			       json_t *template)
{
	struct sv_ref claim = sv_claim_recorded(sv_at(preview->records.bindings, key));
	sv_claim_record(template, sv_policies_peek(&preview->before.policies, claim));
}

/* The server's version, if the cache has another laid over it: null if there is none. */
static void note_edit(struct sv_karmada_inputs *inputs, const struct sv_plane_preview *preview,
		      const struct sv_scan *side, struct sv_ref ref)
{
	if (!side || !sv_cache_overlays(side->access.cache, ref))
		return;
	sv_auto_free char *key = sv_ref_key(ref);
	sv_auto_error absent = {0};
	const json_t *stored = sv_cache_get_live_peek(preview->scan->access.cache, ref, &absent);
	json_object_set_new(inputs->edited, key, stored ? json_deep_copy(stored) : json_null());
}

/* The lists have given both sides what the proposal leaves. */
static void set_policy_apart(struct sv_plane_preview *preview, struct sv_ref ref)
{
	const json_t *earlier = sv_review_earlier_peek(preview->review, ref);
	sv_policies_remove(&preview->before.policies, ref);
	if (earlier)
		sv_policies_add(&preview->before.policies, earlier);
}

static void set_template_apart(struct sv_plane_preview *preview, struct sv_ref ref)
{
	const struct sv_review *review = preview->review;
	sv_auto_free char *key = sv_ref_key(ref);
	json_auto_t *earlier = json_deep_copy(sv_review_earlier_peek(review, ref));
	json_auto_t *proposed = json_deep_copy(sv_review_proposed_peek(review, ref));
	/* It is new, or was laid over one that could not be read. */
	if (proposed && !earlier)
		sv_sides_claim_by_binding(preview, key, proposed);
	sv_side_put(&preview->before, key, earlier);
	sv_side_put(&preview->after, key, proposed);
}

static void set_apart(struct sv_plane_preview *preview, bool policies)
{
	const struct sv_map *changes = &preview->review->changes->all;
	for (size_t i = 0; i < changes->count; i++) {
		const struct sv_proposed *proposed = changes->values[i];
		struct sv_ref ref = sv_ref_from_json(proposed->name);
		if (proposed->refused || proposed->doubt ||
		    policies != (sv_policy_role_of(ref) != SV_NO_POLICY))
			continue;
		(policies ? set_policy_apart : set_template_apart)(preview, ref);
		note_edit(&preview->before, preview, preview->review->baseline, ref);
		note_edit(&preview->after, preview, preview->scan, ref);
	}
}

/* Of an encrypted file, only the metadata is known. */
static void stand_in_for_encrypted(struct sv_plane_preview *preview)
{
	const struct sv_changes *changes = preview->review->changes;
	sv_json_each(entry, changes->sides.after) {
		const json_t *object = sv_at(entry, "object");
		const struct sv_proposed *proposed = sv_proposed_peek(changes, sv_ref_of(object));
		if (!proposed || !proposed->doubt)
			continue;
		sv_auto_free char *key = sv_ref_key(sv_ref_of(object));
		json_auto_t *template = json_deep_copy(object);
		json_object_set_new(template, SV_UNREAD,
				    sv_unread_cause(SV_UNSUPPORTED, proposed->doubt));
		sv_sides_claim_by_binding(preview, key, template);
		sv_side_put(&preview->after, key, template);
	}
}

/* What is merged and has not arrived yet is on both sides. */
static void note_unapplied(struct sv_plane_preview *preview)
{
	sv_json_each(entry, preview->review->changes->unapplied) {
		struct sv_ref ref = sv_ref_of(sv_at(entry, "object"));
		note_edit(&preview->before, preview, preview->scan, ref);
		note_edit(&preview->after, preview, preview->scan, ref);
	}
}

/* A Namespace takes its objects along, and a CRD those of its kind. */
static void drop_contents(struct sv_plane_preview *preview, const struct sv_proposed *container)
{
	struct sv_ref ref = sv_ref_from_json(container->name);
	const json_t *spec = sv_at(sv_review_earlier_peek(preview->review, ref), "spec");
	json_auto_t *keys = sv_json_sorted_keys(preview->after.templates);
	sv_json_each(key, keys) {
		const json_t *template = sv_at(preview->after.templates, json_string_value(key));
		if (sv_is_crd(ref) ? sv_object_is(template, sv_text_at(spec, "group"),
						  sv_text_at(spec, "names", "kind"))
				   : sv_equal(sv_object_namespace(template), ref.name))
			json_object_del(preview->after.templates, json_string_value(key));
	}
}

void sv_sides_part_policies(struct sv_plane_preview *preview)
{
	set_apart(preview, true);
}

void sv_sides_part_templates(struct sv_plane_preview *preview)
{
	set_apart(preview, false);
	stand_in_for_encrypted(preview);
	note_unapplied(preview);
}

void sv_sides_drop_contents(struct sv_plane_preview *preview)
{
	const struct sv_map *changes = &preview->review->changes->all;
	for (size_t i = 0; i < changes->count; i++) {
		struct sv_proposed *proposed = changes->values[i];
		if (proposed->deleted && sv_is_container(sv_ref_from_json(proposed->name)))
			drop_contents(preview, proposed);
	}
}
