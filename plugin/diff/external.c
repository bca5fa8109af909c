#include "diff/external.h"

#include <ctype.h>

#include "base/file.h"
#include "base/process.h"
#include "diff/hunks.h"
#include "doc/object.h"

#define FILE_NAME_BYTES 200

const char *diff_external_peek(const json_t *flags)
{
	if (!sv_one_of(sv_text_at(flags, "output"), "", "wide") || sv_true_at(flags, "stat") ||
	    sv_true_at(flags, "reported"))
		return "";
	const char *command = sv_environment_peek("KUBECTL_EXTERNAL_DIFF");
	return command + strspn(command, " ");
}

/* The library has masked the diff, so the files hold no more than it shows. */
static void write_side(struct cli_out *side, const char *diff, char other_sign)
{
	const char *line = strstr(diff, "\n@@");
	while (line && *++line) {
		size_t length = strcspn(line, "\n");
		if (length && *line != other_sign && strchr("+- ", *line)) {
			cli_span(side, CLI_PLAIN, line + 1, length - 1);
			cli_newline(side);
		}
		line = strchr(line, '\n');
	}
}

static char *file_name(const json_t *item, size_t number)
{
	struct sv_ref ref = sv_ref_from_json(sv_at(item, "object"));
	sv_auto_free char *name = sv_format("%s.%s%s%s.%s", sv_text_at(item, "cluster"), ref.kind,
					    *ref.namespace ? "." : "", ref.namespace, ref.name);
	for (char *at = name; *at; at++)
		if (!isalnum((unsigned char)*at) && !strchr("-.", *at))
			*at = '_';
	return sv_format("%03zu.%.*s.yaml", number, FILE_NAME_BYTES, name);
}

static bool write_directory(const char *directory, const struct cli_folds *folds, char other_sign,
			    struct sv_error *err)
{
	if (!sv_directory_make(directory, err))
		return false;
	for (size_t i = 0; i < folds->count; i++) {
		const json_t *item = folds->all[i].item;
		sv_auto_out side = {0};
		write_side(&side, sv_text_at(item, "diff"), other_sign);
		sv_auto_free char *name = file_name(item, i + 1);
		sv_auto_free char *path = sv_format("%s/%s", directory, name);
		if (sv_at(item, "diff") &&
		    !sv_file_write(path, sv_buffer_peek(&side.text), side.text.length, 0600, err))
			return false;
	}
	return true;
}

static bool compare(struct cli_out *out, const struct cli_folds *folds, struct sv_error *err)
{
	sv_auto(sv_directory_discard) char *root = sv_directory_temporary(err);
	if (!root)
		return false;
	sv_auto_free char *deployed = sv_format("%s/deployed", root);
	sv_auto_free char *proposed = sv_format("%s/proposed", root);
	if (!write_directory(deployed, folds, '+', err) ||
	    !write_directory(proposed, folds, '-', err))
		return false;
	json_auto_t *words = sv_json_split(diff_external_peek(out->flags), ' ');
	json_array_insert_new(words, 1, sv_json_string(proposed));
	json_array_insert_new(words, 1, sv_json_string(deployed));
	sv_auto_free const char **argv = sv_alloc(json_array_size(words) + 1, sizeof(*argv));
	for (size_t i = 0; i < json_array_size(words); i++)
		argv[i] = sv_json_text_peek(json_array_get(words, i));
	sv_auto_process process = {.argv = argv, .inherit_input = true, .inherit_errors = true};
	if (!sv_process_run(&process, err))
		return false;
	cli_blank_line(out);
	/* Its colours are the user's choice, and its input was made inert. */
	sv_buffer_add(&out->text, sv_buffer_peek(&process.output));
	return process.status <= 1 ||
	       sv_fail(err, SV_IO, "%s exited with status %d", argv[0], process.status);
}

void diff_print_external(struct cli_out *out, const json_t *report)
{
	sv_auto_folds folds = diff_fold_clusters(report);
	sv_auto_error err = {0};
	if (!folds.count || compare(out, &folds, &err))
		return;
	cli_complain("KUBECTL_EXTERNAL_DIFF: %s", err.text);
	out->failed = true;
}
