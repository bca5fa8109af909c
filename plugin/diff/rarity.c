#include "diff/rarity.h"

#include "diff/hunks.h"
#include "print/alike.h"

/* What a trait adds to the oddness of a variant if no other item has it. */
#define UNIQUE 1000000

/* "10.0.0.7" and "10.1.2.3" look alike, and "<no value>" does not. */
static void add_look(json_t *traits, const char *text, size_t length)
{
	sv_auto_free char *copy = sv_copy_bytes(text, length);
	sv_auto_buffer look = {0};
	for (const char *at = copy; *at;) {
		size_t word = strspn(at, SV_ALPHANUMERIC);
		if (word)
			sv_buffer_add_char(&look, strspn(at, SV_DIGITS) == word ? '0' : 'a');
		else
			sv_buffer_add_char(&look, *at);
		at += word ? word : 1;
	}
	json_array_append_new(traits, sv_json_format("\1%s", sv_buffer_peek(&look)));
}

/* Less what both lines start and end with, the new tag of forty images is one replacement. */
static void add_replacement(json_t *traits, const char *old, const char *new)
{
	while (*old && *old == *new)
		old++, new ++;
	size_t old_length = strlen(old), new_length = strlen(new);
	while (old_length && new_length && old[old_length - 1] == new[new_length - 1])
		old_length--, new_length--;
	json_array_append_new(
		traits, sv_json_format("%.*s\2%.*s", (int)old_length, old, (int)new_length, new));
	add_look(traits, new, new_length);
}

static json_t *traits_of(const json_t *item)
{
	sv_auto_free char *edit = diff_edit(sv_text_at(item, "diff"));
	json_auto_t *lines = diff_lines(edit);
	json_auto_t *removed = json_array();
	json_t *traits = json_array();
	size_t replaced = 0;
	add_replacement(traits, "", sv_text_at(item, "message"));
	sv_json_each(line, lines) {
		const char *text = sv_json_text_peek(line);
		if (*text == '-')
			json_array_append_new(removed, sv_json_string(text + 1));
		else if (*text == '+' && replaced < json_array_size(removed))
			add_replacement(traits,
					sv_json_text_peek(json_array_get(removed, replaced++)),
					text + 1);
		else
			add_replacement(traits, "", text);
	}
	while (replaced < json_array_size(removed))
		add_replacement(traits, "", sv_json_text_peek(json_array_get(removed, replaced++)));
	return traits;
}

static int oddest_first(const json_t *left, const json_t *right)
{
	json_int_t lead = sv_integer_at(right, "oddness") - sv_integer_at(left, "oddness");
	return (lead > 0) - (lead < 0);
}

/* Each as {items, traits, oddness}. */
static json_t *weigh(const json_t *variants)
{
	json_t *weighed = json_array();
	json_auto_t *counts = json_object();
	sv_json_each(variant, variants) {
		json_t *traits = traits_of(json_array_get(variant, 0));
		sv_json_each(trait, traits) {
			const char *key = sv_json_text_peek(trait);
			json_object_set_new(counts, key,
					    json_integer(sv_integer_at(counts, key) +
							 (json_int_t)json_array_size(variant)));
		}
		json_array_append_new(weighed,
				      json_pack("{sO so}", "items", variant, "traits", traits));
	}
	sv_json_each(variant, weighed) {
		json_int_t oddness = 0;
		sv_json_each(trait, sv_at(variant, "traits"))
			oddness += UNIQUE / sv_integer_at(counts, sv_json_text_peek(trait));
		json_object_set_new(variant, "oddness", json_integer(oddness));
	}
	return weighed;
}

static bool is_more_usual(const json_t *variant, const json_t *other)
{
	int size = cli_smaller_first(sv_at(variant, "items"), sv_at(other, "items"));
	return size ? size > 0 : oddest_first(variant, other) > 0;
}

json_t *diff_rank_variants(const json_t *variants)
{
	json_auto_t *weighed = weigh(variants);
	sv_json_sort(weighed, oddest_first);
	const json_t *usual = json_array_get(weighed, 0);
	sv_json_each(variant, weighed)
		if (is_more_usual(variant, usual))
			usual = variant;
	json_t *ranked = json_pack("[O]", sv_at(usual, "items"));
	sv_json_each(variant, weighed)
		if (variant != usual)
			json_array_append(ranked, sv_at(variant, "items"));
	return ranked;
}
