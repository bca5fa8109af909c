#include "report/explain.h"

#include <stdint.h>

#include "base/text.h"
#include "doc/json_text.h"

#define UNPAIRED SIZE_MAX

enum sv_provenance sv_explain_whole(const struct sv_explanation *place, const json_t *value)
{
	if (!place->wanted)
		return place->least;
	bool same = sv_json_equal(value, place->wanted);
	if (!sv_json_equal(place->wanted, place->decoy))
		return same || !place->earlier ? SV_SECRET : SV_MAY_BE_SECRET;
	return sv_provenance_max(place->least, same ? SV_PUBLIC : SV_REPLACES_PUBLIC);
}

bool sv_explains_parts(const struct sv_explanation *place, const json_t *container)
{
	return place->wanted && place->decoy &&
	       json_typeof(place->wanted) == json_typeof(container) &&
	       json_typeof(place->decoy) == json_typeof(container);
}

enum sv_provenance sv_explain_other_keys(const struct sv_explanation *place, const json_t *map)
{
	/* If the map lacks a key that a Secret shaped, another may be its earlier value. */
	sv_json_each_member(key, member, place->wanted)
		if (!json_object_get(place->decoy, key) && !json_object_get(map, key))
			return SV_MAY_BE_SECRET;
	return SV_LIVE_ONLY;
}

struct sv_explanation sv_explain_member(const struct sv_explanation *place, const char *key)
{
	struct sv_explanation member = *place;
	member.wanted = json_object_get(place->wanted, key);
	member.decoy = json_object_get(place->decoy, key);
	return member;
}

static const json_t *name_peek(const json_t *item)
{
	return json_is_string(sv_at(item, "name")) ? sv_at(item, "name") : NULL;
}

static char *identity_of(const json_t *item)
{
	sv_auto_free char *text =
		sv_json_dump(name_peek(item) ? name_peek(item) : item, SV_JSON_GO);
	return sv_format("%s%s", name_peek(item) ? "named " : "", text);
}

/* For each item of `list`, the index of one of `others` that has its name or equals it. */
static size_t *pair_by_identity(const json_t *list, const json_t *others)
{
	json_auto_t *indexes = json_object();
	for (size_t i = json_array_size(others); i-- > 0;) {
		sv_auto_free char *identity = identity_of(json_array_get(others, i));
		json_array_append_new(sv_json_ensure_array_peek(indexes, identity),
				      json_integer((json_int_t)i));
	}
	size_t *partners = sv_alloc(json_array_size(list) + 1, sizeof(*partners));
	for (size_t i = 0; i < json_array_size(list); i++) {
		sv_auto_free char *identity = identity_of(json_array_get(list, i));
		json_t *left = sv_at(indexes, identity);
		size_t last = json_array_size(left) - 1;
		partners[i] = json_array_size(left)
				      ? (size_t)json_integer_value(json_array_get(left, last))
				      : UNPAIRED;
		json_array_remove(left, last);
	}
	return partners;
}

static struct sv_explanation *explain_wanted_items(const struct sv_explanation *place)
{
	size_t count = json_array_size(place->wanted);
	sv_auto_free size_t *partners = count == json_array_size(place->decoy)
						? NULL
						: pair_by_identity(place->wanted, place->decoy);
	struct sv_explanation *items = sv_alloc(count + 1, sizeof(*items));
	for (size_t i = 0; i < count; i++) {
		items[i] = *place;
		items[i].wanted = json_array_get(place->wanted, i);
		items[i].decoy = json_array_get(place->decoy, partners ? partners[i] : i);
	}
	return items;
}

/* An item with another name is another item, unless the name itself is secret. */
static bool may_have_become(const struct sv_explanation *wanted, const json_t *item)
{
	const json_t *name = name_peek(wanted->wanted);
	return name ? !sv_json_equal(name, name_peek(wanted->decoy)) : !name_peek(item);
}

/* Pairs in order the items that neither name nor value paired. `left` has the render's. */
static void pair_the_rest(struct sv_explanation *items, const json_t *list,
			  const struct sv_explanation *left, size_t left_count)
{
	bool lost_secret = false;
	for (size_t i = 0; i < left_count; i++)
		lost_secret |= !sv_json_equal(left[i].wanted, left[i].decoy);
	size_t unpaired = 0;
	for (size_t i = 0; i < json_array_size(list); i++)
		unpaired += !items[i].wanted;
	for (size_t i = 0, next = 0; i < json_array_size(list); i++) {
		if (items[i].wanted)
			continue;
		bool pairs =
			next < left_count && may_have_become(&left[next], json_array_get(list, i));
		if (pairs)
			items[i] = left[next];
		next++;
		if (lost_secret && !(pairs && left_count == 1 && unpaired == 1))
			items[i].least = sv_provenance_max(items[i].least, SV_MAY_BE_SECRET);
	}
}

struct sv_explanation *sv_explain_items(const struct sv_explanation *place, const json_t *list)
{
	size_t wanted_count = json_array_size(place->wanted);
	sv_auto_free struct sv_explanation *wanted = explain_wanted_items(place);
	sv_auto_free size_t *partners = wanted_count ? pair_by_identity(list, place->wanted) : NULL;
	struct sv_explanation *items = sv_alloc(json_array_size(list) + 1, sizeof(*items));
	for (size_t i = 0; i < json_array_size(list); i++) {
		bool paired = partners && partners[i] != UNPAIRED;
		items[i] = paired ? wanted[partners[i]] : *place;
		(paired ? &wanted[partners[i]] : &items[i])->wanted = NULL;
	}
	size_t left_count = 0;
	for (size_t i = 0; i < wanted_count; i++)
		if (wanted[i].wanted)
			wanted[left_count++] = wanted[i];
	pair_the_rest(items, list, wanted, left_count);
	return items;
}
