/* Results that are made once and shared between threads, within a memory budget. */
#pragma once

#include "base/error.h"

struct sv_memo;
struct sv_memo_entry;

/* What a maker yields. Nobody changes `value` afterwards. */
struct sv_made {
	void *value;
	void (*release)(void *value);
	size_t cost; /* in bytes; 0 keeps it for good, as for a download */
	bool trial; /* quick to make, and often one cluster's own: soon dropped unless used twice */
};

typedef bool sv_maker(const void *input, struct sv_made *made, struct sv_error *err);

/* Texts that together determine a result. */
#define SV_INPUTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Past `budget`, results that nobody holds are dropped, the least recently used first. */
struct sv_memo *sv_memo_new(size_t budget);
void sv_memo_free(struct sv_memo *memo);

/*
 * Holds the result for `inputs`. The first caller runs `make`, and the others wait for it. A
 * failure is remembered like a result, and gives NULL.
 */
struct sv_memo_entry *sv_memo_hold(struct sv_memo *memo, const char *const *inputs, sv_maker *make,
				   const void *input, struct sv_error *err);
const void *sv_memo_value_peek(const struct sv_memo_entry *entry);
size_t sv_memo_cost(const struct sv_memo_entry *entry);
void sv_memo_drop(struct sv_memo *memo, struct sv_memo_entry *entry);
