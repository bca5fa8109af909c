#include "desired/vocabulary.h"

#include <ctype.h>

#include "base/encoding.h"
#include "desired/decoy.h"
#include "desired/pass/pass.h"
#include "desired/search.h"
#include "desired/source/secret_values.h"
#include "doc/json_text.h"
#include "patch/list_keys.h"

#define EVERY_MANIFEST "true false Helm metadata name namespace labels annotations spec"

static bool is_letter(char byte)
{
	return isalnum((unsigned char)byte) || (unsigned char)byte > 0x7f;
}

/* Moves `at` to the next word before `end`, and gives its length. */
static size_t find_word(const char **at, const char *end)
{
	while (*at < end && !is_letter(**at))
		++*at;
	size_t length = 0;
	while (*at + length < end && is_letter((*at)[length]))
		length++;
	return length;
}

static void add_text(json_t *words, const char *text)
{
	const char *end = text + strlen(text);
	for (size_t length; (length = find_word(&text, end)); text += length)
		json_object_setn_new_nocheck(words, text, length, json_true());
}

static char *spelling_of(const json_t *leaf)
{
	return json_is_number(leaf) ? sv_json_dump(leaf, SV_JSON_GO)
				    : sv_copy(sv_json_text_peek(leaf));
}

void sv_words_add(json_t *words, const json_t *value)
{
	sv_auto_free char *text = spelling_of(value);
	add_text(words, text);
	sv_json_each(item, value)
		sv_words_add(words, item);
	sv_json_each_member(key, member, value) {
		add_text(words, key);
		sv_words_add(words, member);
	}
}

json_t *sv_words_of_release(const struct sv_release *stored)
{
	json_t *words = json_object();
	const char *const names[] = {stored->name,    stored->namespace,   stored->chart,
				     stored->version, stored->app_version, EVERY_MANIFEST};
	for (size_t i = 0; i < SV_COUNT(names); i++)
		add_text(words, names[i]);
	sv_words_add(words, stored->config);
	sv_words_add(words, stored->defaults);
	sv_words_add(words, stored->dependencies);
	sv_json_each(file, stored->files) {
		sv_auto_buffer text = {0};
		sv_auto_error ignored = {0};
		sv_base64_decode(&text, json_string_value(file), json_string_length(file),
				 &ignored);
		add_text(words, sv_buffer_peek(&text));
	}
	return words;
}

static struct sv_desired *render_charts(const struct sv_desired *desired)
{
	struct sv_target target = desired->holdings->target;
	target.helm = SV_HELM_RENDERED;
	target.compared = false;
	target.charts_optional = true;
	sv_auto_pass pass = sv_pass_begin(desired->holdings->renderer, desired->summary);
	pass.target = &target;
	return sv_pass_render(&pass, desired->feature);
}

/* For each release, {stored, rendered} as in struct sv_vocabulary; or null. */
static json_t *learn(const struct sv_desired *desired)
{
	sv_auto(sv_desired_freep) struct sv_desired *charts = render_charts(desired);
	sv_secrets_merge(sv_desired_secrets_peek(desired), sv_desired_secrets_peek(charts));
	json_t *all = json_array();
	for (size_t i = 0; i < desired->release_count; i++) {
		const struct sv_release *stored = desired->releases[i]->stored;
		json_array_append_new(
			all, stored && stored->may_look_up
				     ? json_pack("{so}", "stored", sv_words_of_release(stored))
				     : json_null());
	}
	for (size_t i = 0; i < charts->objects.count; i++) {
		const struct sv_wanted *wanted = &charts->objects.all[i];
		json_t *known = json_array_get(all, wanted->origin->position);
		const struct sv_wanted *decoy =
			json_is_object(known) ? sv_wanted_decoy_peek(charts, wanted) : NULL;
		if (decoy && !sv_object_is_secret(decoy->object))
			sv_words_add(sv_json_ensure_object_peek(known, "rendered"), decoy->object);
	}
	return all;
}

