/* Reads the unified text of an item's "diff". */
#pragma once

#include "print/fold.h"

struct diff_stat {
	size_t added;
	size_t removed;
};

struct diff_stat diff_stat_of(const json_t *item);
/* An array of texts: the header, then each hunk. */
json_t *diff_split(const char *diff);
/* An array of texts, without their line breaks. */
json_t *diff_lines(const char *text);
/* The hunks without their line numbers. */
char *diff_shape(const char *diff);
/*
 * What the diff does, wherever it does it: its added and removed lines, the keys that they are
 * under, and those lines of context without which they would mean something else.
 */
char *diff_edit(const char *diff);
/* The same, less the name and namespace of `object` in that context. For comparing only. */
char *diff_edit_anywhere(const char *diff, const json_t *object);
/* An edit without its values, so with only the keys that it touches. */
char *diff_edit_keys(const char *edit);
/* The lines of `edit` that are not as in `model`, which touches the same keys. */
char *diff_edit_beyond(const char *edit, const char *model);

/* One fold for each object and diff, whatever its line numbers. */
struct cli_folds diff_fold_clusters(const json_t *report);
