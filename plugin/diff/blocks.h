/*
 * The distinct changes of a DiffReport, folded across clusters and across objects. A block has
 *
 *   "members"   its items. One whose hunks belong to several blocks is in each, with those hunks
 *   "variants"  the same items in groups that make the same edit: the usual one, then the oddest.
 *               There are several when many edits differ only in their values or neighbours
 */
#pragma once

#include "print/output.h"

/* Errors, conflicts and deletes come first, then the rare before the common. */
json_t *diff_blocks(const json_t *report);
/* The item that is shown for all. */
const json_t *diff_block_model_peek(const json_t *block);
/* Whether it is an error or a conflict, which the author has to find and mend. */
bool diff_is_fault(const json_t *item);
/* Whether it is a fault or deletes the object, even if only to create it again. */
bool diff_is_grave(const json_t *item);

/* An item's message, with a release's versions. */
char *diff_message(const json_t *item);
/* Whether the items of a variant differ, as they do when each has its cluster's name. */
bool diff_variant_names_clusters(const json_t *variant);
