/* The ways of showing a DiffReport. */
#pragma once

#include "print/fold.h"

struct diff_stat {
	size_t added;
	size_t removed;
};

/* Items whose diffs differ only in line numbers fold too. */
struct cli_folds diff_fold(const json_t *report);
struct diff_stat diff_stat_of(const json_t *item);
/* An item's message, with a release's versions. */
char *diff_message(const json_t *item);

void diff_print_text(struct cli_out *out, const json_t *report);
void diff_print_markdown(struct cli_out *out, const json_t *report);
/* KUBECTL_EXTERNAL_DIFF, or "" when the flags ask for something else than diffs as text. */
const char *diff_external_peek(const json_t *flags);
/* Runs it on the two sides of diffs that were made with all their context. */
void diff_print_external(struct cli_out *out, const struct cli_folds *folds);
