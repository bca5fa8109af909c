#include "doc/utf8.h"

#include <utf8proc.h>

size_t sv_utf8_decode(const char *text, size_t length, uint32_t *rune)
{
	utf8proc_int32_t decoded = (unsigned char)*text;
	utf8proc_ssize_t width = decoded < 0x80
					 ? 1
					 : utf8proc_iterate((const utf8proc_uint8_t *)text,
							    (utf8proc_ssize_t)length, &decoded);
	*rune = width > 0 ? (uint32_t)decoded : SV_UTF8_REPLACEMENT;
	return width > 0 ? (size_t)width : 1;
}

void sv_utf8_add(struct sv_buffer *out, uint32_t rune)
{
	if (!utf8proc_codepoint_valid((utf8proc_int32_t)rune))
		rune = SV_UTF8_REPLACEMENT;
	utf8proc_uint8_t bytes[4];
	sv_buffer_add_bytes(out, bytes,
			    (size_t)utf8proc_encode_char((utf8proc_int32_t)rune, bytes));
}

size_t sv_utf8_count(const char *text)
{
	size_t count = 0;
	for (; *text; text++)
		count += (*text & 0xC0) != 0x80;
	return count;
}

bool sv_utf8_is_valid(const char *text, size_t length)
{
	for (size_t at = 0; at < length;) {
		uint32_t rune = 0;
		size_t width = sv_utf8_decode(text + at, length - at, &rune);
		if (width == 1 && rune == SV_UTF8_REPLACEMENT)
			return false;
		at += width;
	}
	return true;
}

bool sv_rune_is_control(uint32_t rune)
{
	return rune < 0x20 || (rune >= 0x7F && rune <= 0x9F) || rune == 0x061C || rune == 0x200E ||
	       rune == 0x200F || (rune >= 0x2028 && rune <= 0x202E) ||
	       (rune >= 0x2066 && rune <= 0x2069);
}
