#include "template/go/trials.h"

#include "base/text.h"
#include "doc/json_text.h"
#include "doc/yaml.h"

enum {
	REVERSAL = 1,
	FIRST_SHUFFLE = 2,
	FIRST_ROTATION = 10,
	MOST_ROTATIONS = 63,
};

/* The high bits of a linear congruential generator: the same on every machine. */
static size_t next_random(uint64_t *state)
{
	*state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
	return (size_t)(*state >> 33);
}

void sv_trials_draw(struct sv_trials *trials, size_t *order, size_t count)
{
	size_t turn = trials->number >= FIRST_ROTATION ? trials->number - FIRST_ROTATION + 1 : 0;
	for (size_t i = 0; i < count; i++)
		order[i] = trials->number == REVERSAL ? count - 1 - i : (i + turn) % count;
	if (count > trials->widest)
		trials->widest = count;
	uint64_t state = (uint64_t)trials->draws++ * FIRST_ROTATION + trials->number;
	for (size_t i = count; trials->number >= FIRST_SHUFFLE && !turn && i > 1; i--) {
		size_t other = next_random(&state) % i;
		size_t moved = order[other];
		order[other] = order[i - 1];
		order[i - 1] = moved;
	}
}

bool sv_trials_next(struct sv_trials *trials, bool costly)
{
	size_t end = FIRST_SHUFFLE;
	if (trials->widest > 2 || (trials->widest == 2 && trials->draws > 1))
		end = FIRST_ROTATION +
		      (trials->widest > MOST_ROTATIONS ? MOST_ROTATIONS : trials->widest - 1);
	trials->draws = 0;
	return ++trials->number < end && (!costly || trials->number <= FIRST_SHUFFLE);
}

/* The documents as texts; NULL unless all are maps. A chart's values come as one block of text. */
static json_t *meaning_of(struct sv_slice text, bool may_be_block)
{
	sv_auto_error ignored = {0};
	json_auto_t *documents = sv_yaml_parse_all(text.data, text.length, &ignored);
	const char *block = json_string_value(json_array_get(documents, 0));
	if (may_be_block && block && json_array_size(documents) == 1)
		return meaning_of(sv_slice_of(block), false);
	json_auto_t *texts = documents ? json_array() : NULL;
	bool all_objects = true;
	sv_json_each(document, documents) {
		if (!json_is_object(document))
			return NULL;
		all_objects &= sv_at(document, "kind") != NULL;
		sv_auto_free char *written = sv_json_dump(document, SV_JSON_GO);
		json_array_append_new(texts, sv_json_string(written));
	}
	if (texts && all_objects)
		sv_json_sort(texts, sv_json_compare_texts);
	return json_incref(texts);
}

bool sv_outputs_agree(struct sv_slice first, struct sv_slice second)
{
	if (sv_slice_equal(first, second))
		return true;
	json_auto_t *left = meaning_of(first, true);
	json_auto_t *right = left ? meaning_of(second, true) : NULL;
	return right && json_equal(left, right);
}
