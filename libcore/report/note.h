/* The "notes" of a report's item. */
#pragma once

#include "doc/json.h"

/* Adds a note, unless the item has it already. */
void sv_item_note(json_t *item, const char *format, ...) SV_PRINTF(2);
