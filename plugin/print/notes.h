/* A report's notes, folded across clusters, and the limits that it exceeds. */
#pragma once

#include "print/output.h"

struct cli_topic {
	const char *name; /* as in a note; "" for one without a topic */
	const char *label;
};

/* The most pressing first. The last is that of plain notes, whose name is "". */
extern const struct cli_topic cli_topics[];

/* One sentence, with its clusters, for each distinct note of the topic. */
json_t *cli_note_texts(const struct cli_out *out, const json_t *report, const char *topic);
/* One sentence for each limit. */
json_t *cli_limit_texts(const json_t *report);

/* Plain notes, then those with a topic and the limits, which stand out. */
void cli_print_notes(struct cli_out *out, const json_t *report);
