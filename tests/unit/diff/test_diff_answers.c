#include "../support.h"
#include "judge/diff/answer.h"

#define OBJECT "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: a}}"

enum circumstance {
	PLAIN,
	FORCED,
	ABSENT,
	NAMESPACE_SKIPPED,
};

struct answer {
	enum circumstance circumstance;
	int status;
	enum sv_code code;
	const char *message;
	enum sv_verdict action;
	bool allowed;
	bool gap;
};

static void check(const struct answer *answer)
{
	json_auto_t *object = document(OBJECT);
	bool absent = answer->circumstance >= ABSENT;
	struct sv_origin origin = {.skip_namespace_creation =
					   answer->circumstance == NAMESPACE_SKIPPED};
	struct sv_wanted wanted = {
		.object = object, .origin = &origin, .force = answer->circumstance == FORCED};
	sv_auto(sv_plan_clear) struct sv_plan plan = {0};
	struct sv_cluster cluster = {.shard = ""};
	struct sv_summary summary = {&cluster};
	struct sv_desired desired = {&summary};
	struct sv_part part = {.desired = &desired};
	struct sv_intent intent = {.summary = &summary, .parts = {&part}};
	struct sv_step *step =
		sv_plan_add(&plan, &intent, SV_FEATURE_RESOURCES, sv_ref_of(object), false);
	step->wanted = &wanted;
	step->live = absent ? NULL : json_incref(object);
	step->action = absent ? SV_WOULD_CREATE : SV_WOULD_UPDATE;
	sv_auto(sv_prospects_clear) struct sv_prospects prospects = sv_prospects_of(&plan);
	sv_auto(sv_call_clear) struct sv_call call = {
		.status = answer->status,
		.reply = answer->code ? json_pack("{ss}", "message", answer->message)
				      : json_incref(object)};
	if (answer->code)
		sv_error_set(&call.error, answer->code, "failed");
	assert_int_equal(sv_answer_take(&plan, &prospects, step, &call), answer->allowed);
	assert_int_equal(step->action, answer->action);
	assert_int_equal(step->gap.code != SV_OK, answer->gap);
}

TEST(each_answer_of_a_dry_run_has_its_meaning)
{
	static const struct answer answers[] = {
		{PLAIN, 200, SV_OK, "", SV_NO_ACTION, true},
		{ABSENT, 201, SV_OK, "", SV_WOULD_CREATE, true},
		{PLAIN, 403, SV_FORBIDDEN, "User \"u\" cannot patch resource", SV_WOULD_UPDATE},
		{PLAIN, 403, SV_FORBIDDEN, "", SV_WOULD_UPDATE},
		{PLAIN, 403, SV_FORBIDDEN, "exceeded quota", SV_WOULD_FAIL, true},
		{ABSENT, 403, SV_FORBIDDEN, "serviceaccount \"a\" not found", SV_WOULD_CREATE,
		 true},
		{PLAIN, 422, SV_REJECTED, "field is immutable", SV_WOULD_FAIL, true},
		{FORCED, 422, SV_REJECTED, "field is immutable", SV_WOULD_UPDATE, true},
		{PLAIN, 400, SV_REJECTED, "webhook does not support dry run", SV_WOULD_UPDATE,
		 true},
		{PLAIN, 500, SV_SERVER_ERROR, "failed to create typed patch object", SV_WOULD_FAIL,
		 true},
		{PLAIN, 500, SV_SERVER_ERROR, "etcdserver: timed out", SV_WOULD_UPDATE, true, true},
		{PLAIN, 0, SV_UNREACHABLE, "", SV_WOULD_UPDATE, true, true},
		{ABSENT, 404, SV_NOT_FOUND, "no namespace", SV_WOULD_CREATE, true},
		{NAMESPACE_SKIPPED, 404, SV_NOT_FOUND, "no namespace", SV_WOULD_FAIL, true},
	};
	for (size_t i = 0; i < SV_COUNT(answers); i++)
		check(&answers[i]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_answer_of_a_dry_run_has_its_meaning),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
