/* The API server's defaults for fields that manifests commonly leave out. */
#pragma once

#include "doc/json.h"

/* What the server puts at a JSON Pointer of `object` once no writer sets it; NULL for nothing. */
json_t *sv_default_at(const json_t *object, const char *pointer);
