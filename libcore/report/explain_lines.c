/* A text is explained line by line, so that a password does not hide the file that holds it. */
#include <string.h>

#include "doc/line_diff/myers.h"
#include "report/explain.h"

json_t *sv_lines_of(const json_t *text)
{
	json_t *lines = json_array();
	const char *at = json_string_value(text), *end = at + json_string_length(text);
	for (const char *stop; (stop = memchr(at, '\n', (size_t)(end - at))); at = stop + 1)
		json_array_append_new(lines, json_stringn_nocheck(at, (size_t)(stop - at)));
	json_array_append_new(lines, json_stringn_nocheck(at, (size_t)(end - at)));
	return lines;
}

static void sequence_clear(struct sv_sequence *sequence)
{
	free(sequence->symbols);
	free(sequence->changed);
}

#define auto_sequence sv_auto(sequence_clear) struct sv_sequence

/* `alphabet` gives equal lines one number. */
static struct sv_sequence sequence_of(const json_t *lines, json_t *alphabet)
{
	size_t count = json_array_size(lines);
	struct sv_sequence sequence = {sv_alloc(count, sizeof(size_t)),
				       sv_alloc(count, sizeof(bool)), count};
	for (size_t i = 0; i < count; i++) {
		const char *line = json_string_value(json_array_get(lines, i));
		size_t length = json_string_length(json_array_get(lines, i));
		if (!json_object_getn(alphabet, line, length))
			json_object_setn_new_nocheck(
				alphabet, line, length,
				json_integer((json_int_t)json_object_size(alphabet)));
		sequence.symbols[i] =
			(size_t)json_integer_value(json_object_getn(alphabet, line, length));
	}
	return sequence;
}

/* The render's lines, held against the decoy's and against those being explained. */
struct comparison {
	const struct sv_explanation *place;
	const bool *secret;
	const struct sv_sequence *wanted;
	bool has_secret;
	bool lost_secret; /* a secret line is not among those being explained */
};

/* The provenance of lines that replace those of the render from `first` up to `end`. */
static enum sv_provenance explain_change(const struct comparison *comparison, size_t first,
					 size_t end)
{
	const struct sv_explanation *place = comparison->place;
	if (memchr(comparison->secret + first, true, end - first) && !place->earlier)
		return SV_SECRET;
	if (comparison->lost_secret)
		return SV_MAY_BE_SECRET;
	bool unexplained = first == end && (comparison->has_secret || place->outdated);
	return sv_provenance_max(place->least, unexplained ? SV_LIVE_ONLY : SV_REPLACES_PUBLIC);
}

static void explain_each(const struct comparison *comparison, const struct sv_sequence *lines,
			 enum sv_provenance *provenances)
{
	const struct sv_sequence *wanted = comparison->wanted;
	for (size_t at = 0, next = 0; at < lines->count; at++, next++) {
		size_t first = next;
		while (next < wanted->count && wanted->changed[next])
			next++;
		enum sv_provenance changed = explain_change(comparison, first, next);
		for (; at < lines->count && lines->changed[at]; at++)
			provenances[at] = sv_provenance_max(provenances[at], changed);
		if (at == lines->count)
			return;
		enum sv_provenance kept = comparison->secret[next] ? SV_SECRET : SV_PUBLIC;
		provenances[at] = sv_provenance_max(provenances[at], kept);
	}
}

void sv_explain_lines(const struct sv_explanation *place, const json_t *text, const json_t *lines,
		      enum sv_provenance *provenances)
{
	if (!sv_explains_parts(place, text) || !strchr(json_string_value(place->decoy), '\n')) {
		enum sv_provenance whole = sv_explain_whole(place, text);
		for (size_t i = 0; i < json_array_size(lines); i++)
			provenances[i] = sv_provenance_max(provenances[i], whole);
		return;
	}
	json_auto_t *alphabet = json_object();
	json_auto_t *wanted_lines = sv_lines_of(place->wanted);
	json_auto_t *decoy_lines = sv_lines_of(place->decoy);
	auto_sequence decoy = sequence_of(decoy_lines, alphabet);
	auto_sequence against_decoy = sequence_of(wanted_lines, alphabet);
	auto_sequence wanted = sequence_of(wanted_lines, alphabet);
	auto_sequence own = sequence_of(lines, alphabet);
	sv_myers_compare(&decoy, &against_decoy, json_object_size(alphabet));
	sv_myers_compare(&wanted, &own, json_object_size(alphabet));
	struct comparison comparison = {place, against_decoy.changed, &wanted};
	for (size_t i = 0; i < wanted.count; i++) {
		comparison.has_secret |= comparison.secret[i];
		comparison.lost_secret |= comparison.secret[i] && wanted.changed[i];
	}
	explain_each(&comparison, &own, provenances);
}
