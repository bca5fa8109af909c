/* wcwidth() needs locale files, which a static binary cannot count on. */
#include "print/width.h"

#include <string.h>
#include <utf8proc.h>

#include "doc/utf8.h"

/* Gives the cells used, and in `bytes` the length, of as much as fits in `limit` cells. */
static size_t measure(const char *text, size_t limit, size_t *bytes)
{
	size_t length = strlen(text), cells = 0;
	for (*bytes = 0; *bytes < length;) {
		uint32_t rune;
		size_t step = sv_utf8_decode(text + *bytes, length - *bytes, &rune);
		size_t width = (size_t)utf8proc_charwidth((utf8proc_int32_t)rune);
		if (width > limit - cells)
			break;
		cells += width;
		*bytes += step;
	}
	return cells;
}

size_t cli_width(const char *text)
{
	size_t bytes;
	return measure(text, SIZE_MAX, &bytes);
}

size_t cli_fitting_length(const char *text, size_t cells)
{
	size_t bytes;
	measure(text, cells, &bytes);
	return bytes;
}
