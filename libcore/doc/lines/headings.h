/* Under which keys each line of a YAML text stands, judged by its indentation alone. */
#pragma once

#include "base/buffer.h"

struct sv_headings {
	struct sv_heading *all;
	size_t count;
	size_t *of_line; /* an index into `all`, whose first stands for the document */
	size_t line_count;
};

/* Borrows `text`, which is in block style, as we write it. */
struct sv_headings sv_headings_read(const char *text);
/*
 * Appends the path to the parent of a line, counted from 0: "spec.containers[name=web].resources".
 * An item is named only if it has a name and the list has others.
 */
void sv_headings_write(struct sv_buffer *out, const struct sv_headings *headings, size_t line);
void sv_headings_clear(struct sv_headings *headings);
