/* Go's regular expressions, on PCRE2. A compiled one is only read, so threads can share it. */
#pragma once

#include "base/error.h"

struct sv_regex;

/* Byte offsets. A group that took no part has both at SV_REGEX_UNSET. */
struct sv_span {
	size_t start;
	size_t end;
};

#define SV_REGEX_UNSET (~(size_t)0)

/* What Go refuses (look-around, back references, ...) is SV_INVALID here too. */
struct sv_regex *sv_regex_compile(const char *pattern, struct sv_error *err);
void sv_regex_free(struct sv_regex *regex);
SV_DEFINE_CLEANUP(struct sv_regex, sv_regex_free)

/* The number of groups, the whole match (group 0) included. */
size_t sv_regex_groups(const struct sv_regex *regex);
/* The number of the group with this name, or -1. */
int sv_regex_group_named(const struct sv_regex *regex, const char *name);

/* Unanchored. These fail, with SV_LIMIT, only when matching takes too much work. */
bool sv_regex_match(const struct sv_regex *regex, const char *text, size_t length, bool *matched,
		    struct sv_error *err);

struct sv_matches {
	struct sv_span *spans; /* group g of match m is spans[m * sv_regex_groups() + g] */
	size_t count;          /* of matches */
};

/* The first `most` matches (SIZE_MAX for all), by the rules of Go's FindAllSubmatchIndex. */
bool sv_regex_find(const struct sv_regex *regex, const char *text, size_t length, size_t most,
		   struct sv_matches *matches, struct sv_error *err);
void sv_matches_clear(struct sv_matches *matches);
