/* How the lists of Kubernetes' built-in kinds identify their items. */
#pragma once

#include "doc/json.h"

struct sv_list_keys {
	const char *first;          /* the member that names an item; NULL in a set of scalars */
	const char *second;         /* a further member, such as "protocol", or NULL */
	const char *second_default; /* what an absent `second` stands for */
	bool merges; /* strategic merge patches merge it; otherwise only apply does */
};

/* Whether Kubernetes itself serves this group, so that its lists are known. */
bool sv_group_is_built_in(const char *group);

/*
 * The keys of the list at a JSON Pointer, such as "/spec/template/spec/containers/0/ports", in
 * `object`, of which only apiVersion and kind are read. Any number will do for an index. NULL when
 * the list is atomic or unknown; of a custom kind only the lists in its metadata are known.
 */
const struct sv_list_keys *sv_list_keys_peek(const json_t *object, const char *pointer);
/* Text that is equal for items with equal keys; NULL when the item lacks its first key. */
char *sv_list_item_key(const struct sv_list_keys *keys, const json_t *item);
/* The place of each item that has a key, by that key. */
json_t *sv_list_index(const struct sv_list_keys *keys, const json_t *list);
