/*
 * A hunk can begin anywhere in the YAML, so a line's place in the object is not known. Each line
 * is judged by its own shape, and what is not understood is masked.
 */
#include "judge/diff/reported_mask.h"

#include "base/buffer.h"
#include "base/text.h"
#include "desired/source/secret_values.h"
#include "doc/masking/secret_data.h"
#include "fleet/names.h"

#define KEY_BYTES SV_ALPHANUMERIC "-._/\"'"

struct hunk_line {
	char mark;
	char *text;  /* after the mark */
	size_t head; /* the length of its indentation, dashes and "key: " */
	bool keyed;
	bool masked;
};

struct lines {
	struct hunk_line *all;
	size_t count;
};

struct clues {
	struct sv_secrets *secrets;
	const json_t *secret_keys; /* the report may be older than the values under them */
};

static struct hunk_line read_line(const char *start, size_t length)
{
	struct hunk_line line = {.mark = *start, .text = sv_copy_bytes(start + 1, length - 1)};
	line.head = strspn(line.text, " ");
	while (sv_starts(line.text + line.head, "- "))
		line.head += 2;
	const char *end = line.text + line.head + strspn(line.text + line.head, KEY_BYTES);
	line.keyed = *end == ':' && (!end[1] || end[1] == ' ');
	if (line.keyed)
		line.head = (size_t)(end - line.text) + (end[1] ? 2 : 1);
	return line;
}

/* Lines that cannot be a Secret's data, whose keys have no slash and whose values are base64. */
static bool is_harmless(const struct hunk_line *line)
{
	const char *content = line->text + strspn(line->text, " ");
	const char *value = line->text + line->head;
	return !*value ||
	       (line->keyed &&
		(sv_one_of(value, "|", "|-", "{}", "[]") ||
		 sv_one_of(content, "apiVersion: v1", "kind: Secret", "type: Opaque",
			   "status: \"\"") ||
		 (sv_starts(content, SV_KEY("")) && !sv_starts(content, SV_KEY("hash")))));
}

/* A digest, such as the hash stamp, would confirm a guess at the values that it is of. */
static bool holds_secret(const struct hunk_line *line, const struct clues *clues)
{
	struct sv_secrets *secrets = clues->secrets;
	json_auto_t *text = sv_json_string(line->text);
	json_auto_t *value = sv_json_string(line->text + line->head);
	json_auto_t *digests = sv_digests_in(value);
	sv_secrets_add_leaves(secrets, digests);
	json_auto_t *in_text = sv_secrets_scrub_leaf(secrets, text);
	json_auto_t *in_value = sv_secrets_scrub_leaf(secrets, value);
	size_t indent = strspn(line->text, " -");
	sv_auto_free char *key =
		sv_copy_bytes(line->text + indent, strcspn(line->text + indent, ":"));
	return in_text || in_value || (line->keyed && sv_value_key_is_secret(key)) ||
	       sv_at(clues->secret_keys, line->keyed ? key : "");
}

/* A removed value is shown only when a value that is shown takes its place. */
static void mask_change(struct hunk_line *run, size_t count, const struct clues *clues)
{
	json_auto_t *successors = json_object();
	for (size_t i = 0; i < count; i++) {
		if (run[i].mark != '+')
			continue;
		run[i].masked = holds_secret(&run[i], clues);
		if (run[i].masked || !json_object_getn(successors, run[i].text, run[i].head))
			json_object_setn_new_nocheck(successors, run[i].text, run[i].head,
						     json_boolean(!run[i].masked));
	}
	for (size_t i = 0; i < count; i++)
		if (run[i].mark == '-')
			run[i].masked = holds_secret(&run[i], clues) ||
					!json_is_true(json_object_getn(successors, run[i].text,
								       run[i].head));
}

static void mask_changes(const struct lines *lines, const struct clues *clues)
{
	for (size_t first = 0, end = 0; first < lines->count; first = end + 1) {
		for (end = first; end < lines->count && strchr("+-", lines->all[end].mark);)
			end++;
		mask_change(lines->all + first, end - first, clues);
		if (end < lines->count)
			lines->all[end].masked = holds_secret(&lines->all[end], clues);
	}
}

static bool is_frame(const struct hunk_line *line, size_t index)
{
	return (line->mark == '@' && sv_starts(line->text, "@ -")) || line->mark == '\\' ||
	       (index == 0 && sv_starts(line->text, "-- ")) ||
	       (index == 1 && sv_starts(line->text, "++ "));
}

static void write_line(struct sv_buffer *out, const struct hunk_line *line, bool masked)
{
	const char *mask = line->mark == '+' ? SV_MASK_AFTER : SV_MASK_BEFORE;
	if (!masked)
		sv_buffer_format(out, "%c%s\n", line->mark, line->text);
	else if (strchr("+- ", line->mark))
		sv_buffer_format(out, "%c%.*s%s\n", line->mark, (int)line->head, line->text,
				 line->mark == ' ' ? SV_MASK : mask);
	else
		sv_buffer_add(out, SV_MASK "\n");
}

char *sv_reported_mask(const char *diff, struct sv_secrets *secrets, const json_t *secret_keys,
		       enum sv_exposure exposure)
{
	if (exposure == SV_EXPOSURE_OPEN)
		return sv_secrets_scrub_text(secrets, diff);
	struct lines lines = {0};
	for (; *diff; diff += *diff == '\n') {
		size_t length = strcspn(diff, "\n");
		if (length)
			*SV_APPEND(lines.all, lines.count) = read_line(diff, length);
		diff += length;
	}
	mask_changes(&lines, &(struct clues){secrets, secret_keys});
	sv_auto_buffer out = {0};
	for (size_t i = 0; i < lines.count; i++) {
		struct hunk_line *line = &lines.all[i];
		write_line(&out, line,
			   (line->masked || exposure == SV_EXPOSURE_SECRET) && !is_frame(line, i) &&
				   !is_harmless(line));
		free(line->text);
	}
	free(lines.all);
	/* A key, or a line that looks harmless, may be a Secret's value too. */
	return sv_secrets_scrub_text(secrets, sv_buffer_peek(&out));
}
