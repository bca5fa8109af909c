/* Finds lines in files of objects. Each file is read once, when first asked for. Thread-safe. */
#pragma once

#include "doc/object.h"

struct sv_file_lines;

/* An object as a file spells it out. */
struct sv_written {
	const char *file;
	json_int_t line; /* of its document */
	struct sv_ref ref;
};

struct sv_file_lines *sv_file_lines_new(void);
void sv_file_lines_free(struct sv_file_lines *lines);

/*
 * The line of the value at `pointer`, or of the nearest ancestor that is written. Unless it is 0,
 * `line` counts within that value's text.
 */
json_int_t sv_file_line_of_value(struct sv_file_lines *lines, struct sv_written written,
				 const char *pointer, json_int_t line);
/* The line on which `held` starts in the manifests at `pointer`, else that of the pointer. */
json_int_t sv_file_line_of_held(struct sv_file_lines *lines, struct sv_written written,
				const char *pointer, struct sv_ref held);
