/* Gathers what a mask goes by: each render of the object, with its decoy. */
#include "base/encoding.h"
#include "base/text.h"
#include "controller/stamps.h"
#include "desired/applied.h"
#include "desired/decoy.h"
#include "desired/search.h"
#include "desired/source/secret_values.h"
#include "desired/source/sources.h"
#include "desired/stored_decoy.h"
#include "doc/masking/secret_data.h"
#include "fleet/spec_secrets.h"
#include "report/mask.h"

#define GENERATED_SUFFIX_LENGTH 10
/* A shorter value of a Secret is mostly a user or a port, which other settings share. */
#define SHORTEST_COPY 8
#define ONLY_KEYS ", so only its keys are shown; --show-secrets shows all"

void sv_mask_clear(struct sv_mask *mask)
{
	json_decref(mask->held);
	json_decref(mask->copied);
	sv_secrets_free(mask->strange);
	*mask = (struct sv_mask){0};
}

/* Takes over both. Without a decoy, nothing that the render has is known to be public. */
static void add_render(struct sv_mask *mask, json_t *wanted, json_t *decoy,
		       struct sv_secrets *secrets)
{
	if (!mask->held)
		mask->held = json_array();
	json_array_append_new(mask->held, json_pack("[o*o*]", wanted, decoy));
	struct sv_explanation render = {decoy ? wanted : NULL, decoy, .earlier = mask->count > 0};
	if (!decoy)
		render.least = render.earlier ? SV_MAY_BE_SECRET : SV_SECRET;
	mask->guarded |= !decoy || !sv_json_equal(wanted, decoy);
	mask->secrets[mask->count] = secrets;
	mask->renders[mask->count++] = render;
}

/* Reports show a Secret both as it is written and as the server holds it. */
static void add_folded_data(json_t *secret)
{
	json_auto_t *written = json_incref(sv_at(secret, "stringData"));
	sv_secret_fold_string_data(secret);
	if (written)
		json_object_set(secret, "stringData", written);
}

static void blank(json_t *holder, const char *key)
{
	json_t *value = sv_at(holder, key);
	sv_json_each_member(inner, member, value)
		json_object_set_new(value, inner, json_null());
	if (value && !json_is_object(value))
		json_object_set_new(holder, key, json_null());
}

/* A Secret's own data is secret even if its source spells it out. */
static void withhold_data(json_t *wanted, json_t *decoy)
{
	add_folded_data(wanted);
	add_folded_data(decoy);
	blank(decoy, "data");
	blank(decoy, "stringData");
	blank(sv_at(decoy, "metadata", "annotations"), SV_LAST_APPLIED);
	blank(sv_at(decoy, "metadata", "annotations"), SV_KEY("hash"));
}

static json_t *decoy_as_applied(const struct sv_desired *desired, struct sv_stored_search *search)
{
	const struct sv_wanted *wanted = search->wanted;
	struct sv_wanted decoy = *wanted;
	json_auto_t *searched = wanted->stored ? sv_stored_decoy(search) : NULL;
	const struct sv_wanted *rendered = searched ? NULL : sv_wanted_decoy_peek(desired, wanted);
	if (searched)
		decoy.object = searched;
	else if (rendered)
		decoy = *rendered;
	/* What a chart once generated, such as a password, is in no render of ours. */
	if (decoy.regenerated)
		decoy.object = decoy.hashed;
	return searched || rendered ? sv_wanted_as_applied(desired, &decoy, false) : NULL;
}

/* Kustomize's generators end a name with a hash of the content, which would confirm a guess. */
static void mask_generated_name(struct sv_mask *mask, struct sv_ref ref)
{
	const char *suffix = strrchr(ref.name, '-');
	if (!sv_one_of(ref.kind, "Secret", "ConfigMap") || !suffix ||
	    strspn(suffix + 1, "bcdfghkmt2456789") != GENERATED_SUFFIX_LENGTH)
		return;
	json_t *name = sv_json_format("%.*s-" SV_MASK, (int)(suffix - ref.name), ref.name);
	json_array_append_new(mask->held, name);
	mask->shown_name = json_string_value(name);
}

/* Most such words are a checksum or a template's own, which is no reason to hide others' edits. */
static void explain_strange_words(struct sv_mask *mask, const struct sv_stored_search *search,
				  bool was_guarded)
{
	mask->guarded = was_guarded || search->found_secret;
	if (!search->vocabulary.rendered)
		mask->note =
			"its chart may look up Secrets and cannot be rendered now, so what the "
			"release's values and files do not spell is masked; --show-secrets shows "
			"all";
}

