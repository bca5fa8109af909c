/* Go's strconv package: numbers and quoted strings. */
#pragma once

#include "base/text.h"
#include "template/go/runtime.h"

enum sv_parsed {
	SV_PARSED,
	SV_MALFORMED,    /* the result is 0 */
	SV_OUT_OF_RANGE, /* the result is the nearest that fits */
};

/* Base 0 takes Go's prefixes and underscores. */
enum sv_parsed sv_go_parse_unsigned(struct sv_slice text, unsigned base, uint64_t *number);
enum sv_parsed sv_go_parse_integer(struct sv_slice text, unsigned base, int64_t *number);
bool sv_go_parse_float(struct sv_go *go, struct sv_slice text, double *number);
/* Go's conversion on amd64, where what does not fit becomes the least integer. */
int64_t sv_go_truncate(double number);

/* `quote` is " or '. With `ascii`, all else is escaped. */
void sv_go_quote(struct sv_go_writer *out, struct sv_slice text, char quote, bool ascii);
/* Takes one character of a literal, plain or escaped. \x and octal escapes give a byte. */
bool sv_go_unquote_rune(struct sv_slice *rest, char quote, uint32_t *rune, bool *is_byte);
/* `literal` includes its double quotes or backquotes. */
bool sv_go_unquote(struct sv_go_writer *out, struct sv_slice literal);
