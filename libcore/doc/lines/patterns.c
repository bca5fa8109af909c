#include "doc/lines/patterns.h"

#include <fnmatch.h>

#include "base/text.h"

/* By each literal piece between stars, how many patterns have it. */
static json_t *count_pieces(const json_t *lines)
{
	json_t *counts = json_object();
	sv_json_each_member(pattern, line, lines) {
		json_auto_t *pieces = sv_json_split(pattern, '*');
		sv_json_each(piece, pieces) {
			const char *text = sv_json_text_peek(piece);
			json_object_set_new(counts, text,
					    json_integer(sv_integer_at(counts, text) + 1));
		}
	}
	return counts;
}

static char *rarest_piece(const char *pattern, const json_t *counts)
{
	json_auto_t *pieces = sv_json_split(pattern, '*');
	const char *rarest = sv_json_text_peek(json_array_get(pieces, 0));
	sv_json_each(piece, pieces)
		if (sv_integer_at(counts, sv_json_text_peek(piece)) < sv_integer_at(counts, rarest))
			rarest = sv_json_text_peek(piece);
	return sv_copy(rarest);
}

/* {"pieces": {piece: {pattern: line}}, "lengths": the distinct lengths of those pieces}. */
json_t *sv_patterns_index(const json_t *lines)
{
	json_auto_t *counts = count_pieces(lines);
	json_t *pieces = json_object(), *lengths = json_object();
	sv_json_each_member(pattern, line, lines) {
		sv_auto_free char *piece = rarest_piece(pattern, counts);
		sv_auto_free char *length = sv_format("%zu", strlen(piece));
		json_object_set(sv_json_ensure_object_peek(pieces, piece), pattern, line);
		json_object_set_new(lengths, length, json_integer((json_int_t)strlen(piece)));
	}
	return json_pack("{so so}", "pieces", pieces, "lengths", lengths);
}

static json_int_t first_fit(const json_t *lines, const char *text, json_int_t first)
{
	sv_json_each_member(pattern, line, lines)
		if ((!first || sv_json_integer(line) < first) && fnmatch(pattern, text, 0) == 0)
			first = sv_json_integer(line);
	return first;
}

json_int_t sv_patterns_find(const json_t *index, const char *text)
{
	const json_t *pieces = sv_at(index, "pieces");
	size_t end = strlen(text);
	json_int_t first = 0;
	sv_json_each_member(key, value, sv_at(index, "lengths")) {
		size_t length = (size_t)sv_json_integer(value);
		for (size_t start = 0; start + length <= end; start++)
			first = first_fit(json_object_getn(pieces, text + start, length), text,
					  first);
	}
	return first;
}
