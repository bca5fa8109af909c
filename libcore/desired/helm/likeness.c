#include "desired/helm/likeness.h"

#include "base/text.h"
#include "doc/json.h"
#include "doc/line_diff/myers.h"

/* Two random texts may well share a word as short as this. */
#define CHANCE_LENGTH 2
#define CALENDAR "MonTueWedThuFriSatSun JanFebMarAprMayJunJulAugSepOctNovDec"

struct word {
	const char *start;
	size_t length;
};

struct words {
	struct word *all;
	struct sv_sequence sequence; /* `changed` marks those that are regenerated */
};

static void words_clear(struct words *words)
{
	free(words->all);
	free(words->sequence.symbols);
	free(words->sequence.changed);
}

/* `symbols` numbers the words of all the lines that are compared. */
static struct words words_of(const char *line, json_t *symbols)
{
	struct words words = {0};
	size_t count = 0;
	while (*(line += strcspn(line, SV_ALPHANUMERIC))) {
		size_t length = strspn(line, SV_ALPHANUMERIC);
		if (!json_object_getn(symbols, line, length))
			json_object_setn_new(symbols, line, length,
					     json_integer((json_int_t)json_object_size(symbols)));
		*SV_APPEND(words.all, count) = (struct word){line, length};
		*SV_APPEND(words.sequence.symbols, words.sequence.count) =
			(size_t)json_integer_value(json_object_getn(symbols, line, length));
		line += length;
	}
	words.sequence.changed = sv_alloc(count + 1, sizeof(bool));
	return words;
}

/* In place, where that is possible: the day of one date may equal the month of the other. */
static void mark_differences(const struct sv_sequence *own, const struct sv_sequence *others,
			     size_t alphabet)
{
	if (own->count != others->count)
		sv_myers_compare(own, others, alphabet);
	for (size_t i = 0; own->count == others->count && i < own->count; i++)
		own->changed[i] = own->symbols[i] != others->symbols[i];
}

static bool is_part_of_time(struct word word)
{
	sv_auto_free char *text = sv_copy_bytes(word.start, word.length);
	return strspn(text, SV_DIGITS "TZ") == word.length ||
	       (word.length == strlen("Mon") && sv_contains(CALENDAR, text));
}

/* Two times that differ in their seconds share their date and hour by chance. */
static void widen_over_times(const struct words *words, const char *line)
{
	bool *changed = words->sequence.changed;
	size_t count = words->sequence.count;
	for (size_t i = 0; i < count; i++) {
		const struct word *word = &words->all[i];
		if (!changed[i] || word->start == line || word->start[-1] != ':' ||
		    !is_part_of_time(*word))
			continue;
		for (size_t at = i; at-- > 0 && is_part_of_time(words->all[at]);)
			changed[at] = true;
		while (i + 1 < count && is_part_of_time(words->all[i + 1]))
			changed[++i] = true;
	}
}

static bool has_run_at(const struct sv_sequence *words, size_t at, const size_t *run, size_t length)
{
	return at + length <= words->count &&
	       memcmp(words->symbols + at, run, length * sizeof(*run)) == 0;
}

/* Each run of steady words must be there, in order, and at the same end of the line. */
static bool fits(const struct words *pattern, const struct sv_sequence *earlier)
{
	const struct sv_sequence *own = &pattern->sequence;
	size_t at = 0;
	for (size_t first = 0, end = 0; first < own->count; first = end + 1) {
		for (end = first; end < own->count && !own->changed[end];)
			end++;
		size_t length = end - first;
		bool inner = first > 0 && end < own->count;
		if (!length ||
		    (inner && length == 1 && pattern->all[first].length <= CHANCE_LENGTH))
			continue;
		if (first > 0 && end == own->count && earlier->count >= at + length)
			at = earlier->count - length;
		while (inner && at < earlier->count &&
		       !has_run_at(earlier, at, own->symbols + first, length))
			at++;
		if (!has_run_at(earlier, at, own->symbols + first, length))
			return false;
		at += length;
	}
	return true;
}

bool sv_line_is_alike(const char *line, const char *twin, const char *earlier)
{
	if (sv_contains(line, SV_PEM_START))
		return sv_contains(earlier, SV_PEM_START);
	json_auto_t *symbols = json_object();
	sv_auto(words_clear) struct words own = words_of(line, symbols);
	sv_auto(words_clear) struct words others = words_of(twin, symbols);
	sv_auto(words_clear) struct words earlier_words = words_of(earlier, symbols);
	mark_differences(&own.sequence, &others.sequence, json_object_size(symbols));
	widen_over_times(&own, line);
	return fits(&own, &earlier_words.sequence);
}
