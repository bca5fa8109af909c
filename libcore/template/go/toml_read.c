/* Builds the values directly. Each function that gives false has set `go->cause`. */
#include <math.h>

#include "doc/utf8.h"
#include "template/go/strconv.h"
#include "template/go/time.h"
#include "template/go/toml.h"

#define BARE_KEY SV_ALPHANUMERIC "_-"
#define WORK_PER_BYTE 8

/* How a table came to be, which decides what may still be added to it. */
enum origin {
	ON_THE_WAY, /* to another table's header */
	BY_HEADER,
	BY_DOTTED_KEY,
	INLINE,
};

struct toml_reader {
	struct sv_go *go;
	struct sv_slice text;
	struct sv_slice rest;
	struct sv_go_writer *scratch;
	struct sv_value origins; /* by the address of a table */
};

static bool expected(struct toml_reader *reader, const char *what)
{
	size_t read = reader->text.length - reader->rest.length;
	return sv_fail(&reader->go->cause, SV_INVALID, "toml: line %zu: expected %s",
		       sv_count_newlines(reader->text.data, read) + 1, what);
}

static void skip_blanks(struct toml_reader *reader)
{
	sv_slice_take(&reader->rest, sv_slice_span(reader->rest, " \t"));
}

static bool skip_newline(struct toml_reader *reader)
{
	return sv_slice_skip(&reader->rest, "\n") || sv_slice_skip(&reader->rest, "\r\n");
}

static bool skip_sign(struct toml_reader *reader, const char *sign)
{
	skip_blanks(reader);
	return sv_slice_skip(&reader->rest, sign);
}

/* Skips blanks and a comment, and tells whether a line or the text ended there. */
static bool skip_line_end(struct toml_reader *reader)
{
	if (skip_sign(reader, "#")) {
		size_t end = sv_slice_find_any(reader->rest, "\r\n");
		sv_slice_take(&reader->rest, end == SV_NOWHERE ? reader->rest.length : end);
	}
	return !reader->rest.length || skip_newline(reader);
}

static void skip_empty_lines(struct toml_reader *reader)
{
	while (reader->rest.length && skip_line_end(reader))
		continue;
}

static bool read_code_point(struct toml_reader *reader, size_t digits)
{
	uint64_t rune = 0;
	if (reader->rest.length < digits ||
	    sv_go_parse_unsigned(sv_slice_take(&reader->rest, digits), 16, &rune) ||
	    rune > 0x10FFFF || (rune >= 0xD800 && rune <= 0xDFFF))
		return expected(reader, "a code point in hexadecimal");
	sv_write_rune(reader->scratch, (uint32_t)rune);
	return true;
}

static bool read_escape(struct toml_reader *reader, bool multiline)
{
	static const char letters[] = "btnfre\"\\";
	static const char meanings[] = "\b\t\n\f\r\x1B\"\\";
	char letter = sv_slice_at(reader->rest, 0);
	if (multiline && sv_byte_among(letter, " \t\r\n")) {
		skip_blanks(reader);
		bool ends_line = skip_newline(reader);
		sv_slice_take(&reader->rest, sv_slice_span(reader->rest, " \t\r\n"));
		return ends_line || expected(reader, "the end of the line after \\");
	}
	if (!sv_byte_among(letter, letters) && !sv_byte_among(letter, "xuU"))
		return expected(reader, "an escape such as \\n");
	sv_slice_take(&reader->rest, 1);
	if (sv_byte_among(letter, "xuU"))
		return read_code_point(reader, letter == 'U' ? 8 : 2 + 2 * (letter == 'u'));
	sv_write_byte(reader->scratch, meanings[strchr(letters, letter) - letters]);
	return true;
}

/* The text starts with a quote of either kind. */
static bool read_string(struct toml_reader *reader, bool may_be_multiline, struct sv_slice *string)
{
	struct sv_slice *rest = &reader->rest;
	const char *quote = rest->data[0] == '"' ? "\"" : "'";
	bool multiline = may_be_multiline && sv_slice_span(*rest, quote) >= 3;
	size_t closing = multiline ? 3 : 1;
	sv_slice_take(rest, closing);
	if (multiline)
		skip_newline(reader);
	for (size_t quotes = 0; quotes < closing;) {
		if (!rest->length || (!multiline && rest->data[0] == '\n'))
			return expected(reader, "the end of the string");
		/* Two quotes may come just before the closing three. */
		for (quotes = 0; quotes < (multiline ? 5 : 1) && sv_slice_skip(rest, quote);)
			quotes++;
		sv_write_repeated(reader->scratch, sv_slice_of(quote),
				  quotes < closing ? quotes : quotes - closing);
		if (quotes)
			continue;
		if (*quote != '"' || !sv_slice_skip(rest, "\\"))
			sv_write(reader->scratch, sv_slice_take(rest, 1));
		else if (!read_escape(reader, multiline))
			return false;
	}
	*string = sv_go_writer_finish(reader->scratch);
	return true;
}

