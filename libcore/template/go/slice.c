#include "template/go/slice.h"

#include <string.h>

#include "doc/utf8.h"

struct sv_slice sv_slice_of(const char *text)
{
	return (struct sv_slice){text, strlen(text)};
}

bool sv_byte_among(char byte, const char *choices)
{
	return byte && strchr(choices, byte);
}

unsigned sv_digit_value(char byte)
{
	if (byte >= '0' && byte <= '9')
		return (unsigned)(byte - '0');
	int letter = (byte | 0x20) - 'a';
	return letter >= 0 && letter < 6 ? (unsigned)letter + 10 : 16;
}

int sv_slice_compare(struct sv_slice left, struct sv_slice right)
{
	size_t shared = left.length < right.length ? left.length : right.length;
	int order = shared ? memcmp(left.data, right.data, shared) : 0;
	if (order)
		return order < 0 ? -1 : 1;
	return (left.length > right.length) - (left.length < right.length);
}

bool sv_slice_equal(struct sv_slice left, struct sv_slice right)
{
	return left.length == right.length && sv_slice_compare(left, right) == 0;
}

bool sv_slice_is(struct sv_slice text, const char *word)
{
	return sv_slice_equal(text, sv_slice_of(word));
}

bool sv_slice_starts(struct sv_slice text, struct sv_slice prefix)
{
	return text.length >= prefix.length &&
	       sv_slice_equal(sv_slice_part(text, 0, prefix.length), prefix);
}

bool sv_slice_ends(struct sv_slice text, struct sv_slice suffix)
{
	return text.length >= suffix.length &&
	       sv_slice_equal(sv_slice_from(text, text.length - suffix.length), suffix);
}

size_t sv_slice_find(struct sv_slice text, struct sv_slice part)
{
	if (!part.length)
		return 0;
	/* Not memmem() over all of it: sanitizers check the whole range on every call. */
	const char *first = memchr(text.data, part.data[0], text.length);
	if (!first)
		return SV_NOWHERE;
	struct sv_slice rest = sv_slice_from(text, (size_t)(first - text.data));
	if (!sv_slice_starts(rest, part))
		first = memmem(rest.data, rest.length, part.data, part.length);
	return first ? (size_t)(first - text.data) : SV_NOWHERE;
}

size_t sv_slice_find_any(struct sv_slice text, const char *bytes)
{
	for (size_t i = 0; i < text.length; i++)
		if (sv_byte_among(text.data[i], bytes))
			return i;
	return SV_NOWHERE;
}

size_t sv_slice_find_last(struct sv_slice text, char byte)
{
	for (size_t i = text.length; i > 0; i--)
		if (text.data[i - 1] == byte)
			return i - 1;
	return SV_NOWHERE;
}

size_t sv_slice_span(struct sv_slice text, const char *bytes)
{
	size_t length = 0;
	while (sv_byte_among(sv_slice_at(text, length), bytes))
		length++;
	return length;
}

bool sv_slice_skip(struct sv_slice *rest, const char *prefix)
{
	if (!sv_slice_starts(*rest, sv_slice_of(prefix)))
		return false;
	sv_slice_take(rest, strlen(prefix));
	return true;
}

struct sv_slice sv_slice_take(struct sv_slice *rest, size_t length)
{
	struct sv_slice front = sv_slice_part(*rest, 0, length);
	*rest = sv_slice_from(*rest, length);
	return front;
}

uint32_t sv_slice_take_rune(struct sv_slice *rest)
{
	uint32_t rune = 0;
	sv_slice_take(rest, sv_utf8_decode(rest->data, rest->length, &rune));
	return rune;
}

bool sv_slice_cut(struct sv_slice *rest, const char *separator, struct sv_slice *before)
{
	size_t at = sv_slice_find(*rest, sv_slice_of(separator));
	*before = sv_slice_take(rest, at == SV_NOWHERE ? rest->length : at);
	return sv_slice_skip(rest, separator);
}
