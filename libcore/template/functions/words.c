/* Letter case, word styles, abbreviating and wrapping. */
#include "template/functions/functions.h"
#include "template/go/unicode.h"

#define ELLIPSIS "..."
#define ELLIPSIS_LENGTH 3

enum {
	UPPER,
	LOWER,
	TITLE,
	UNTITLE,
	SWAP
};

static uint32_t recase(int style, uint32_t previous, uint32_t rune)
{
	switch (style) {
	case UPPER:
		return sv_rune_upper(rune);
	case LOWER:
		return sv_rune_lower(rune);
	case TITLE:
		if (previous < 0x80 ? sv_rune_is_word(previous) : !sv_rune_is_space(previous))
			return rune;
		return sv_rune_upper(rune);
	case UNTITLE:
		return sv_rune_is_space(previous) ? sv_rune_lower(rune) : rune;
	default:
		return sv_rune_is(rune, SV_RUNE_LOWER) ? sv_rune_upper(rune) : sv_rune_lower(rune);
	}
}

static struct sv_value change_case(const struct sv_go_call *call)
{
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	uint32_t previous = ' ';
	for (struct sv_slice rest = call->args[0].text; rest.length;) {
		uint32_t rune = sv_slice_take_rune(&rest);
		sv_write_rune(out, recase(call->function->variant, previous, rune));
		previous = rune;
	}
	return sv_written(out);
}

/* Sprig's nospace and initials take each byte for a character, which garbles all but ASCII. */
static struct sv_value drop_spaces(const struct sv_go_call *call)
{
	struct sv_slice text = call->args[0].text;
	bool initials_only = call->function->variant;
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	bool after_space = true;
	bool dropped = initials_only;
	for (size_t i = 0; i < text.length; i++) {
		bool space = sv_rune_is_space((unsigned char)text.data[i]);
		if (!space && (after_space || !initials_only))
			sv_write_rune(out, (unsigned char)text.data[i]);
		dropped |= space;
		after_space = space;
	}
	return dropped ? sv_written(out) : sv_string(text);
}

static bool is_connector(uint32_t rune)
{
	return rune == '-' || rune == '_' || sv_rune_is_space(rune);
}

static struct sv_value camel_case(const struct sv_go_call *call)
{
	struct sv_go *go = call->go;
	struct sv_slice rest = call->args[0].text;
	struct sv_go_writer *out = sv_go_writer_new(go);
	if (!rest.length)
		return sv_string(rest);
	uint32_t held = sv_slice_take_rune(&rest);
	while (is_connector(held)) {
		sv_write_rune(out, held);
		if (!rest.length)
			break;
		held = sv_slice_take_rune(&rest);
	}
	bool in_capitals = sv_rune_is(held, SV_RUNE_UPPER);
	held = sv_rune_upper(held);
	while (rest.length) {
		uint32_t rune = sv_slice_take_rune(&rest);
		if (is_connector(held) && !is_connector(rune)) {
			in_capitals = sv_rune_is(rune, SV_RUNE_UPPER);
			held = sv_rune_upper(rune);
			continue;
		}
		sv_write_rune(out, held);
		in_capitals &= sv_rune_is(rune, SV_RUNE_UPPER);
		held = in_capitals ? sv_rune_lower(rune) : rune;
	}
	sv_write_rune(out, held);
	return sv_written(out);
}

enum word_type {
	NO_WORD,
	CONNECTOR,
	PUNCTUATION,
	CAPITALS,
	LETTERS,
	NUMBER,
	OTHER
};

struct word {
	enum word_type type;
	struct sv_slice text;
};

static enum word_type type_at(struct sv_slice rest)
{
	if (!rest.length)
		return NO_WORD;
	uint32_t rune = sv_slice_take_rune(&rest);
	if (is_connector(rune))
		return CONNECTOR;
	if (sv_rune_is(rune, SV_RUNE_PUNCTUATION))
		return PUNCTUATION;
	if (sv_rune_is(rune, SV_RUNE_UPPER))
		return CAPITALS;
	bool ideograph = (rune >= 0x4E00 && rune <= 0x9FCC) || (rune >= 0x3400 && rune <= 0x4D85) ||
			 (rune >= 0x20000 && rune <= 0x2B81D);
	if (!ideograph && sv_rune_is(rune, SV_RUNE_LETTER))
		return LETTERS;
	return sv_rune_is(rune, SV_RUNE_NUMBER) ? NUMBER : OTHER;
}

static struct word take_word(struct sv_slice *rest)
{
	struct word word = {type_at(*rest), *rest};
	enum word_type continues = word.type;
	struct sv_slice last = *rest;
	if (rest->length)
		sv_slice_take_rune(rest);
	if (word.type == CAPITALS && type_at(*rest) == LETTERS)
		continues = LETTERS;
	/* Dashes and underscores are punctuation too. */
	while (rest->length && (type_at(*rest) == continues ||
				(continues == PUNCTUATION && sv_byte_among(rest->data[0], "-_")))) {
		last = *rest;
		sv_slice_take_rune(rest);
	}
	/* The last capital of HTTPServer starts the next word. */
	if (continues == CAPITALS && type_at(*rest) == LETTERS)
		*rest = last;
	word.text.length -= rest->length;
	return word;
}

