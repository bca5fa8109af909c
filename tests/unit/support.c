#include "support.h"

#include "base/text.h"
#include "doc/document.h"
#include "doc/json_text.h"
#include "doc/yaml.h"

json_t *document(const char *text)
{
	sv_auto_error err = {0};
	json_t *value = sv_yaml_parse(text, strlen(text), SV_YAML_INTEGERS, &err);
	if (!value)
		fail_msg("%s in:\n%s", err.text, text);
	return value;
}

json_t *table(const char *path)
{
	sv_auto_error err = {0};
	json_auto_t *documents = sv_document_read(path, SV_DOCUMENT_SETTINGS, NULL, &err);
	if (!json_array_size(json_array_get(documents, 0)))
		fail_msg("%s has no cases: %s", path, sv_or(err.text, "it is empty"));
	return json_incref(json_array_get(documents, 0));
}

void check_document(const json_t *actual, const char *expected, const char *file, int line)
{
	json_auto_t *wanted = document(expected);
	if (sv_json_equal(actual, wanted))
		return;
	sv_auto_free char *actual_text = sv_json_dump(actual, SV_JSON_RAW_HTML);
	sv_auto_free char *wanted_text = sv_json_dump(wanted, SV_JSON_RAW_HTML);
	print_error("     got %s\n", actual ? actual_text : "nothing");
	print_error("expected %s\n", wanted_text);
	_fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
	if (sv_contains(text, part))
		return;
	print_error("\"%s\" lacks \"%s\"\n", text ? text : "(null)", part);
	_fail(file, line);
}
