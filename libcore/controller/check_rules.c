#include "controller/check_rules.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "base/text.h"
#include "cel/cel.h"

/* The evaluator bounds one rule; this bounds a long list of them. */
#define MAX_CPU_SECONDS 5
#define MOST_RULES_TOLD 3

bool sv_check_rule_vet(const char *text, struct sv_error *err)
{
	sv_auto(sv_cel_freep) struct sv_cel *rule = sv_cel_compile(text, SV_WORDS("resource"), err);
	return rule && (sv_cel_may_be_bool(rule) || sv_fail(err, SV_INVALID, "it gives no bool"));
}

static bool holds(const char *text, const json_t *object, struct sv_error *err)
{
	sv_auto(sv_cel_freep) struct sv_cel *rule = sv_cel_compile(text, SV_WORDS("resource"), err);
	bool result = false;
	return rule && sv_cel_test(rule, &object, &result, err) && result;
}

static void tell(struct sv_buffer *told, const char *name, const struct sv_error *outcome)
{
	sv_buffer_join(told, "; ", "CEL rule ");
	if (!outcome->code)
		sv_buffer_format(told, "%s is false", name);
	else
		sv_buffer_format(told, "%s %s: %s", name,
				 outcome->code == SV_INVALID ? "does not compile"
							     : "ends in an error",
				 outcome->text);
}

json_t *sv_check_rules_run(const json_t *rules, const json_t *object, struct sv_error *err)
{
	int64_t deadline = sv_cpu_microseconds() + MAX_CPU_SECONDS * INT64_C(1000000);
	sv_auto_buffer told = {0};
	sv_auto_error doubt = {0};
	bool answered = false;
	size_t count = 0;
	sv_json_each(rule, rules) {
		if (sv_cpu_microseconds() > deadline) {
			sv_error_set(&doubt, SV_LIMIT, "its CEL rules ran for over %d seconds",
				     MAX_CPU_SECONDS);
			break;
		}
		sv_auto_error outcome = {0};
		if (holds(sv_text_at(rule, "rule"), object, &outcome))
			return json_pack("{sb ss}", "healthy", true, "message", "");
		answered |= !outcome.code;
		if (outcome.code == SV_UNSUPPORTED || outcome.code == SV_LIMIT)
			sv_error_set(&doubt, outcome.code, "CEL rule %s: %s",
				     sv_text_at(rule, "name"), outcome.text);
		else if (count++ < MOST_RULES_TOLD)
			tell(&told, sv_text_at(rule, "name"), &outcome);
	}
	if (count > MOST_RULES_TOLD)
		sv_buffer_format(&told, "; no other rule holds");
	if (doubt.code)
		sv_error_copy(err, &doubt);
	else if (!answered)
		sv_error_set(err, SV_RENDER_FAILED, "%s", sv_buffer_peek(&told));
	else
		return json_pack("{sb so}", "healthy", false, "message",
				 sv_json_string(sv_buffer_peek(&told)));
	return NULL;
}