static void write_word(struct sv_go_writer *out, struct word word, char connector)
{
	if (word.type != CAPITALS && word.type != CONNECTOR) {
		sv_write(out, word.text);
		return;
	}
	while (word.text.length) {
		uint32_t rune = sv_rune_lower(sv_slice_take_rune(&word.text));
		sv_write_rune(out, word.type == CONNECTOR ? (uint32_t)connector : rune);
	}
}

static bool is_separable(enum word_type type)
{
	return type != NO_WORD && type != CONNECTOR && type != PUNCTUATION;
}

/*
 * A number sticks to the word before it ("http2_server"), unless small letters follow: then it
 * starts a word that runs through all letters and numbers ("bld_4floor3rd").
 */
static struct sv_value separate_words(const struct sv_go_call *call)
{
	char connector = (char)call->function->variant;
	struct sv_slice rest = call->args[0].text;
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	enum word_type previous = NO_WORD;
	bool in_number = false;
	while (rest.length) {
		struct word word = take_word(&rest);
		bool separate = is_separable(previous) && is_separable(word.type);
		if (in_number && (word.type == LETTERS || word.type == NUMBER)) {
			separate = false;
		} else {
			in_number = word.type == NUMBER;
			separate &= !in_number || type_at(rest) == LETTERS;
		}
		if (separate)
			sv_write_byte(out, connector);
		write_word(out, word, connector);
		previous = word.type;
	}
	return sv_written(out);
}

static void write_abbreviated(struct sv_go_writer *out, struct sv_slice text, int64_t offset,
			      int64_t width)
{
	int64_t length = (int64_t)text.length;
	int64_t kept = width - ELLIPSIS_LENGTH;
	if (length <= width) {
		sv_write(out, text);
		return;
	}
	if (offset > length - kept)
		offset = length - kept;
	if (offset > 4) {
		sv_write_text(out, ELLIPSIS);
		write_abbreviated(out, sv_slice_from(text, (size_t)offset), 0, kept);
	} else {
		sv_write(out, sv_slice_part(text, 0, (size_t)kept));
		sv_write_text(out, ELLIPSIS);
	}
}

static struct sv_value abbreviate(const struct sv_go_call *call)
{
	int64_t offset = call->count > 2 ? call->args[0].integer : 0;
	int64_t width = call->args[call->count - 2].integer;
	struct sv_slice text = call->args[call->count - 1].text;
	if (width < (offset > 0 ? 7 : 4))
		return sv_string(text);
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	write_abbreviated(out, text, offset, width);
	return sv_written(out);
}

/* wrapWith, which takes a separator, also breaks long words. */
static struct sv_value wrap(const struct sv_go_call *call)
{
	bool breaks_words = call->count > 2;
	size_t width = call->args[0].integer < 1 ? 1 : (size_t)call->args[0].integer;
	struct sv_slice separator =
		breaks_words && call->args[1].text.length ? call->args[1].text : sv_slice_of("\n");
	struct sv_slice rest = call->args[call->count - 1].text;
	struct sv_go_writer *out = sv_go_writer_new(call->go);
	while (rest.length > width) {
		if (sv_slice_skip(&rest, " "))
			continue;
		size_t space = sv_slice_find_last(sv_slice_part(rest, 0, width + 1), ' ');
		if (space == SV_NOWHERE && !breaks_words)
			space = sv_slice_find_any(rest, " ");
		if (space == SV_NOWHERE && !breaks_words)
			break;
		sv_write(out, sv_slice_take(&rest, space == SV_NOWHERE ? width : space));
		sv_write(out, separator);
		sv_slice_take(&rest, space != SV_NOWHERE);
	}
	sv_write(out, rest);
	return sv_written(out);
}

const struct sv_function sv_word_functions[] = {
	{"upper", "s", change_case, SV_READS, UPPER},
	{"lower", "s", change_case, SV_READS, LOWER},
	{"title", "s", change_case, SV_READS, TITLE},
	{"untitle", "s", change_case, SV_READS, UNTITLE},
	{"swapcase", "s", change_case, SV_READS, SWAP},
	{"nospace", "s", drop_spaces, SV_READS, false},
	{"initials", "s", drop_spaces, SV_READS, true},
	{"camelcase", "s", camel_case},
	{"snakecase", "s", separate_words, SV_READS, '_'},
	{"kebabcase", "s", separate_words, SV_READS, '-'},
	{"abbrev", "is", abbreviate},
	{"abbrevboth", "iis", abbreviate},
	{"wrap", "is", wrap},
	{"wrapWith", "iss", wrap},
	{0},
};