static bool read_key(struct toml_reader *reader, struct sv_slice *key)
{
	skip_blanks(reader);
	sv_go_charge(reader->go, SV_GO_STEP);
	if (sv_byte_among(sv_slice_at(reader->rest, 0), "\"'"))
		return read_string(reader, false, key);
	*key = sv_slice_take(&reader->rest, sv_slice_span(reader->rest, BARE_KEY));
	return key->length || expected(reader, "a key");
}

/* Takes digits with single underscores between them. */
static bool take_digits(struct sv_slice *rest, const char *digits)
{
	do {
		if (!sv_slice_take(rest, sv_slice_span(*rest, digits)).length)
			return false;
	} while (sv_slice_skip(rest, "_"));
	return true;
}

static bool is_prefixed_integer(struct sv_slice word)
{
	static const char *const bases[][2] = {
		{"0x", SV_DIGITS "abcdefABCDEF"}, {"0o", "01234567"}, {"0b", "01"}};
	for (size_t i = 0; i < SV_COUNT(bases); i++)
		if (sv_slice_skip(&word, bases[i][0]))
			return take_digits(&word, bases[i][1]) && !word.length;
	return false;
}

static bool parse_number(struct toml_reader *reader, struct sv_slice word, struct sv_value *value)
{
	struct sv_slice rest = word;
	double sign = !sv_slice_skip(&rest, "+") && sv_slice_skip(&rest, "-") ? -1 : 1;
	*value = sv_float(copysign(sv_slice_is(rest, "inf") ? INFINITY : NAN, sign));
	if (sv_slice_is(rest, "inf") || sv_slice_is(rest, "nan"))
		return true;
	bool whole = sv_slice_skip(&rest, "0") || take_digits(&rest, SV_DIGITS);
	if (is_prefixed_integer(word) || (whole && !rest.length)) {
		*value = sv_int64(0);
		return !sv_go_parse_integer(word, 0, &value->integer);
	}
	if (!whole || (sv_slice_skip(&rest, ".") && !take_digits(&rest, SV_DIGITS)))
		return false;
	if (sv_slice_skip(&rest, "e") || sv_slice_skip(&rest, "E")) {
		sv_slice_take(&rest, sv_byte_among(sv_slice_at(rest, 0), "+-"));
		if (!take_digits(&rest, SV_DIGITS))
			return false;
	}
	for (size_t i = 0; i < word.length; i++)
		if (word.data[i] != '_')
			sv_write_byte(reader->scratch, word.data[i]);
	return sv_go_parse_float(reader->go, sv_go_writer_finish(reader->scratch), &value->real) &&
	       !rest.length && isfinite(value->real);
}

static bool parse_time(struct toml_reader *reader, struct sv_slice word, struct sv_value *value)
{
	static const char *const forms[][2] = {
		{"2006-01-02T15:04:05Z07:00", ""},
		{"2006-01-02T15:04Z07:00", ""},
		{"2006-01-02T15:04:05", SV_TOML_LOCAL_BOTH},
		{"2006-01-02T15:04", SV_TOML_LOCAL_BOTH},
		{"2006-01-02", SV_TOML_LOCAL_DATE},
		{"15:04:05", SV_TOML_LOCAL_TIME},
		{"15:04", SV_TOML_LOCAL_TIME},
	};
	size_t colon = sv_slice_find_any(word, ":");
	if (colon != SV_NOWHERE && colon != strlen("15") && colon != strlen("2006-01-02T15"))
		return false;
	for (size_t i = 0; i < word.length; i++) {
		char byte = word.data[i];
		sv_write_byte(reader->scratch, (char)(sv_byte_among(byte, " t") ? 'T'
						      : byte == 'z'             ? 'Z'
										: byte));
	}
	word = sv_go_writer_finish(reader->scratch);
	for (size_t i = 0; i < SV_COUNT(forms); i++) {
		struct sv_time time;
		if (!sv_time_read(reader->go, sv_slice_of(forms[i][0]), word, &time))
			continue;
		if (*forms[i][1])
			snprintf(time.zone, sizeof(time.zone), "%s", forms[i][1]);
		*value = sv_time_value(reader->go, time);
		return true;
	}
	return false;
}

