/* Whether each word of --protect names a kind somewhere: a misspelt one would protect nothing. */
#pragma once

#include "commands/diff/review/review.h"

bool sv_word_names_kind(const char *word, struct sv_ref ref);

/* Looks for the words among the built-in kinds and those of the management cluster. */
void sv_known_kinds_begin(struct sv_review *review, const json_t *words);
/* For a kind that a job has met. */
void sv_known_kinds_add(struct sv_review *review, struct sv_ref ref);
/* Once the jobs have ended: asks the clusters for the rest, and fails if none has such a kind. */
bool sv_known_kinds_check(struct sv_review *review, struct sv_error *err);
