/* The parts that every report has. */
#pragma once

#include "print/output.h"

/* Call before printing a report: finds the clusters whose names need their type. */
void cli_out_begin(struct cli_out *out, const json_t *report);
/* " (in the management cluster)" for a Local object, else "". */
const char *cli_object_suffix_peek(const json_t *item);
/* "Deployment shop/web", with that suffix. */
char *cli_object_name(const json_t *item);
/* The item's action, or else its verdict. */
const char *cli_verdict_peek(const json_t *item);
enum cli_style cli_verdict_style(const char *verdict);
/* A value on one line, as JSON; long ones are cut short unless -o wide. */
char *cli_value_text(const struct cli_out *out, const json_t *value);
/* "5m" or "3d" from an RFC 3339 time to now, or to the snapshot; "" if it is none. */
char *cli_age(const struct cli_out *out, const char *time);

/* The lines for an item's "accepted" and "notes". */
void cli_print_item_notes(struct cli_out *out, const json_t *item);

/* These follow a command's own printer, which need not call them. */
void cli_print_gaps(struct cli_out *out, const json_t *report);
/* Counts by verdict; says `all_clear` only if there is no finding and no gap. */
void cli_print_summary(struct cli_out *out, const json_t *report, const char *all_clear);
char *cli_summary_text(const json_t *report, const char *all_clear);

/* -o name: "CLUSTER NAMESPACE kind.group/name", with "-" for what does not apply. */
void cli_print_names(struct cli_out *out, const json_t *report);