void sv_mask_add_wanted(struct sv_mask *mask, const struct sv_desired *desired,
			const struct sv_wanted *wanted)
{
	struct sv_secrets *secrets = sv_desired_secrets_peek(desired);
	if (!secrets)
		return;
	struct sv_stored_search search = {wanted, secrets, sv_vocabulary_peek(desired, wanted),
					  &mask->strange};
	json_t *applied = sv_wanted_as_applied(desired, wanted, false);
	json_t *decoy = decoy_as_applied(desired, &search);
	bool bare = !decoy && !mask->count;
	if (sv_object_is_secret(applied)) {
		withhold_data(applied, decoy);
		mask->guarded = true;
	} else if (bare) {
		mask->note =
			sv_equal(wanted->origin->kind, "Secret")
				? "its source is a Secret" ONLY_KEYS
				: "it cannot be rendered without its Secrets' values" ONLY_KEYS;
	}
	if (!mask->count)
		mask->unserved = wanted->unserved;
	if (bare && wanted->release && json_array_size(wanted->release->found_secrets)) {
		mask->sealed = true;
		mask->note =
			"it cannot be rendered without the Secrets that its chart looks up, so "
			"none of it is shown; --show-secrets shows all";
	}
	bool guarded = mask->guarded;
	add_render(mask, applied, decoy, secrets);
	if (search.vocabulary.stored && mask->strange)
		explain_strange_words(mask, &search, guarded);
	if (bare && !sv_equal(wanted->origin->kind, "Secret"))
		mask->undecoyed = desired;
	else if (bare && desired->feature == SV_FEATURE_KUSTOMIZE)
		mask_generated_name(mask, sv_ref_of(applied));
}

static void add_copy(json_t *copied, const char *text, const struct sv_wanted_release *release)
{
	if (strlen(text) >= SHORTEST_COPY && !sv_one_of(text, release->name, release->namespace))
		json_object_set_new(copied, text, json_true());
}

/* Charts take a value either plain or in base64. */
static void add_copies(json_t *copied, const struct sv_wanted_list *objects)
{
	for (size_t i = 0; i < objects->count; i++) {
		const struct sv_wanted *wanted = &objects->all[i];
		json_auto_t *secret =
			sv_object_is_secret(wanted->object) ? json_deep_copy(wanted->object) : NULL;
		sv_secret_fold_string_data(secret);
		sv_json_each_member(key, value, sv_at(secret, "data")) {
			sv_auto_buffer plain = {0};
			sv_auto_error ignored = {0};
			sv_base64_decode(&plain, sv_json_text_peek(value),
					 json_string_length(value), &ignored);
			add_copy(copied, sv_json_text_peek(value), wanted->release);
			add_copy(copied, sv_buffer_peek(&plain), wanted->release);
		}
	}
}

void sv_mask_add_values(struct sv_mask *mask, const struct sv_desired *desired,
			const struct sv_wanted_release *release)
{
	struct sv_secrets *secrets = sv_desired_secrets_peek(desired);
	if (!secrets)
		return;
	mask->of_values = true;
	mask->copied = mask->copied ? mask->copied : json_object();
	add_copies(mask->copied, &release->stored_objects);
	add_copies(mask->copied, &release->rendered_objects);
	mask->guarded |= release->given_secrets;
	add_render(mask, json_deep_copy(release->values),
		   release->values ? json_deep_copy(sv_release_decoy_values_peek(desired, release))
				   : NULL,
		   secrets);
}

void sv_mask_add_unrendered(struct sv_mask *mask, const json_t *live, bool plain,
			    struct sv_secrets *secrets)
{
	bool secret = sv_object_is_secret(live);
	if (!plain && !secret && !mask->count)
		mask->note = "it may hold values that came from a Secret" ONLY_KEYS;
	add_render(mask, json_object(), plain && !secret ? json_object() : NULL, secrets);
}

void sv_mask_distrust_live(struct sv_mask *mask, const struct sv_desired *desired)
{
	bool lost = mask->count && sv_desired_may_have_lost_secrets(desired);
	mask->guarded |= mask->count > 0;
	for (size_t i = 0; i < mask->count; i++) {
		struct sv_explanation *render = &mask->renders[i];
		render->outdated = true;
		render->least =
			sv_provenance_max(render->least, lost ? SV_MAY_BE_SECRET : SV_LIVE_ONLY);
	}
}

bool sv_source_is_plain(struct sv_management_cache *cache, const json_t *spec, const json_t *live)
{
	struct sv_stamps stamps = sv_stamps_read(live);
	struct sv_ref reference = stamps.reference;
	bool flux = sv_flux_kind_peek(reference.kind);
	if ((!flux && !sv_equal(reference.kind, "ConfigMap")) || sv_spec_spreads_secrets(spec))
		return false;
	reference.api_version = flux ? SV_FLUX_ANY_VERSION : "v1";
	sv_auto_error ignored = {0};
	const json_t *source = sv_cache_get_live_peek(cache, reference, &ignored);
	/* Kustomize's output is a template for the values that only the spec names. */
	return source && (spec || stamps.feature != SV_FEATURE_KUSTOMIZE) &&
	       !sv_object_has_annotation(source, SV_KEY("template")) &&
	       !sv_object_has_annotation(source, SV_KEY("lua"));
}
