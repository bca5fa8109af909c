/* Pointers by string key. `{0}` is an empty map. Threads may read one that nobody changes. */
#pragma once

#include <jansson.h>

struct sv_map {
	json_t *positions;
	void **values; /* in the order of insertion */
	size_t count;
};

void *sv_map_get_peek(const struct sv_map *map, const char *key);
/* If the key is already there, its earlier value stays in `values` but is no longer found. */
void sv_map_put(struct sv_map *map, const char *key, void *value);
/* Calls `release`, unless it is NULL, on each value. */
void sv_map_clear(struct sv_map *map, void (*release)(void *value));
