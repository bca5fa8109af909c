/* Code points, as Go's unicode/utf8 reads them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

#define SV_UTF8_REPLACEMENT 0xFFFD

/* Reads one code point and gives its width. A bad byte is U+FFFD, of width 1. `length` > 0. */
size_t sv_utf8_decode(const char *text, size_t length, uint32_t *rune);
/* Surrogates and values past U+10FFFF become U+FFFD. */
void sv_utf8_add(struct sv_buffer *out, uint32_t rune);
/* The code points of a valid text. */
size_t sv_utf8_count(const char *text);
bool sv_utf8_is_valid(const char *text, size_t length);
/* Controls (C0, DEL, C1) and bidirectional marks: what can drive or mislead a terminal. */
bool sv_rune_is_control(uint32_t rune);
