/* Go's unicode package. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <utf8proc.h>

#define SV_CATEGORY(name) (1U << UTF8PROC_CATEGORY_##name)
#define SV_CATEGORIES(first, last) (2 * SV_CATEGORY(last) - SV_CATEGORY(first))

/* Each is a set of Unicode's general categories. */
enum sv_rune_class {
	SV_RUNE_LETTER = SV_CATEGORIES(LU, LO),
	SV_RUNE_UPPER = SV_CATEGORY(LU),
	SV_RUNE_LOWER = SV_CATEGORY(LL),
	SV_RUNE_DIGIT = SV_CATEGORY(ND),
	SV_RUNE_NUMBER = SV_CATEGORIES(ND, NO),
	SV_RUNE_PUNCTUATION = SV_CATEGORIES(PC, PO),
	SV_RUNE_SEPARATOR = SV_CATEGORIES(ZS, ZP),
	SV_RUNE_VISIBLE = SV_CATEGORIES(LU, SO),
};

bool sv_rune_is(uint32_t rune, enum sv_rune_class group);
bool sv_rune_is_space(uint32_t rune);
bool sv_rune_is_printable(uint32_t rune);
/* A letter, a digit or an underscore. */
bool sv_rune_is_word(uint32_t rune);
uint32_t sv_rune_upper(uint32_t rune);
uint32_t sv_rune_lower(uint32_t rune);
