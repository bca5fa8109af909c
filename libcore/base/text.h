/* NUL-terminated strings. The predicates take NULL as equal to nothing, not even NULL. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#include "base/memory.h"

#define SV_DIGITS "0123456789"
#define SV_LOWERCASE "abcdefghijklmnopqrstuvwxyz"
#define SV_UPPERCASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define SV_ALPHANUMERIC SV_UPPERCASE SV_LOWERCASE SV_DIGITS
#define SV_BYTE_ORDER_MARK "\xEF\xBB\xBF"

__attribute__((returns_nonnull)) char *sv_format(const char *format, ...) SV_PRINTF(1);
__attribute__((returns_nonnull)) char *sv_vformat(const char *format, va_list arguments);

/* In a function whose last parameters are `format, ...`: the formatted text, to free(). */
#define SV_FORMATTED(format)                                                                       \
	({                                                                                         \
		va_list arguments_;                                                                \
		va_start(arguments_, format);                                                      \
		char *text_ = sv_vformat(format, arguments_);                                      \
		va_end(arguments_);                                                                \
		text_;                                                                             \
	})

/* NULL stays NULL. */
char *sv_copy(const char *text);
/* Copies exactly `length` bytes, NULs included, and terminates them. */
__attribute__((returns_nonnull)) char *sv_copy_bytes(const void *bytes, size_t length);
/* Without leading and trailing ASCII white space. */
char *sv_trim(const char *text);
char *sv_lower(const char *text);
size_t sv_count_newlines(const char *bytes, size_t length);
/* Quoted for a POSIX shell where needed, for commands that we suggest. */
char *sv_shell_word(const char *text);

static inline bool sv_empty(const char *text)
{
	return !text || !*text;
}

static inline bool sv_equal(const char *left, const char *right)
{
	return left && right && strcmp(left, right) == 0;
}

/* `text`, or `fallback` when it is NULL or empty. */
static inline const char *sv_or(const char *text, const char *fallback)
{
	return sv_empty(text) ? fallback : text;
}

bool sv_starts(const char *text, const char *prefix);
bool sv_ends(const char *text, const char *suffix);
bool sv_contains(const char *text, const char *part);
#define SV_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
/* `choices` ends with NULL, as SV_WORDS() does. */
bool sv_among(const char *text, const char *const *choices);
#define sv_one_of(text, ...) sv_among(text, SV_WORDS(__VA_ARGS__))
