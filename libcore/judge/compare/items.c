/* Pairs the items of two lists. */
#include "doc/pointer.h"
#include "doc/quantity.h"
#include "judge/compare/walk.h"
#include "patch/list_keys.h"

/* For each item of one list, the index of its partner in the other, or SV_UNPAIRED. */
struct pairing {
	size_t *of_wanted;
	size_t *of_live;
};

#define auto_pairing sv_auto(pairing_clear) struct pairing

static void pairing_clear(struct pairing *pairing)
{
	free(pairing->of_wanted);
	free(pairing->of_live);
}

static size_t *all_unpaired(const json_t *list)
{
	size_t *partners = sv_alloc(json_array_size(list), sizeof(*partners));
	for (size_t i = 0; i < json_array_size(list); i++)
		partners[i] = SV_UNPAIRED;
	return partners;
}

static void pair(struct pairing *pairing, size_t wanted, size_t live)
{
	pairing->of_wanted[wanted] = live;
	pairing->of_live[live] = wanted;
}

static const char *protocol_of(const json_t *item)
{
	return sv_or(sv_text_at(item, "protocol"), "TCP");
}

/* Pairs what is still unpaired; items with one key pair in order. */
static void pair_by(struct pairing *pairing, const json_t *names, const json_t *wanted,
		    const json_t *live, bool same_protocol)
{
	json_auto_t *waiting = json_object();
	for (size_t i = json_array_size(live); i-- > 0;) {
		const json_t *item = json_array_get(live, i);
		if (pairing->of_live[i] != SV_UNPAIRED ||
		    (same_protocol && !sv_equal(protocol_of(item), "TCP")))
			continue;
		sv_auto_free char *key = sv_fields_item_key(names, item);
		json_array_append_new(sv_json_ensure_array_peek(waiting, key),
				      json_integer((json_int_t)i));
	}
	for (size_t i = 0; i < json_array_size(wanted); i++) {
		const json_t *item = json_array_get(wanted, i);
		if (pairing->of_wanted[i] != SV_UNPAIRED ||
		    (same_protocol && !sv_equal(protocol_of(item), "TCP")))
			continue;
		sv_auto_free char *key = sv_fields_item_key(names, item);
		json_t *queue = json_object_get(waiting, key);
		size_t size = json_array_size(queue);
		if (!size)
			continue;
		pair(pairing, i, (size_t)json_integer_value(json_array_get(queue, size - 1)));
		json_array_remove(queue, size - 1);
	}
}

/* The names that every unpaired wanted item has: the server fills in the others. */
static json_t *stated_names(const struct pairing *pairing, const json_t *names,
			    const json_t *wanted)
{
	json_t *stated = json_array();
	sv_json_each(name, names) {
		bool everywhere = true;
		for (size_t i = 0; everywhere && i < json_array_size(wanted); i++)
			everywhere = pairing->of_wanted[i] != SV_UNPAIRED ||
				     !sv_json_is_zero(sv_at(json_array_get(wanted, i),
							    sv_json_text_peek(name)));
		if (everywhere)
			json_array_append_new(stated, json_deep_copy(name));
	}
	return stated;
}

static struct pairing pair_by_keys(const json_t *names, const json_t *wanted, const json_t *live)
{
	struct pairing pairing = {all_unpaired(wanted), all_unpaired(live)};
	pair_by(&pairing, names, wanted, live, false);
	json_auto_t *stated = stated_names(&pairing, names, wanted);
	if (json_array_size(stated) && json_array_size(stated) < json_array_size(names))
		pair_by(&pairing, stated, wanted, live,
			sv_json_has_text(names, "protocol") &&
				!sv_json_has_text(stated, "protocol"));
	return pairing;
}

