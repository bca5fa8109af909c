/*
 * All text for people is built here, so that nothing from a cluster can drive the terminal:
 * control characters, newlines included, and bidirectional marks come out as escapes like \x1b.
 */
#pragma once

#include <stdint.h>
#include <sveltos/sveltos.h>

#include "base/buffer.h"
#include "base/text.h"
#include "doc/json.h"

enum cli_style {
	CLI_PLAIN,
	CLI_BOLD,
	CLI_DIM,
	CLI_GOOD,   /* green */
	CLI_WARN,   /* yellow */
	CLI_BAD,    /* red */
	CLI_ACCENT, /* cyan */
	CLI_GOOD_MARKED,
	CLI_BAD_MARKED,
};

struct cli_out {
	struct sv_buffer text;
	const json_t *flags; /* all that was typed, printers' flags too, keyed as in a request */
	json_t *homonyms;    /* cluster names that the report has under two types */
	int64_t taken_at;    /* of the snapshot that the report is from, or 0 */
	enum sveltos_status status; /* of the run that made the report */
	int indent;                 /* spaces before each line; printers add and take back */
	bool color;
	bool wide;
	bool no_headers;
	bool failed; /* a printer that could not finish sets it, for exit status 2 */
};

#define sv_auto_out sv_auto(cli_out_clear) struct cli_out

void cli_out_clear(struct cli_out *out);

/* Part of a line. A "\n" is escaped even in `format`: end lines with the next two. */
void cli_print(struct cli_out *out, enum cli_style style, const char *format, ...) SV_PRINTF(3);
void cli_line(struct cli_out *out, enum cli_style style, const char *format, ...) SV_PRINTF(3);
void cli_newline(struct cli_out *out);
/* One empty line, unless the output is empty or already ends with one. */
void cli_blank_line(struct cli_out *out);
/* Text of several lines, each at the indent. Tabs are kept. */
void cli_block(struct cli_out *out, enum cli_style style, const char *text);
/* Part of one line of such a text. */
void cli_span(struct cli_out *out, enum cli_style style, const char *text, size_t length);
/* `value` as a YAML document, without "---". */
void cli_yaml(struct cli_out *out, const json_t *value);

/* `text` as cli_print() would show it. */
char *cli_inert(const char *text);

/* About `bytes` of `text`, in whole lines if it can. It says so if it is cut short. */
char *cli_cut(const char *text, size_t bytes);
size_t cli_count_lines(const char *text);

/* Writes "error: ..." to stderr. */
void cli_complain(const char *format, ...) SV_PRINTF(1);

/* The escape sequence that starts a style; CLI_PLAIN's ends one. NULL past the last style. */
const char *cli_style_sequence_peek(enum cli_style style);

/* The cluster of an item or gap, as -c takes it: "fleet/edge-1", or "Capi/fleet/edge-1". */
char *cli_cluster_name(const struct cli_out *out, const json_t *item);
