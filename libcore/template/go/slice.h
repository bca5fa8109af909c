/* Go's strings: borrowed bytes of any value, NUL included, and not terminated. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sv_slice {
	const char *data;
	size_t length;
};

#define SV_NOWHERE SIZE_MAX
/* The arguments of "%.*s". */
#define SV_SLICE_ARGS(slice) (int)(slice).length, (slice).data

struct sv_slice sv_slice_of(const char *text);

static inline struct sv_slice sv_slice_part(struct sv_slice text, size_t start, size_t end)
{
	return (struct sv_slice){text.data + start, end - start};
}

static inline struct sv_slice sv_slice_from(struct sv_slice text, size_t start)
{
	return sv_slice_part(text, start, text.length);
}

/* The byte at `index`, or NUL past the end. */
static inline char sv_slice_at(struct sv_slice text, size_t index)
{
	return (char)(index < text.length ? text.data[index] : 0);
}

/* Whether `byte` is among `choices`; NUL never is. */
bool sv_byte_among(char byte, const char *choices);
/* The value of a digit of any base up to 16, or 16. */
unsigned sv_digit_value(char byte);

int sv_slice_compare(struct sv_slice left, struct sv_slice right);
bool sv_slice_equal(struct sv_slice left, struct sv_slice right);
bool sv_slice_is(struct sv_slice text, const char *word);
bool sv_slice_starts(struct sv_slice text, struct sv_slice prefix);
bool sv_slice_ends(struct sv_slice text, struct sv_slice suffix);
/* These give an offset, or SV_NOWHERE. */
size_t sv_slice_find(struct sv_slice text, struct sv_slice part);
size_t sv_slice_find_any(struct sv_slice text, const char *bytes);
size_t sv_slice_find_last(struct sv_slice text, char byte);
/* How many leading bytes are among `bytes`. */
size_t sv_slice_span(struct sv_slice text, const char *bytes);

/* The functions below consume the front of `rest`. */

/* Drops `prefix` if it is there. */
bool sv_slice_skip(struct sv_slice *rest, const char *prefix);
struct sv_slice sv_slice_take(struct sv_slice *rest, size_t length);
/* `rest` is not empty. A bad byte is U+FFFD. */
uint32_t sv_slice_take_rune(struct sv_slice *rest);
/* Takes what precedes `separator` and drops that too; without one, takes all and is false. */
bool sv_slice_cut(struct sv_slice *rest, const char *separator, struct sv_slice *before);
