#include "desired/files/ignore.h"

#include <fnmatch.h>

#include "base/buffer.h"
#include "base/text.h"

struct steps {
	char *text;
	const char **all;
	size_t count;
};

struct sv_ignore_rule {
	char *prefix; /* "" or "DIRECTORY/" */
	size_t depth; /* of that directory */
	struct steps globs;
	bool keeps;
	bool needs_directory;
};

/* Empty steps stay. */
static struct steps steps_of(char *text)
{
	struct steps steps = {text};
	while (text)
		*SV_APPEND(steps.all, steps.count) = strsep(&text, "/");
	return steps;
}

static void steps_clear(struct steps *steps)
{
	free(steps->text);
	free(steps->all);
}

/* For fnmatch(). In Go, only ^ negates a class, and one that is not closed matches nothing. */
static char *as_shell_pattern(const char *pattern)
{
	sv_auto_buffer out = {0};
	bool in_class = false;
	for (const char *at = pattern; *at; at++) {
		if (in_class && (*at == '!' || *at == '['))
			sv_buffer_add_char(&out, '\\');
		sv_buffer_add_char(&out, *at);
		if (*at == '\\' && at[1])
			sv_buffer_add_char(&out, *++at);
		else if (*at == '[' || *at == ']')
			in_class = *at == '[';
	}
	return in_class ? NULL : sv_buffer_take(&out);
}

static void add_rule(struct sv_ignore *ignore, const char *directory, char *line)
{
	struct sv_ignore_rule rule = {.keeps = *line == '!'};
	line += rule.keeps;
	size_t length = strlen(line);
	if (!sv_ends(line, "\\ "))
		while (length && line[length - 1] == ' ')
			length--;
	rule.needs_directory = length && line[length - 1] == '/';
	line[length - rule.needs_directory] = '\0';
	rule.globs = steps_of(as_shell_pattern(line));
	rule.prefix = sv_format("%s%s", directory, *directory ? "/" : "");
	for (const char *at = rule.prefix; *at; at++)
		rule.depth += *at == '/';
	*SV_APPEND(ignore->rules, ignore->count) = rule;
}

void sv_ignore_add(struct sv_ignore *ignore, const char *directory, const char *text)
{
	sv_auto_free char *copy = sv_copy(text);
	for (char *rest = copy; rest;) {
		char *line = strsep(&rest, "\n");
		if (sv_ends(line, "\r"))
			line[strlen(line) - 1] = '\0';
		if (*line != '#' && line[strspn(line, " \t\r\v\f")])
			add_rule(ignore, directory, line);
	}
}

/* The first of the names from `at` on that the glob matches, or their count. */
static size_t find_name(const char *glob, const struct steps *path, size_t at)
{
	while (at < path->count && fnmatch(glob, path->all[at], 0) != 0)
		at++;
	return at;
}

/* How many names of the path the globs use up; 0 for no match. After "**", the first fit is final.
 */
static size_t match_steps(const struct steps *globs, const struct steps *path, size_t start)
{
	size_t at = start;
	for (size_t i = 0; i < globs->count; i++) {
		const char *glob = globs->all[i];
		if (!*glob || sv_equal(glob, "**"))
			continue;
		bool skips = i && sv_equal(globs->all[i - 1], "**");
		if (skips)
			at = find_name(glob, path, at);
		if (at >= path->count || sv_contains(glob, "**") ||
		    fnmatch(glob, path->all[at++], 0) != 0)
			return 0;
	}
	return at > start ? at : 0;
}

static bool matches(const struct sv_ignore_rule *rule, const struct steps *path)
{
	size_t used = rule->globs.count == 1 ? find_name(rule->globs.all[0], path, rule->depth) + 1
					     : match_steps(&rule->globs, path, rule->depth);
	return used && used + rule->needs_directory <= path->count;
}

bool sv_ignore_test(const struct sv_ignore *ignore, const char *path, bool otherwise)
{
	sv_auto(steps_clear) struct steps names = steps_of(sv_copy(path));
	for (size_t i = ignore->count; i-- > 0;) {
		const struct sv_ignore_rule *rule = &ignore->rules[i];
		if (sv_starts(path, rule->prefix) && matches(rule, &names))
			return !rule->keeps;
	}
	return otherwise;
}

void sv_ignore_clear(struct sv_ignore *ignore)
{
	for (size_t i = 0; i < ignore->count; i++) {
		free(ignore->rules[i].prefix);
		steps_clear(&ignore->rules[i].globs);
	}
	free(ignore->rules);
	*ignore = (struct sv_ignore){0};
}
