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
/* Lines, counted from 0. */
struct sv_shown_lines {
	size_t first;
	size_t end;
};

/*
 * Appends the path to the parent of a line: "spec.containers[name=proxy].resources". It names no
 * first item of a list, and none whose name is `shown`, so that equal edits have equal paths.
 */
void sv_headings_write(struct sv_buffer *out, const struct sv_headings *headings, size_t line,
		       struct sv_shown_lines shown);
void sv_headings_clear(struct sv_headings *headings);
