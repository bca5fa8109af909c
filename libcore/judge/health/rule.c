#include "judge/health/rule.h"

#include <strings.h>

#include "base/text.h"
#include "lua/script.h"

#define ITS_RULE "its rule in the config file"

/* The words of Argo CD's scripts and of Sveltos' HealthChecks, and our own. */
static enum sv_verdict verdict_of_status(const char *status, struct sv_buffer *why)
{
	static const struct {
		const char *word;
		enum sv_verdict verdict;
	} words[] = {
		{"Healthy", SV_HEALTHY},     {"Progressing", SV_PROGRESSING},
		{"Suspended", SV_SUSPENDED}, {"Unknown", SV_UNKNOWN},
		{"Degraded", SV_UNHEALTHY},  {"Unhealthy", SV_UNHEALTHY},
		{"Missing", SV_UNHEALTHY},
	};
	for (size_t i = 0; i < SV_COUNT(words); i++)
		if (strcasecmp(status, words[i].word) == 0)
			return words[i].verdict;
	sv_buffer_add(why, ITS_RULE " returns neither healthy nor a status such as Degraded");
	return SV_UNKNOWN;
}

static enum sv_verdict judge_by_script(const char *text, const json_t *object,
				       struct sv_buffer *why, struct sv_error *err)
{
	sv_auto_error failure = {0};
	json_auto_t *result =
		sv_lua_assess(&(struct sv_lua_script){"script", text}, object, &failure);
	if (failure.code == SV_RENDER_FAILED) {
		sv_buffer_format(why, ITS_RULE " ends in an error: %s", failure.text);
		return SV_UNHEALTHY;
	}
	if (!result) {
		sv_error_copy(err, &failure);
		return SV_UNKNOWN;
	}
	const char *status = sv_text_at(result, "status");
	const json_t *healthy = sv_at(result, "healthy");
	if (!*status && healthy)
		status = json_is_true(healthy) ? "Healthy" : "Unhealthy";
	enum sv_verdict verdict = verdict_of_status(status, why);
	if (verdict == SV_HEALTHY && json_is_false(healthy))
		verdict = SV_UNHEALTHY;
	if (verdict != SV_HEALTHY && *sv_text_at(result, "message"))
		sv_buffer_join(why, ": ", sv_text_at(result, "message"));
	else if (verdict != SV_HEALTHY && !why->length)
		sv_buffer_format(why, "%s, by " ITS_RULE, sv_verdict_name_peek(verdict));
	return verdict;
}

/*
 * The first that holds, or SV_RULE_CONDITIONS. As in Sveltos, one that ends in an error does not
 * hold: a field is often absent until there is something to say. `failure` is the last one's.
 */
static enum sv_rule_condition first_that_holds(const struct sv_health_rule *rule,
					       const json_t *const *values,
					       struct sv_error *failure)
{
	for (enum sv_rule_condition each = 0; each < SV_RULE_CONDITIONS; each++) {
		bool holds = false;
		sv_error_clear(failure);
		if (rule->conditions[each] &&
		    sv_cel_test(rule->conditions[each], values, &holds, failure) && holds)
			return each;
		if (failure->code && failure->code != SV_RENDER_FAILED)
			break;
	}
	return SV_RULE_CONDITIONS;
}

static enum sv_verdict judge_by_conditions(const struct sv_health_rule *rule, const json_t *object,
					   struct sv_buffer *why, struct sv_error *err)
{
	static const char *const names[] = {SV_RULE_VARIABLES};
	const json_t *values[SV_COUNT(names)] = {object};
	for (size_t i = 1; i < SV_COUNT(names); i++)
		values[i] = sv_at(object, names[i]);
	sv_auto_error failure = {0}, ignored = {0};
	enum sv_rule_condition found = first_that_holds(rule, values, &failure);
	if (found == SV_RULE_HEALTHY)
		return SV_HEALTHY;
	if (failure.code && failure.code != SV_RENDER_FAILED) {
		sv_error_copy(err, &failure);
		return SV_UNKNOWN;
	}
	sv_auto_free char *message =
		rule->message ? sv_cel_text(rule->message, values, &ignored) : NULL;
	if (!sv_empty(message))
		sv_buffer_add(why, message);
	else if (found == SV_RULE_CONDITIONS)
		sv_buffer_add(why, "not healthy by " ITS_RULE);
	else
		sv_buffer_format(why, "%s by " ITS_RULE, sv_rule_condition_name_peek(found));
	if (failure.code)
		sv_buffer_format(why, " (%s)", failure.text);
	/* A rule that says what is unhealthy leaves all else on its way. */
	if (found == SV_RULE_CONDITIONS)
		return rule->conditions[SV_RULE_UNHEALTHY] ? SV_PROGRESSING : SV_UNHEALTHY;
	return found == SV_RULE_UNHEALTHY ? SV_UNHEALTHY : SV_PROGRESSING;
}

enum sv_verdict sv_rule_judge(const struct sv_health_rule *rule, const json_t *object,
			      struct sv_buffer *why, struct sv_error *err)
{
	return rule->script ? judge_by_script(rule->script, object, why, err)
			    : judge_by_conditions(rule, object, why, err);
}
