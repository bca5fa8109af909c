#include "template/go/unicode.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <pthread.h>

#include "doc/utf8.h"

#define ASCII_END 0x80
#define LOOKUP_WORK (4 * SV_GO_STEP)

static const char *const PATTERNS[SV_RUNE_CLASSES] = {
	[SV_RUNE_LETTER] = "\\p{L}",
	[SV_RUNE_UPPER] = "\\p{Lu}",
	[SV_RUNE_LOWER] = "\\p{Ll}",
	[SV_RUNE_DIGIT] = "\\p{Nd}",
	[SV_RUNE_NUMBER] = "\\p{N}",
	[SV_RUNE_PUNCTUATION] = "\\p{P}",
	[SV_RUNE_SPACE] = "[\\t-\\r\\x{85}\\p{Z}]",
	[SV_RUNE_PRINTABLE] = "[ \\p{L}\\p{M}\\p{N}\\p{P}\\p{S}]",
};

/* Where the simple case mapping is not the partner that PCRE2 matches caselessly. */
static const struct {
	uint32_t rune, upper, lower;
} IRREGULAR[] = {
	{0xB5, 0x39C, 0xB5},   {0xDF, 0xDF, 0xDF},    {0x130, 0x130, 'i'},   {0x131, 'I', 0x131},
	{0x17F, 'S', 0x17F},   {0x3B9, 0x399, 0x3B9}, {0x3BC, 0x39C, 0x3BC}, {0x3A3, 0x3A3, 0x3C3},
	{0x3C2, 0x3A3, 0x3C2}, {0x1C5, 0x1C4, 0x1C6}, {0x212A, 0x212A, 'k'},
};

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pcre2_code *classes[SV_RUNE_CLASSES];
static bool ascii[ASCII_END][SV_RUNE_CLASSES];

static bool matches(enum sv_rune_class group, uint32_t rune)
{
	sv_auto_buffer text = {0};
	sv_utf8_add(&text, rune);
	pcre2_match_data *match = sv_need(pcre2_match_data_create(1, NULL));
	int found =
		pcre2_match(classes[group], (PCRE2_SPTR)text.data, text.length, 0, 0, match, NULL);
	pcre2_match_data_free(match);
	if (found == PCRE2_ERROR_NOMEMORY)
		sv_out_of_memory();
	return found >= 0;
}

static void compile_classes(void)
{
	for (enum sv_rune_class group = 0; group < SV_RUNE_CLASSES; group++) {
		int code = 0;
		PCRE2_SIZE offset = 0;
		classes[group] =
			sv_need(pcre2_compile((PCRE2_SPTR)PATTERNS[group], PCRE2_ZERO_TERMINATED,
					      PCRE2_UTF | PCRE2_UCP, &code, &offset, NULL));
		for (uint32_t rune = 0; rune < ASCII_END; rune++)
			ascii[rune][group] = matches(group, rune);
	}
}

bool sv_rune_is(struct sv_go *go, uint32_t rune, enum sv_rune_class group)
{
	pthread_once(&once, compile_classes);
	if (rune < ASCII_END)
		return ascii[rune][group];
	sv_go_charge(go, LOOKUP_WORK);
	return matches(group, rune);
}

bool sv_rune_is_word(struct sv_go *go, uint32_t rune)
{
	return rune == '_' || sv_rune_is(go, rune, SV_RUNE_LETTER) ||
	       sv_rune_is(go, rune, SV_RUNE_DIGIT);
}

static uint32_t change_case(struct sv_go *go, uint32_t rune, bool upper)
{
	if (!sv_rune_is(go, rune, SV_RUNE_LETTER))
		return rune;
	if (rune < ASCII_END)
		return upper ? rune & ~0x20U : rune | 0x20U;
	for (size_t i = 0; i < SV_COUNT(IRREGULAR); i++)
		if (IRREGULAR[i].rune == rune)
			return upper ? IRREGULAR[i].upper : IRREGULAR[i].lower;

	sv_auto_buffer text = {0};
	sv_utf8_add(&text, rune);
	PCRE2_UCHAR changed[8];
	PCRE2_SIZE length = sizeof(changed);
	if (pcre2_substitute(classes[SV_RUNE_LETTER], (PCRE2_SPTR)text.data, text.length, 0,
			     PCRE2_SUBSTITUTE_EXTENDED, NULL, NULL,
			     (PCRE2_SPTR)(upper ? "\\U$0" : "\\L$0"), PCRE2_ZERO_TERMINATED,
			     changed, &length) > 0)
		sv_utf8_decode((const char *)changed, length, &rune);
	return rune;
}

uint32_t sv_rune_upper(struct sv_go *go, uint32_t rune)
{
	return change_case(go, rune, true);
}

uint32_t sv_rune_lower(struct sv_go *go, uint32_t rune)
{
	return change_case(go, rune, false);
}
