/* A printer's output, cut into lines of styled characters for the screen. */
#pragma once

#include <stdint.h>

#include "print/output.h"

struct browse_glyph {
	uint32_t rune;
	uint8_t cells;
	uint8_t style;
};

struct browse_line {
	struct browse_glyph *glyphs;
	size_t count;
};

struct browse_text {
	struct browse_line *lines;
	size_t count;
};

#define BROWSE_UNWRAPPED SIZE_MAX

/* Replaces what `text` held. Longer lines break, at a space if they can, and keep their indent. */
void browse_text_set(struct browse_text *text, const struct cli_out *out, size_t columns);
void browse_text_clear(struct browse_text *text);
