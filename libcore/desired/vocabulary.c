#include "desired/vocabulary.h"

#include <ctype.h>

#include "desired/decoy.h"
#include "desired/pass/pass.h"
#include "desired/search.h"
#include "desired/source/secret_values.h"
#include "doc/json_text.h"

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

static void add_tree(json_t *words, const json_t *value)
{
	sv_auto_free char *text = spelling_of(value);
	add_text(words, text);
	sv_json_each(item, value)
		add_tree(words, item);
	sv_json_each_member(key, member, value) {
		add_text(words, key);
		add_tree(words, member);
	}
}

static json_t *words_of(const struct sv_release *stored)
{
	json_t *words = json_object();
	const char *const names[] = {stored->name,    stored->namespace,   stored->chart,
				     stored->version, stored->app_version, "true false"};
	for (size_t i = 0; i < SV_COUNT(names); i++)
		add_text(words, names[i]);
	add_tree(words, stored->config);
	add_tree(words, stored->defaults);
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

/* For each release, its "words" and whether it was "rendered"; or null. */
static json_t *learn(const struct sv_desired *desired)
{
	sv_auto(sv_desired_freep) struct sv_desired *charts = render_charts(desired);
	sv_secrets_merge(sv_desired_secrets_peek(desired), sv_desired_secrets_peek(charts));
	json_t *all = json_array();
	for (size_t i = 0; i < desired->release_count; i++) {
		const struct sv_release *stored = desired->releases[i]->stored;
		json_array_append_new(all, stored && stored->may_look_up
						   ? json_pack("{so}", "words", words_of(stored))
						   : json_null());
	}
	for (size_t i = 0; i < charts->objects.count; i++) {
		const struct sv_wanted *wanted = &charts->objects.all[i];
		json_t *known = json_array_get(all, wanted->origin->position);
		const struct sv_wanted *decoy =
			json_is_object(known) ? sv_wanted_decoy_peek(charts, wanted) : NULL;
		if (decoy && !sv_object_is_secret(decoy->object)) {
			add_tree(sv_at(known, "words"), decoy->object);
			json_object_set_new(known, "rendered", json_true());
		}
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
	return (struct sv_vocabulary){sv_at(known, "words"), sv_true_at(known, "rendered")};
}

static bool spells(const json_t *words, const char *at, const char *end)
{
	for (size_t length; (length = find_word(&at, end)); at += length)
		if (!json_object_getn(words, at, length))
			return false;
	return true;
}

json_t *sv_vocabulary_scrub_leaf(struct sv_vocabulary vocabulary, const json_t *leaf,
				 struct sv_secrets **strange)
{
	sv_auto_free char *text = vocabulary.words ? spelling_of(leaf) : NULL;
	if (!text || spells(vocabulary.words, text, text + strlen(text)))
		return NULL;
	*strange = *strange ? *strange : sv_secrets_new();
	sv_auto_buffer shown = {0};
	for (const char *line = text, *end; *line; line = end + (*end == '\n')) {
		end = line + strcspn(line, "\n");
		if (spells(vocabulary.words, line, end)) {
			sv_buffer_add_bytes(&shown, line, (size_t)(end - line));
		} else {
			sv_buffer_add(&shown, SV_MASK);
			sv_secrets_add(*strange, line, (size_t)(end - line));
		}
		sv_buffer_add(&shown, *end ? "\n" : "");
	}
	return sv_json_string(sv_buffer_peek(&shown));
}
