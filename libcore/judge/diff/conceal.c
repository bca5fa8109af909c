/* Secrets outside a Secret's data: the exit scrubs the values that it knows, and not their past. */
#include "base/buffer.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "doc/mask.h"
#include "fleet/names.h"
#include "judge/diff/text.h"

struct concealing {
	struct sv_secrets *secrets;
	bool confidential;
};

bool sv_diff_is_secret(struct sv_secrets *secrets, const char *text)
{
	sv_auto_free char *scrubbed = sv_secrets_scrub_text(secrets, text);
	return !sv_equal(scrubbed, text);
}

static bool holds_secret(struct sv_secrets *secrets, const json_t *value)
{
	json_auto_t *scrubbed = json_array();
	json_array_append_new(scrubbed, json_deep_copy(value));
	sv_secrets_scrub(secrets, scrubbed);
	return value && !json_equal(json_array_get(scrubbed, 0), value);
}

static json_t *lines_of(const json_t *value)
{
	json_t *lines = json_object();
	for (const char *text = sv_json_text_peek(value); *text; text += *text == '\n') {
		size_t length = strcspn(text, "\n");
		json_object_setn_new(lines, text, length, json_true());
		text += length;
	}
	return lines;
}

/* Keeps the lines that `other` has too. */
static json_t *masked(const json_t *value, const json_t *other, const char *mask)
{
	const char *text = sv_json_text_peek(value);
	if (!*text)
		return json_is_string(value) ? json_string("") : json_string(mask);
	json_auto_t *shared = lines_of(other);
	sv_auto_buffer out = {0};
	while (*text) {
		size_t length = strcspn(text, "\n");
		if (json_object_getn(shared, text, length))
			sv_buffer_add_bytes(&out, text, length);
		else
			sv_buffer_add(&out, mask);
		text += length;
		if (*text)
			sv_buffer_add_char(&out, *text++);
	}
	return sv_json_string(sv_buffer_peek(&out));
}

static bool is_leaf(const json_t *value)
{
	return json_is_string(value) || json_is_number(value);
}

/* One place in a tree: a member when `key` is set, else an element. */
struct slot {
	json_t *container;
	const char *key;
	size_t index;
};

static json_t *value_in(struct slot slot)
{
	return slot.key ? json_object_get(slot.container, slot.key)
			: json_array_get(slot.container, slot.index);
}

static void fill(struct slot slot, json_t *value)
{
	if (slot.key)
		json_object_set_new(slot.container, slot.key, value);
	else
		json_array_set_new(slot.container, slot.index, value);
}

static void conceal(const struct concealing *concealing, json_t *before, json_t *after);

static bool only_names(const char *key)
{
	return sv_one_of(key, "apiVersion", "kind", "namespace", "name") ||
	       sv_starts(key, SV_KEY(""));
}

static void conceal_slots(const struct concealing *concealing, struct slot old, struct slot new)
{
	json_t *before = value_in(old);
	json_t *after = value_in(new);
	if (!is_leaf(before)) {
		conceal(concealing, before, after);
		return;
	}
	if (sv_json_equal(before, after) || sv_starts(json_string_value(before), SV_MASK))
		return;
	if (!is_leaf(after)) {
		if (concealing->confidential && json_is_string(before) && !only_names(old.key))
			fill(old, json_string(SV_MASK));
	} else if (holds_secret(concealing->secrets, before) ||
		   holds_secret(concealing->secrets, after) ||
		   (concealing->confidential && strchr(sv_json_text_peek(before), '\n'))) {
		json_t *hidden = masked(before, after, SV_MASK_BEFORE);
		if (holds_secret(concealing->secrets, after))
			fill(new, masked(after, before, SV_MASK_AFTER));
		fill(old, hidden);
	}
}

static char *item_identity(const json_t *item)
{
	const json_t *name = sv_at(item, "name");
	return sv_json_dump(name ? name : item, SV_JSON_GO);
}

/* Items pair by name or by being equal; the rest, if their number is the same, in order. */
static void conceal_items(const struct concealing *concealing, json_t *before, json_t *after)
{
	json_auto_t *places = json_object();
	size_t size = json_array_size(after);
	for (size_t i = 0; i < size; i++) {
		sv_auto_free char *identity = item_identity(json_array_get(after, i));
		json_object_set_new(places, identity, json_integer((json_int_t)i));
	}
	struct concealing unpaired = *concealing;
	unpaired.confidential |= holds_secret(concealing->secrets, after);
	for (size_t i = 0; i < json_array_size(before); i++) {
		sv_auto_free char *identity = item_identity(json_array_get(before, i));
		const json_t *place = json_object_get(places, identity);
		size_t partner = size == json_array_size(before) ? i : size;
		/* By position, a secret's predecessor may face an open value. */
		if (!place && unpaired.confidential &&
		    !holds_secret(concealing->secrets, json_array_get(after, partner)))
			partner = size;
		conceal_slots(place ? concealing : &unpaired, (struct slot){before, NULL, i},
			      (struct slot){after, NULL,
					    place ? (size_t)json_integer_value(place) : partner});
	}
}

static void conceal(const struct concealing *concealing, json_t *before, json_t *after)
{
	if (sv_json_equal(before, after))
		return;
	if (json_is_array(before))
		conceal_items(concealing, before, after);
	sv_json_each_member(key, value, before)
		conceal_slots(concealing, (struct slot){before, key}, (struct slot){after, key});
}

void sv_diff_conceal(struct sv_secrets *secrets, json_t *before, json_t *after, bool confidential)
{
	conceal(&(struct concealing){secrets, confidential}, before, after);
}
