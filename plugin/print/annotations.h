/* The workflow commands by which GitHub Actions marks a line of a pull request. */
#pragma once

#include "print/output.h"

enum cli_level {
	CLI_ERROR,
	CLI_WARNING,
	CLI_NOTICE,
	CLI_LEVEL_COUNT,
};

struct cli_annotations {
	json_t *levels[CLI_LEVEL_COUNT];
};

void cli_annotations_clear(struct cli_annotations *annotations);
/* `location` is {file, line}, or NULL. Add the gravest of each level first. */
void cli_annotate(struct cli_annotations *annotations, enum cli_level level, const json_t *location,
		  const char *title, const char *text);
/* No more of a level than GitHub shows: the last then lists the rest. */
void cli_print_annotations(struct cli_out *out, const struct cli_annotations *annotations);