static bool read_word(struct toml_reader *reader, struct sv_value *value)
{
	static const char bytes[] = BARE_KEY "+.:";
	struct sv_slice rest = reader->rest;
	size_t length = sv_slice_span(rest, bytes);
	if (length == strlen("2006-01-02") && rest.data[4] == '-' &&
	    sv_slice_at(rest, length) == ' ' &&
	    sv_byte_among(sv_slice_at(rest, length + 1), SV_DIGITS))
		length += 1 + sv_slice_span(sv_slice_from(rest, length + 1), bytes);
	struct sv_slice word = sv_slice_take(&reader->rest, length);
	*value = sv_bool(sv_slice_is(word, "true"));
	return value->truth || sv_slice_is(word, "false") || parse_number(reader, word, value) ||
	       parse_time(reader, word, value) || expected(reader, "a value");
}

static struct sv_slice address_of(const struct sv_value *table)
{
	return (struct sv_slice){(const char *)&table->map, sizeof(void *)};
}

static enum origin origin_of(struct toml_reader *reader, struct sv_value table)
{
	const struct sv_value *found =
		sv_go_map_find(reader->go, reader->origins, address_of(&table));
	return found ? (enum origin)found->integer : ON_THE_WAY;
}

static void set_origin(struct toml_reader *reader, struct sv_value table, enum origin origin)
{
	sv_go_map_set(reader->go, reader->origins, sv_go_copy(reader->go, address_of(&table)),
		      sv_int(origin));
}

/* TOML forbids these, and Sveltos' library takes many of them, each in its own way. */
_Noreturn static void refuse_reopening(struct toml_reader *reader)
{
	expected(reader, "no more keys for a table or array that is complete");
	sv_go_raise(reader->go, SV_UNSUPPORTED, "%s; what Sveltos makes of that is not known here",
		    reader->go->cause.text);
}

static bool is_table_list(struct sv_value value)
{
	return value.kind == SV_GO_LIST && value.element == SV_GO_MAP;
}

/* Moves `table` on to its member, which is made if need be, for a key or header of origin `by`. */
static bool enter(struct toml_reader *reader, struct sv_value *table, struct sv_slice key,
		  enum origin by)
{
	const struct sv_value *found = sv_go_map_find(reader->go, *table, key);
	struct sv_value inner = found ? *found : sv_go_map_new(reader->go, SV_GO_NIL);
	if (!found)
		sv_go_map_set(reader->go, *table, key, inner);
	if (is_table_list(inner) && by == ON_THE_WAY)
		inner = inner.items[inner.count - 1];
	if (inner.kind == SV_GO_LIST)
		refuse_reopening(reader);
	enum origin origin = inner.kind == SV_GO_MAP ? origin_of(reader, inner) : BY_HEADER;
	if (inner.kind != SV_GO_MAP || (origin == BY_HEADER && by == BY_HEADER))
		return expected(reader, "a key that is not defined yet");
	if (origin == INLINE || (origin && by && origin != by))
		refuse_reopening(reader);
	if (by != ON_THE_WAY && by != origin)
		set_origin(reader, inner, by);
	*table = inner;
	return true;
}

/* Reads a dotted key, and moves `table` to the one that holds its last part. */
static bool read_path(struct toml_reader *reader, struct sv_value *table, struct sv_slice *key,
		      enum origin by)
{
	while (read_key(reader, key)) {
		if (!skip_sign(reader, "."))
			return true;
		if (!enter(reader, table, *key, by))
			return false;
	}
	return false;
}

static bool read_value(struct toml_reader *reader, struct sv_value *value);

static bool read_pair(struct toml_reader *reader, struct sv_value table)
{
	struct sv_slice key;
	struct sv_value value;
	if (!read_path(reader, &table, &key, BY_DOTTED_KEY))
		return false;
	if (!skip_sign(reader, "="))
		return expected(reader, "= after the key");
	skip_blanks(reader);
	if (!read_value(reader, &value))
		return false;
	const struct sv_value *found = sv_go_map_find(reader->go, table, key);
	if (found && (found->kind == SV_GO_MAP || found->kind == SV_GO_LIST ||
		      value.kind == SV_GO_MAP || value.kind == SV_GO_LIST))
		refuse_reopening(reader);
	if (found)
		return expected(reader, "a key that is not defined yet");
	sv_go_map_set(reader->go, table, key, value);
	return true;
}

