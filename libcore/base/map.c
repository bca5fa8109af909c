#include "base/map.h"

#include "base/memory.h"

void *sv_map_get_peek(const struct sv_map *map, const char *key)
{
	const json_t *position = json_object_get(map->positions, key);
	return position ? map->values[json_integer_value(position)] : NULL;
}

void sv_map_put(struct sv_map *map, const char *key, void *value)
{
	if (!map->positions)
		map->positions = json_object();
	json_object_set_new_nocheck(map->positions, key, json_integer((json_int_t)map->count));
	*SV_APPEND(map->values, map->count) = value;
}

void sv_map_clear(struct sv_map *map, void (*release)(void *value))
{
	for (size_t i = 0; release && i < map->count; i++)
		release(map->values[i]);
	json_decref(map->positions);
	free(map->values);
	*map = (struct sv_map){0};
}
