#include "print/annotations.h"

#include "base/file.h"

/* Of each level, for one step. */
#define SHOWN_BY_GITHUB 10
#define TITLE_BYTES 200
#define TEXT_BYTES 3000

static const char *const level_names[] = {
	[CLI_ERROR] = "error", [CLI_WARNING] = "warning", [CLI_NOTICE] = "notice"};

void cli_annotations_clear(struct cli_annotations *annotations)
{
	for (enum cli_level level = 0; level < CLI_LEVEL_COUNT; level++)
		json_decref(annotations->levels[level]);
}

void cli_annotate(struct cli_annotations *annotations, enum cli_level level, const json_t *location,
		  const char *title, const char *text)
{
	if (!annotations->levels[level])
		annotations->levels[level] = json_array();
	json_t *annotation = location ? json_deep_copy(location) : json_object();
	sv_json_set_text(annotation, "title", title);
	sv_json_set_text(annotation, "text", text);
	json_array_append_new(annotations->levels[level], annotation);
}

/* GitHub knows a file by its path from the top of the repository. */
static char *repository_path(const char *file)
{
	sv_auto_free char *top =
		realpath(sv_or(sv_environment_peek("GITHUB_WORKSPACE"), "."), NULL);
	sv_auto_free char *real = realpath(file, NULL);
	bool inside = top && real && sv_starts(real, top) && real[strlen(top)] == '/';
	return sv_copy(inside ? real + strlen(top) + 1 : file);
}

static void print_encoded(struct cli_out *out, const char *text, const char *special)
{
	while (*text) {
		size_t length = strcspn(text, special);
		cli_span(out, CLI_PLAIN, text, length);
		text += length;
		if (*text)
			cli_print(out, CLI_PLAIN, "%%%02X", *text++);
	}
}

static void print_property(struct cli_out *out, const char *name, const char *value)
{
	cli_print(out, CLI_PLAIN, "%s=", name);
	print_encoded(out, value, "%\r\n:,");
}

static void print_annotation(struct cli_out *out, enum cli_level level, const json_t *annotation)
{
	sv_auto_free char *title = cli_cut(sv_text_at(annotation, "title"), TITLE_BYTES);
	sv_auto_free char *whole = sv_trim(sv_text_at(annotation, "text"));
	sv_auto_free char *text = cli_cut(whole, TEXT_BYTES);
	cli_print(out, CLI_PLAIN, "::%s ", level_names[level]);
	if (sv_at(annotation, "file")) {
		sv_auto_free char *file = repository_path(sv_text_at(annotation, "file"));
		print_property(out, "file", file);
		cli_print(out, CLI_PLAIN, ",line=%" JSON_INTEGER_FORMAT ",",
			  sv_integer_at(annotation, "line"));
	}
	print_property(out, "title", title);
	cli_print(out, CLI_PLAIN, "::");
	print_encoded(out, text, "%\r\n");
	cli_newline(out);
}

static json_t *sum_up(const json_t *annotations, size_t from)
{
	sv_auto_buffer text = {0};
	for (size_t i = from; i < json_array_size(annotations); i++) {
		const json_t *annotation = json_array_get(annotations, i);
		const char *own = sv_text_at(annotation, "text");
		if (sv_at(annotation, "file"))
			sv_buffer_format(&text, "%s:%" JSON_INTEGER_FORMAT ": ",
					 sv_text_at(annotation, "file"),
					 sv_integer_at(annotation, "line"));
		sv_buffer_format(&text, "%s: %.*s\n", sv_text_at(annotation, "title"),
				 (int)strcspn(own, "\n"), own);
	}
	return json_pack("{so so}", "title",
			 sv_json_format("%zu more", json_array_size(annotations) - from), "text",
			 sv_json_string(sv_buffer_peek(&text)));
}

void cli_print_annotations(struct cli_out *out, const struct cli_annotations *annotations)
{
	for (enum cli_level level = 0; level < CLI_LEVEL_COUNT; level++) {
		const json_t *all = annotations->levels[level];
		size_t count = json_array_size(all);
		size_t single = count > SHOWN_BY_GITHUB ? SHOWN_BY_GITHUB - 1 : count;
		for (size_t i = 0; i < single; i++)
			print_annotation(out, level, json_array_get(all, i));
		if (single < count) {
			json_auto_t *rest = sum_up(all, single);
			print_annotation(out, level, rest);
		}
	}
}
