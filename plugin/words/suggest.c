#include "words/suggest.h"

#include <ctype.h>

#include "base/text.h"

#define MAX_WORD 40

static size_t least(size_t left, size_t right)
{
	return left < right ? left : right;
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(const char *from, const char *to)
{
	size_t rows = strnlen(from, MAX_WORD), columns = strnlen(to, MAX_WORD);
	size_t cost[MAX_WORD + 1][MAX_WORD + 1] = {0};
	for (size_t i = 0; i <= MAX_WORD; i++)
		cost[i][0] = cost[0][i] = i;
	for (size_t i = 1; i <= rows; i++) {
		for (size_t j = 1; j <= columns; j++) {
			bool differs = tolower((unsigned char)from[i - 1]) !=
				       tolower((unsigned char)to[j - 1]);
			cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
					   cost[i - 1][j - 1] + differs);
			if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
				cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
		}
	}
	return cost[rows][columns];
}

const char *cli_suggest_peek(const char *typed, const json_t *candidates)
{
	size_t tolerance = strlen(typed) <= 3 ? 1 : 2, best_distance = tolerance + 1;
	const char *best = NULL;
	sv_json_each(candidate, candidates) {
		const char *word = sv_json_text_peek(candidate);
		size_t distance = edit_distance(typed, word);
		if (strlen(typed) >= 3 && sv_starts(word, typed))
			distance = least(distance, tolerance);
		if (distance < best_distance) {
			best_distance = distance;
			best = word;
		}
	}
	return best;
}
