/* Pieces of the sentences that a reviewer reads, which stay short however much there is to name. */
#pragma once

#include "doc/json.h"

/* "a, b and 3 more", naming at most `most` of the texts. */
char *sv_phrase_some(const json_t *texts, size_t most, const char *separator);
/* The ending of a noun that follows `count`. */
const char *sv_plural_peek(size_t count);
/* "1 cluster", "2 clusters". */
char *sv_phrase_count(size_t count, const char *noun);