/* Whether the server could have made one of the other. It only guides the pairing. */
static bool resembles(const json_t *wanted, const json_t *live)
{
	if (!live)
		return sv_json_is_zero(wanted);
	sv_json_each_member(key, member, wanted)
		if (!resembles(member, json_object_get(live, key)))
			return false;
	for (size_t i = 0; i < json_array_size(wanted); i++)
		if (!resembles(json_array_get(wanted, i), json_array_get(live, i)))
			return false;
	if (json_is_object(wanted) || json_is_array(wanted))
		return json_array_size(wanted) == json_array_size(live);
	return sv_json_equal(wanted, live) || sv_quantity_equal(wanted, live);
}

/* An item put in or taken out shifts the rest, so the lists' equal ends are paired first. */
static struct pairing pair_by_position(const json_t *wanted, const json_t *live)
{
	struct pairing pairing = {all_unpaired(wanted), all_unpaired(live)};
	size_t wanted_end = json_array_size(wanted);
	size_t live_end = json_array_size(live);
	size_t start = 0;
	for (; start < wanted_end && start < live_end &&
	       resembles(json_array_get(wanted, start), json_array_get(live, start));
	     start++)
		pair(&pairing, start, start);
	while (start < wanted_end && start < live_end &&
	       resembles(json_array_get(wanted, wanted_end - 1),
			 json_array_get(live, live_end - 1)))
		pair(&pairing, --wanted_end, --live_end);
	for (; start < wanted_end && start < live_end; start++)
		pair(&pairing, start, start);
	return pairing;
}

static void add_shape(struct sv_buffer *pointer, const struct sv_spot *spot)
{
	if (!spot->parent)
		return;
	add_shape(pointer, spot->parent);
	sv_pointer_add(pointer, spot->key ? spot->key : "0");
}

json_t *sv_spot_key_names(const struct sv_spot *spot)
{
	if (spot->atomic)
		return NULL;
	for (size_t i = 0; i < spot->owner_count; i++) {
		json_t *names = sv_fields_key_names(spot->owners[i].node);
		if (names)
			return names;
	}
	if (spot->owner_count && json_array_size(spot->live))
		return NULL;
	sv_auto_buffer pointer = {0};
	add_shape(&pointer, spot);
	const struct sv_list_keys *keys = sv_list_keys_peek(spot->walk->object, pointer.data);
	if (!keys)
		return NULL;
	json_t *names = json_array();
	if (keys->first)
		json_array_append_new(names, json_string(keys->first));
	if (keys->second)
		json_array_append_new(names, json_string(keys->second));
	return names;
}

struct listing {
	const struct sv_spot *spot;
	const json_t *names;
	json_t *indexes; /* for each owner, sv_fields_index_items() */
	struct pairing applied;
	bool is_sequence;
};

static struct sv_spot item_of(const struct listing *listing, size_t wanted_index, size_t live_index)
{
	const struct sv_spot *list = listing->spot;
	struct sv_spot item = {
		.walk = list->walk,
		.parent = list,
		.key_names = listing->names,
		.sequence = listing->is_sequence && live_index == SV_UNPAIRED ? list->wanted : NULL,
		.live_index = live_index,
		.wanted_index = wanted_index,
		.wanted = json_array_get(list->wanted, wanted_index),
		.live = json_array_get(list->live, live_index),
		.atomic = list->atomic,
	};
	if (listing->names && item.live)
		item.applied = json_array_get(list->applied, listing->applied.of_live[live_index]);
	sv_auto_free char *key =
		listing->names
			? sv_fields_item_key(listing->names, item.live ? item.live : item.wanted)
			: NULL;
	for (size_t i = 0; key && i < list->owner_count; i++) {
		const json_t *field = sv_at(json_array_get(listing->indexes, i), key);
		if (field)
			*SV_APPEND(item.owners, item.owner_count) = (struct sv_owner){
				list->owners[i].author,
				sv_at(list->owners[i].node, sv_json_text_peek(field))};
	}
	return item;
}