/* The items of an array, or the pairs of an inline table, and the closing bracket. */
static bool read_items(struct toml_reader *reader, struct sv_value *container, const char *closing)
{
	for (bool more = true;; more = sv_slice_skip(&reader->rest, ",")) {
		struct sv_value item;
		skip_empty_lines(reader);
		if (sv_slice_skip(&reader->rest, closing))
			return true;
		if (!more)
			return expected(reader, "a comma or a closing bracket");
		if (container->kind == SV_GO_MAP ? !read_pair(reader, *container)
						 : !read_value(reader, &item))
			return false;
		if (container->kind == SV_GO_LIST)
			sv_go_list_add(reader->go, container, item);
		skip_empty_lines(reader);
	}
}

static bool read_value(struct toml_reader *reader, struct sv_value *value)
{
	bool read = false;
	sv_go_enter(reader->go);
	if (sv_slice_skip(&reader->rest, "[")) {
		*value = sv_go_list_new(SV_GO_NIL);
		read = read_items(reader, value, "]");
	} else if (sv_slice_skip(&reader->rest, "{")) {
		*value = sv_go_map_new(reader->go, SV_GO_NIL);
		set_origin(reader, *value, INLINE);
		read = read_items(reader, value, "}");
	} else if (sv_byte_among(sv_slice_at(reader->rest, 0), "\"'")) {
		*value = sv_literal("");
		read = read_string(reader, true, &value->text);
	} else {
		read = read_word(reader, value);
	}
	sv_go_leave(reader->go);
	return read;
}

/* What follows a header's first bracket. `table` starts as the root and ends as the one named. */
static bool read_header(struct toml_reader *reader, struct sv_value *table)
{
	bool listed = sv_slice_skip(&reader->rest, "[");
	struct sv_slice key;
	if (!read_path(reader, table, &key, ON_THE_WAY))
		return false;
	if (!skip_sign(reader, listed ? "]]" : "]"))
		return expected(reader, "the end of the header");
	if (!listed)
		return enter(reader, table, key, BY_HEADER);
	const struct sv_value *found = sv_go_map_find(reader->go, *table, key);
	struct sv_value list = found ? *found : sv_go_list_new(SV_GO_MAP);
	if (!is_table_list(list))
		return expected(reader, "the name of an array of tables");
	sv_go_list_add(reader->go, &list, sv_go_map_new(reader->go, SV_GO_NIL));
	sv_go_map_set(reader->go, *table, key, list);
	*table = list.items[list.count - 1];
	return true;
}

/* No string or comment may hold a control character either. */
static bool check_characters(struct toml_reader *reader)
{
	struct sv_slice text = reader->rest;
	for (size_t i = 0; i < text.length; i++) {
		unsigned char byte = (unsigned char)text.data[i];
		if ((byte < ' ' || byte == 0x7F) && byte != '\t' && byte != '\n' &&
		    (byte != '\r' || sv_slice_at(text, i + 1) != '\n')) {
			sv_slice_take(&reader->rest, i);
			return expected(reader, "no control character");
		}
	}
	return sv_utf8_is_valid(text.data, text.length) || expected(reader, "UTF-8");
}

bool sv_toml_read(struct sv_go *go, struct sv_slice text, struct sv_value *map)
{
	sv_go_charge(go, text.length * WORK_PER_BYTE);
	struct toml_reader reader = {go, text, text, sv_go_writer_new(go),
				     sv_go_map_new(go, SV_GO_NIL)};
	struct sv_value table = *map = sv_go_map_new(go, SV_GO_NIL);
	sv_slice_skip(&reader.rest, SV_BYTE_ORDER_MARK);
	if (!check_characters(&reader))
		return false;
	for (skip_empty_lines(&reader); reader.rest.length; skip_empty_lines(&reader)) {
		bool header = sv_slice_skip(&reader.rest, "[");
		if (header)
			table = *map;
		if (header ? !read_header(&reader, &table) : !read_pair(&reader, table))
			return false;
		if (!skip_line_end(&reader))
			return expected(&reader, "the end of the line");
	}
	return true;
}
