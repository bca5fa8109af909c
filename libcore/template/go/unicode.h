/* Go's unicode package. Beyond ASCII the answers come from PCRE2's tables, whatever the locale. */
#pragma once

#include "template/go/runtime.h"

enum sv_rune_class {
	SV_RUNE_LETTER,
	SV_RUNE_UPPER,
	SV_RUNE_LOWER,
	SV_RUNE_DIGIT,
	SV_RUNE_NUMBER,
	SV_RUNE_PUNCTUATION,
	SV_RUNE_SPACE,
	SV_RUNE_PRINTABLE,
	SV_RUNE_CLASSES,
};

bool sv_rune_is(struct sv_go *go, uint32_t rune, enum sv_rune_class group);
/* A letter, a digit or an underscore. */
bool sv_rune_is_word(struct sv_go *go, uint32_t rune);
uint32_t sv_rune_upper(struct sv_go *go, uint32_t rune);
uint32_t sv_rune_lower(struct sv_go *go, uint32_t rune);
