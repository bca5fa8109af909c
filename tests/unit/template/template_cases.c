#include "template_cases.h"
#include "../support.h"
#include "base/text.h"
#include "doc/json_text.h"
#include "template/template.h"

/* What varies by run or host. */
static bool names_optional_function(const char *message)
{
	static const char *const OPTIONAL[] = {
		": bcrypt: ",    ": htpasswd: ",      ": now: ",     ": ago: ",    ": env: ",
		": expandenv: ", ": getHostByName: ", ": shuffle: ", ": uuidv4: ", ": rand",
		": gen",
	};
	for (size_t i = 0; i < SV_COUNT(OPTIONAL); i++)
		if (sv_contains(message, OPTIONAL[i]))
			return true;
	return false;
}

enum outcome {
	EXACT,
	LEFT_OUT,
	WRONG,
	OUTCOMES
};

static enum outcome run_case(const json_t *item, const json_t *shared)
{
	const json_t *text = sv_at(item, "template");
	enum sv_template_dialect dialect = sv_ends(sv_text_at(item, "oracle"), "+addon-controller")
						   ? SV_TEMPLATE_CONTENT
						   : SV_TEMPLATE_MAP;
	sv_auto_error err = {0};
	sv_auto_buffer out = {0};
	sv_auto(sv_template_data_freep) struct sv_template_data *data =
		sv_template_data_new(shared ? shared : sv_at(item, "data"));
	sv_auto(sv_template_freep) struct sv_template *template = sv_template_parse(
		"case", json_string_value(text), json_string_length(text), dialect, &err);
	bool rendered = template && sv_template_execute(template, data, &out, &err);
	json_auto_t *got = sv_json_bytes(sv_buffer_peek(&out), out.length);

	if (err.code == SV_UNSUPPORTED && names_optional_function(err.text))
		return LEFT_OUT;
	if (sv_true_at(item, "error") ? !rendered && err.code != SV_UNSUPPORTED
				      : rendered && json_equal(got, sv_at(item, "want")))
		return EXACT;
	fprintf(stderr, "%s\n  want: %s\n  got:  %s\n", json_string_value(text),
		sv_true_at(item, "error") ? "an error" : sv_text_at(item, "want"),
		rendered ? sv_buffer_peek(&out) : err.text);
	return WRONG;
}

void check_template_cases(const char *path, const json_t *data)
{
	FILE *cases = fopen(path, "r");
	if (!cases) {
		fail_msg("cannot read %s", path);
		return;
	}
	size_t counts[OUTCOMES] = {0};
	sv_auto_free char *line = NULL;
	size_t capacity = 0;
	for (ssize_t length; (length = getline(&line, &capacity, cases)) > 0;) {
		if (strspn(line, " \r\n") == (size_t)length)
			continue;
		sv_auto_error err = {0};
		json_auto_t *item = sv_json_parse(line, (size_t)length, &err);
		assert_non_null(sv_at(item, "template"));
		counts[run_case(item, data)]++;
	}
	fclose(cases);
	print_message("%zu exact, %zu left out, %zu wrong\n", counts[EXACT], counts[LEFT_OUT],
		      counts[WRONG]);
	assert_int_equal(counts[WRONG], 0);
	assert_true(counts[EXACT] > 0);
}
