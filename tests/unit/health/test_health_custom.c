#include "support.h"

#include "doc/json_text.h"
#include "judge/readiness/readiness.h"

/* From "TYPE=STATUS REASON". */
static json_t *condition_of(const char *text)
{
	size_t type = strcspn(text, "=");
	size_t status = strcspn(text, " ");
	return json_pack("{ss% ss% ss}", "type", text, type, "status", text + type + 1,
			 status - type - 1, "reason", text + status + (text[status] == ' '));
}

static json_t *object_of(const json_t *row)
{
	json_t *object =
		document("{apiVersion: example.com/v1, kind: Widget, metadata: {generation: 2}}");
	sv_json_copy_member(object, row, "kind");
	sv_json_copy_member(object, row, "spec");
	sv_json_copy_member(object, row, "status");
	sv_json_each(text, sv_at(row, "has")) {
		json_t *status = sv_json_ensure_object_peek(object, "status");
		json_array_append_new(sv_json_ensure_array_peek(status, "conditions"),
				      condition_of(json_string_value(text)));
	}
	return object;
}

TEST(each_status)
{
	json_auto_t *rows = table("health/custom_statuses.yaml");
	size_t wrong = 0;
	sv_json_each(row, rows) {
		json_auto_t *object = object_of(row);
		sv_auto_readiness found = sv_readiness_of(object, 0);
		const char *why = sv_buffer_peek(&found.why);
		sv_auto_free char *outcome = sv_format(
			"%s%s%s%s", sv_verdict_name_peek(found.verdict),
			found.final ? " final" : "", found.unexplained ? " unexplained" : "",
			found.patience == SV_NEVER_STUCK ? " patient" : "");
		if (sv_equal(outcome, sv_text_at(row, "is")) &&
		    sv_contains(why, sv_text_at(row, "says")))
			continue;
		sv_auto_free char *text = sv_json_dump(row, SV_JSON_PLAIN);
		print_error("%s is %s: %s\n", text, outcome, why);
		wrong++;
	}
	assert_int_equal(wrong, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(each_status)};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
