/*
 * A set of phrases that are all looked for in one pass over a text, at a cost that does not grow
 * with their number. Only keyed fingerprints are kept, never the phrases.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Where an occurrence counts. Each reach includes those before it. */
enum sv_reach {
	SV_REACH_WHOLE = 1, /* as the whole text */
	SV_REACH_VALUE,     /* in quotes, or from a ':' or '=' to the end of the line */
	SV_REACH_WORD,      /* with no letter or digit joined to it */
	SV_REACH_ANYWHERE,
};

/* The shortest phrase with SV_REACH_ANYWHERE, and the longest with any other reach. */
#define SV_PHRASE_MIN_ANYWHERE 6
#define SV_PHRASE_MAX_DELIMITED 16

struct sv_phrases;

struct sv_phrases *sv_phrases_new(void);
void sv_phrases_free(struct sv_phrases *phrases);
bool sv_phrases_is_empty(const struct sv_phrases *phrases);
size_t sv_phrases_bytes(const struct sv_phrases *phrases);
void sv_phrases_merge(struct sv_phrases *phrases, const struct sv_phrases *others);

/* A long phrase is found piece by piece, so also where a message cuts it short. */
void sv_phrases_add(struct sv_phrases *phrases, const char *bytes, size_t length,
		    enum sv_reach reach);
/* True the first time that it is given these bytes. They do not become a phrase. */
bool sv_phrases_first_sight(struct sv_phrases *phrases, const char *bytes, size_t length);
/* Sets covered[i] for each byte of each phrase found with reach `least` or more; true if any. */
bool sv_phrases_find(const struct sv_phrases *phrases, const char *text, size_t length,
		     enum sv_reach least, bool *covered);