struct sv_vocabulary sv_vocabulary_peek(const struct sv_desired *desired,
					const struct sv_wanted *wanted)
{
	struct sv_holdings *holdings = desired->holdings;
	if (!wanted->stored || wanted->crd_rule || wanted->release->recipe ||
	    !wanted->release->stored->may_look_up || sv_object_is_secret(wanted->object))
		return (struct sv_vocabulary){0};
	if (!holdings->vocabularies)
		holdings->vocabularies = learn(desired);
	const json_t *known = json_array_get(holdings->vocabularies, wanted->origin->position);
	return (struct sv_vocabulary){sv_at(known, "stored"), sv_at(known, "rendered")};
}

struct scrubbing {
	struct sv_vocabulary vocabulary;
	struct sv_secrets **strange;
	bool built_in; /* the object's kind */
};

/* Notes the text as strange unless it is spelt. */
static bool spells(const struct scrubbing *scrubbing, const char *text, const char *end)
{
	const char *at = text;
	for (size_t length; (length = find_word(&at, end)); at += length) {
		if (json_object_getn(scrubbing->vocabulary.stored, at, length) ||
		    json_object_getn(scrubbing->vocabulary.rendered, at, length))
			continue;
		if (scrubbing->strange && !*scrubbing->strange)
			*scrubbing->strange = sv_secrets_new();
		if (scrubbing->strange)
			sv_secrets_add(*scrubbing->strange, text, (size_t)(end - text));
		return false;
	}
	return true;
}

static json_t *scrub_leaf(const struct scrubbing *scrubbing, const json_t *leaf)
{
	sv_auto_free char *text = spelling_of(leaf);
	sv_auto_buffer shown = {0};
	bool masked = false;
	for (const char *line = text, *end; *line; line = end + (*end == '\n')) {
		end = line + strcspn(line, "\n");
		bool spelt = spells(scrubbing, line, end);
		sv_buffer_add_bytes(&shown, spelt ? line : SV_MASK,
				    spelt ? (size_t)(end - line) : strlen(SV_MASK));
		sv_buffer_add(&shown, *end ? "\n" : "");
		masked |= !spelt;
	}
	return masked ? sv_json_string(sv_buffer_peek(&shown)) : json_deep_copy(leaf);
}

static bool is_one_word(const char *text)
{
	const char *at = text;
	return find_word(&at, text + strlen(text)) == strlen(text);
}

/*
 * Helm stores no templates of subcharts, so without a render their keys are in no vocabulary. But
 * outside these maps, Kubernetes chooses the keys of its own kinds.
 */
static bool is_field_name(const struct scrubbing *scrubbing, const char *parent, const char *key)
{
	return !scrubbing->vocabulary.rendered && scrubbing->built_in && is_one_word(key) &&
	       !sv_one_of(parent, "data", "binaryData", "stringData", "labels", "annotations",
			  "matchLabels", "nodeSelector", "parameters", "volumeAttributes",
			  "options", "properties") &&
	       (!sv_equal(parent, "selector") || sv_one_of(key, "matchLabels", "matchExpressions"));
}

/* `parent` is the key that holds the value: "" in a list, and NULL for the object itself. */
static json_t *scrub(const struct scrubbing *scrubbing, const json_t *value, const char *parent)
{
	if (!json_is_object(value) && !json_is_array(value))
		return scrub_leaf(scrubbing, value);
	json_t *copy = json_is_array(value) ? json_array() : json_object();
	sv_json_each(item, value)
		json_array_append_new(copy, scrub(scrubbing, item, ""));
	sv_json_each_member(key, member, value) {
		if (!parent && sv_one_of(key, "apiVersion", "kind"))
			json_object_set_new(copy, key, json_deep_copy(member));
		else if (is_field_name(scrubbing, parent, key) ||
			 spells(scrubbing, key, key + strlen(key)))
			json_object_set_new(copy, key, scrub(scrubbing, member, key));
	}
	return copy;
}

json_t *sv_vocabulary_scrub(struct sv_vocabulary vocabulary, const json_t *object,
			    struct sv_secrets **strange)
{
	sv_auto_free char *group = sv_group_of(sv_text_at(object, "apiVersion"));
	const struct scrubbing scrubbing = {vocabulary, strange, sv_group_is_built_in(group)};
	return scrub(&scrubbing, object, NULL);
}
