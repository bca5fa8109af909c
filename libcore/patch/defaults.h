/* The API server's defaults for fields that manifests commonly leave out. */
#pragma once

#include "doc/json.h"

/* What the server puts at a JSON Pointer of `object` once no writer sets it; NULL for nothing. */
json_t *sv_default_at(const json_t *object, const char *pointer);

/*
 * Adds those of the kind's own fields, and of a workload's pods, that are absent. What `live` lacks
 * in the same place, this server does not set. `live` is NULL for a new object.
 */
void sv_defaults_fill(json_t *object, const json_t *live);

/*
 * A port is known by its number, so one that gets another is a new item. Gives each new port of
 * `after` what the server would: its defaults, and the node port that its name has in `live`.
 */
void sv_default_new_ports(json_t *after, const json_t *live);
