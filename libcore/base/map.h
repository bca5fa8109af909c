/* Pointers by string key. `{0}` is an empty map. Threads may read one that nobody changes. */
#pragma once

#include <jansson.h>

struct sv_map {
	json_t *positions;
	void **values; /* in the order of insertion */
	size_t count;
};

void *sv_map_get_peek(const struct sv_map *map, const char *key);
/* With a key that it has already, the earlier value stays among `values` but is not found. */
void sv_map_put(struct sv_map *map, const char *key, void *value);
/* Calls `release`, unless it is NULL, on each value. */
void sv_map_clear(struct sv_map *map, void (*release)(void *value));
