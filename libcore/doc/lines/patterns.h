/* Finds which of many glob patterns a text fits, without trying them all. */
#pragma once

#include "doc/json.h"

/* Indexes an object whose keys are patterns, with "*" for anything, and whose values are lines. */
json_t *sv_patterns_index(const json_t *lines);
/* The first line among the patterns that `text` fits, or 0. It only reads the index. */
json_int_t sv_patterns_find(const json_t *index, const char *text);
