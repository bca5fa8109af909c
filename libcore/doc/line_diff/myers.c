#include "doc/line_diff/myers.h"

#include "base/memory.h"

/*
 * After so many edits the search settles for the path that got furthest and starts again from its
 * end. That keeps time linear and memory fixed, at the price of a diff that may not be minimal.
 */
#define ROUND_EDITS 512
#define UNREACHED (-1L)

/* The symbols that the other side has too. No others can be part of a match. */
struct side {
	const struct sv_sequence *whole;
	size_t *positions;
	long count;
	long done;
};

struct myers {
	struct side before;
	struct side after;
	long *furthest; /* for each number of edits and of deletions: symbols used of `before` */
};

static struct side keep_shared(const struct sv_sequence *side, const struct sv_sequence *other,
			       size_t alphabet)
{
	sv_auto_free bool *present = sv_alloc(alphabet, sizeof(bool));
	for (size_t i = 0; i < other->count; i++)
		present[other->symbols[i]] = true;
	struct side shared = {side, sv_alloc(side->count, sizeof(size_t))};
	for (size_t i = 0; i < side->count; i++) {
		side->changed[i] = !present[side->symbols[i]];
		if (!side->changed[i])
			shared.positions[shared.count++] = i;
	}
	return shared;
}

static size_t symbol_at(const struct side *side, long at)
{
	return side->whole->symbols[side->positions[at]];
}

static long *cell(const struct myers *search, long edits, long deletions)
{
	return &search->furthest[edits * (edits + 1) / 2 + deletions];
}

static long after_position(const struct myers *search, long edits, long deletions, long x)
{
	return search->after.done + (x - search->before.done) + edits - 2 * deletions;
}

/* Where in `before` the last edit of the best such path leaves off, and whether it deletes. */
static long after_last_edit(const struct myers *search, long edits, long deletions, bool *deletes)
{
	if (edits == 0)
		return search->before.done;
	long by_deleting = deletions > 0 ? *cell(search, edits - 1, deletions - 1) : UNREACHED;
	long by_inserting = deletions < edits ? *cell(search, edits - 1, deletions) : UNREACHED;
	if (by_deleting != UNREACHED)
		by_deleting = by_deleting < search->before.count ? by_deleting + 1 : UNREACHED;
	if (after_position(search, edits, deletions, by_inserting) > search->after.count)
		by_inserting = UNREACHED;
	*deletes = by_deleting > by_inserting;
	return *deletes ? by_deleting : by_inserting;
}

/* Fills one row, and gives the number of deletions on the path that got furthest. */
static long extend_paths(const struct myers *search, long edits, bool *finished)
{
	long best = 0;
	long best_progress = -1;
	for (long deletions = 0; deletions <= edits; deletions++) {
		long x = after_last_edit(search, edits, deletions, &(bool){false});
		long y = after_position(search, edits, deletions, x);
		while (x != UNREACHED && x < search->before.count && y < search->after.count &&
		       symbol_at(&search->before, x) == symbol_at(&search->after, y)) {
			x++;
			y++;
		}
		*cell(search, edits, deletions) = x;
		if (x != UNREACHED && x + y > best_progress) {
			best = deletions;
			best_progress = x + y;
		}
	}
	*finished = best_progress == search->before.count + search->after.count;
	return best;
}

static bool run_round(struct myers *search)
{
	bool finished = false;
	long edits = 0;
	long deletions = extend_paths(search, edits, &finished);
	while (!finished && edits < ROUND_EDITS)
		deletions = extend_paths(search, ++edits, &finished);
	long end_x = *cell(search, edits, deletions);
	long end_y = after_position(search, edits, deletions, end_x);
	for (; edits > 0; edits--) {
		bool deletes = false;
		long x = after_last_edit(search, edits, deletions, &deletes);
		const struct side *side = deletes ? &search->before : &search->after;
		long next = deletes ? x : after_position(search, edits, deletions, x);
		side->whole->changed[side->positions[next - 1]] = true;
		deletions -= deletes;
	}
	search->before.done = end_x;
	search->after.done = end_y;
	return finished;
}

void sv_myers_compare(const struct sv_sequence *before, const struct sv_sequence *after,
		      size_t alphabet)
{
	struct myers search = {keep_shared(before, after, alphabet),
			       keep_shared(after, before, alphabet)};
	size_t total = (size_t)(search.before.count + search.after.count);
	size_t rows = (total < ROUND_EDITS ? total : ROUND_EDITS) + 1;
	search.furthest = sv_resize(NULL, rows * (rows + 1) / 2, sizeof(long));
	while (!run_round(&search))
		;
	free(search.furthest);
	free(search.before.positions);
	free(search.after.positions);
}
