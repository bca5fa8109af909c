#include "diff/bearings.h"

#include <stdint.h>

#include "base/text.h"

/* The level of `labels:` or `selector:`. Only a key of the object itself can be above it. */
#define SECOND_LEVEL 4

struct node {
	const char *text; /* past the mark and the indentation */
	size_t level;
	struct node *parent; /* NULL if it is out of sight */
	const struct node *top;
	bool positional; /* in a list or a text, where a key does not say which value is meant */
	bool on_path;    /* changed, or above a line that is */
};

static bool is_item(const char *text)
{
	return sv_starts(text, "- ") || sv_equal(text, "-");
}

static bool opens_text(const char *text)
{
	const char *value = strrchr(text, ' ');
	return value && (value[1] == '|' || value[1] == '>');
}

static bool has_key(const char *text)
{
	return sv_ends(text, ":") || sv_contains(text, ": ");
}

/* An item may stand in the column of its list's key, and yet is under it. */
static size_t level_of(const char *line, const char *text)
{
	return *text ? 2 * (size_t)(text - line - 1) + is_item(text) : SIZE_MAX;
}

static void read_node(struct node *node, const char *line, struct node *previous)
{
	node->text = line + 1 + strspn(line + 1, " ");
	node->level = level_of(line, node->text);
	while (previous && previous->level >= node->level)
		previous = previous->parent;
	node->parent = previous;
	node->top = previous ? previous->top : node;
	node->positional = is_item(node->text) || !has_key(node->text) ||
			   (previous && (previous->positional || opens_text(previous->text)));
}

/* The neighbours of a changed line count as far as their topmost parents have this level. */
static size_t level_of_neighbours(const struct node *node)
{
	if (node->positional)
		return 0;
	bool placed = !node->top->level || (node->parent && node->top->level <= SECOND_LEVEL);
	return placed ? SIZE_MAX : node->top->level;
}

/* A line may have one parent before the change and another after it, so each side has a turn. */
static void mark_side(const json_t *lines, char side, bool *kept)
{
	size_t count = json_array_size(lines), neighbours = SIZE_MAX;
	sv_auto_free struct node *nodes = sv_alloc(count + 1, sizeof(*nodes));
	struct node *previous = NULL;
	bool changed = false;
	for (size_t i = 0; i < count; i++) {
		const char *line = sv_json_text_peek(json_array_get(lines, i));
		if (*line != ' ' && *line != side)
			continue;
		struct node *node = &nodes[i];
		read_node(node, line, previous);
		previous = node;
		/* The next item gives away a list whose start is out of sight. */
		if (changed && !node->parent && is_item(node->text))
			neighbours = 0;
		if (*line == ' ')
			continue;
		changed = true;
		if (level_of_neighbours(node) < neighbours)
			neighbours = level_of_neighbours(node);
		for (; node && !node->on_path; node = node->parent)
			node->on_path = true;
	}
	for (size_t i = 0; i < count; i++)
		kept[i] |= nodes[i].on_path || (nodes[i].top && nodes[i].top->level >= neighbours);
}

json_t *diff_with_bearings(const json_t *lines)
{
	sv_auto_free bool *kept = sv_alloc(json_array_size(lines) + 1, sizeof(*kept));
	mark_side(lines, '-', kept);
	mark_side(lines, '+', kept);
	json_t *chosen = json_array();
	for (size_t i = 0; i < json_array_size(lines); i++) {
		json_t *line = json_array_get(lines, i);
		if (kept[i] || *sv_json_text_peek(line) != ' ')
			json_array_append(chosen, line);
	}
	return chosen;
}
