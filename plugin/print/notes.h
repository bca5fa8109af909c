/* A report's notes, folded across clusters, and the limits that it exceeds. */
#pragma once

#include "print/output.h"

struct cli_topic {
	const char *name; /* as in a note; "" for one without a topic */
	const char *label;
};

/* The most pressing first. The last is that of plain notes, whose name is "". */
extern const struct cli_topic cli_topics[];

/* Whether the text of a note, the report's or an item's, says that a change has to wait. */
bool cli_note_is_hold(const char *text);
const char *cli_note_topic_peek(const json_t *note);

/* One sentence, with its clusters, for each distinct note of the topic. */
json_t *cli_note_texts(const struct cli_out *out, const json_t *report, const char *topic);
/* One sentence for each limit. */
json_t *cli_limit_texts(const json_t *report);

/* Plain notes, then those with a topic and the limits, which stand out. */
void cli_print_notes(struct cli_out *out, const json_t *report);
