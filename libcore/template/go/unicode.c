#include "template/go/unicode.h"

#define SHARP_S 0xDF

bool sv_rune_is(uint32_t rune, enum sv_rune_class group)
{
	return (1U << utf8proc_category((utf8proc_int32_t)rune)) & group;
}

bool sv_rune_is_space(uint32_t rune)
{
	return (rune >= '\t' && rune <= '\r') || rune == 0x85 ||
	       sv_rune_is(rune, SV_RUNE_SEPARATOR);
}

bool sv_rune_is_printable(uint32_t rune)
{
	return rune == ' ' || sv_rune_is(rune, SV_RUNE_VISIBLE);
}

bool sv_rune_is_word(uint32_t rune)
{
	return rune == '_' || sv_rune_is(rune, SV_RUNE_LETTER | SV_RUNE_DIGIT);
}

/* utf8proc gives the German sharp s a capital, and Go does not. */
uint32_t sv_rune_upper(uint32_t rune)
{
	return rune == SHARP_S ? rune : (uint32_t)utf8proc_toupper((utf8proc_int32_t)rune);
}

uint32_t sv_rune_lower(uint32_t rune)
{
	return (uint32_t)utf8proc_tolower((utf8proc_int32_t)rune);
}