static void compare_item(const struct listing *listing, size_t wanted_index, size_t live_index)
{
	sv_auto_spot item = item_of(listing, wanted_index, live_index);
	sv_spot_compare(&item);
}

/* A deploy leaves out an excluded item, and so cannot put it in its place. */
static bool is_left_out(struct sv_spot item)
{
	item.wanted = item.live = NULL;
	item.live_index = SV_UNPAIRED;
	return sv_walk_afford(item.walk, json_array_size(item.walk->rules->excluded)) &&
	       sv_spot_is_excluded(&item);
}

/* {name: whether it comes again}. Helm 3 makes one item of those, at the place of either. */
static json_t *repeated_names(const json_t *list)
{
	json_t *names = json_object();
	sv_json_each(item, list) {
		const char *name = sv_text_at(item, "name");
		json_object_set_new(names, name, json_boolean(sv_at(names, name)));
	}
	return names;
}

/*
 * Only the wanted items count, among themselves. managedFields has no trace of a move, unless an
 * item was taken out and put back: then it has changed hands.
 */
static void compare_order(const struct listing *listing, const size_t *partners)
{
	struct sv_spot list = *listing->spot;
	const struct sv_author *mover = &sv_author_deployer;
	json_auto_t *repeated = repeated_names(list.wanted);
	bool moved = false;
	bool all_owned = true;
	size_t previous = 0;
	for (size_t i = 0; i < json_array_size(list.wanted); i++) {
		if (partners[i] == SV_UNPAIRED)
			continue;
		sv_auto_spot item = item_of(listing, i, partners[i]);
		if (sv_true_at(repeated, sv_text_at(item.wanted, "name")) || is_left_out(item))
			continue;
		moved |= partners[i] < previous;
		previous = partners[i];
		if (sv_spot_deployer_peek(&item))
			continue;
		all_owned = false;
		if (sv_spot_is_edited_by(&item, sv_spot_author_peek(&item)))
			mover = sv_spot_author_peek(&item);
	}
	bool as_admitted =
		all_owned && sv_walk_is_as_created(list.walk) && !list.walk->rules->source_changed;
	list.sequence = list.wanted;
	if (moved && !as_admitted)
		sv_spot_record(&list, SV_CHANGED, SV_STANDING_DRIFT, mover);
}

static size_t steps_to_pair(const struct sv_spot *spot, const json_t *key_names)
{
	size_t items = json_array_size(spot->wanted) + json_array_size(spot->live) +
		       json_array_size(spot->applied);
	size_t owned = 0;
	for (size_t i = 0; i < spot->owner_count; i++)
		owned += json_object_size(spot->owners[i].node);
	return items * spot->owner_count + (items + owned) * json_array_size(key_names);
}

void sv_spot_compare_items(const struct sv_spot *spot, const json_t *key_names)
{
	if (!sv_walk_afford(spot->walk, steps_to_pair(spot, key_names)))
		return;
	auto_pairing pairing = key_names ? pair_by_keys(key_names, spot->wanted, spot->live)
					 : pair_by_position(spot->wanted, spot->live);
	auto_pairing applied = key_names ? pair_by_keys(key_names, spot->applied, spot->live)
					 : (struct pairing){0};
	json_auto_t *indexes = json_array();
	for (size_t i = 0; key_names && i < spot->owner_count; i++)
		json_array_append_new(indexes,
				      sv_fields_index_items(spot->owners[i].node, key_names));
	struct listing listing = {spot, key_names, indexes, applied,
				  sv_spot_is_sequence(spot, key_names)};
	if (listing.is_sequence)
		compare_order(&listing, pairing.of_wanted);
	for (size_t i = 0; i < json_array_size(spot->wanted); i++)
		compare_item(&listing, i, pairing.of_wanted[i]);
	for (size_t i = 0; i < json_array_size(spot->live); i++)
		if (pairing.of_live[i] == SV_UNPAIRED)
			compare_item(&listing, SV_UNPAIRED, i);
}
