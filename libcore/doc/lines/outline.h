/* On which line each value of a YAML text stands. */
#pragma once

#include "doc/json.h"

/*
 * The outlines of the documents, as far as the text can be read. An outline has its "line", which
 * for a member is that of its key. A map or a list has the outlines of its content under "parts".
 * A scalar has its "text", and a literal block the line on which that starts, as "body". Aliases
 * are not followed.
 */
json_t *sv_outline_read(const char *text, size_t length);
/* The outline at a JSON Pointer, or of its nearest ancestor; `*exact` says which. */
const json_t *sv_outline_find_peek(const json_t *outline, const char *pointer, bool *exact);
/* The text of the scalar at a JSON Pointer, or "". */
const char *sv_outline_text_peek(const json_t *outline, const char *pointer);
/* Where line `line` of a scalar's text stands, counting from 1. Only a literal block can tell. */
json_int_t sv_outline_line_within(const json_t *outline, json_int_t line);
