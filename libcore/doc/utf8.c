#include "doc/utf8.h"

static bool is_code_point(uint32_t rune)
{
	return rune <= 0x10FFFF && (rune < 0xD800 || rune > 0xDFFF);
}

size_t sv_utf8_decode(const char *text, size_t length, uint32_t *rune)
{
	static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
	const unsigned char *bytes = (const unsigned char *)text;
	*rune = bytes[0];
	if (bytes[0] < 0x80)
		return 1;
	*rune = SV_UTF8_REPLACEMENT;
	size_t width = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
	if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || width > length)
		return 1;
	uint32_t value = bytes[0] & (0x7FU >> width);
	for (size_t i = 1; i < width; i++) {
		if ((bytes[i] & 0xC0) != 0x80)
			return 1;
		value = value << 6 | (bytes[i] & 0x3FU);
	}
	if (value < least[width] || !is_code_point(value))
		return 1;
	*rune = value;
	return width;
}

void sv_utf8_add(struct sv_buffer *out, uint32_t rune)
{
	static const unsigned char lead[] = {0, 0, 0xC0, 0xE0, 0xF0};
	if (!is_code_point(rune))
		rune = SV_UTF8_REPLACEMENT;
	size_t width = 1 + (rune >= 0x80) + (rune >= 0x800) + (rune >= 0x10000);
	unsigned char bytes[4];
	for (size_t i = width - 1; i > 0; i--, rune >>= 6)
		bytes[i] = 0x80 | (rune & 0x3F);
	bytes[0] = lead[width] | rune;
	sv_buffer_add_bytes(out, bytes, width);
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
