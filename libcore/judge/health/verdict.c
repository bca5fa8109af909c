#include "judge/health/verdict.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "base/text.h"

void sv_health_clear(struct sv_health *health)
{
	json_decref(health->causes);
	json_decref(health->notes);
	json_decref(health->unchecked);
	*health = (struct sv_health){0};
}

/* Frees `text`. */
static json_t *sentence(char *text)
{
	sv_auto_free char *trimmed = sv_trim(text);
	free(text);
	return sv_json_string(trimmed);
}

static void append(json_t **list, json_t *value)
{
	if (!*list)
		*list = json_array();
	json_array_append_new(*list, value);
}

json_t *sv_health_cause_peek(struct sv_health *health, enum sv_verdict verdict, const char *reason,
			     const char *format, ...)
{
	json_t *cause = json_pack("{ss ss so}", "verdict", sv_verdict_name_peek(verdict), "reason",
				  reason, "message", sentence(SV_FORMATTED(format)));
	append(&health->causes, cause);
	if (!health->stands && (verdict > health->verdict || health->yields)) {
		health->yields = false;
		health->verdict = verdict;
		health->root = cause;
	}
	return cause;
}

json_t *sv_health_resting_peek(struct sv_health *health, const char *reason, const char *message)
{
	struct sv_health before = *health;
	json_t *cause = sv_health_cause_peek(health, SV_SUSPENDED, reason, "%s", message);
	health->yields = !before.root || before.yields;
	if (before.root) {
		health->verdict = before.verdict;
		health->root = before.root;
	}
	return cause;
}

void sv_health_note(struct sv_health *health, const char *format, ...)
{
	append(&health->notes, sentence(SV_FORMATTED(format)));
}

void sv_health_unchecked(struct sv_health *health, const char *format, ...)
{
	append(&health->unchecked, sentence(SV_FORMATTED(format)));
}

void sv_cause_since(json_t *cause, int64_t since)
{
	sv_auto_free char *text = since ? sv_time_format(since) : NULL;
	sv_json_set_text(cause, "since", text);
}

bool sv_is_stuck(const struct sv_health_facts *facts, int64_t since)
{
	return since && facts->stuck_seconds && facts->now - since >= facts->stuck_seconds;
}

/* The message has the limit and not the age, so that it is the same on every cluster. */
json_t *sv_health_stuck_peek(struct sv_health *health, const struct sv_health_facts *facts,
			     const char *reason, const char *message)
{
	sv_auto_free char *limit = sv_age_format(facts->stuck_seconds);
	return sv_health_cause_peek(health, SV_UNHEALTHY, reason,
				    "%s; stuck, with no progress for %s or more", message, limit);
}

json_t *sv_health_await_peek(struct sv_health *health, const struct sv_health_facts *facts,
			     int64_t since, bool expected, const char *reason, const char *format,
			     ...)
{
	sv_auto_free char *message = SV_FORMATTED(format);
	json_t *cause =
		expected && sv_is_stuck(facts, since)
			? sv_health_stuck_peek(health, facts, reason, message)
			: sv_health_cause_peek(health, SV_PROGRESSING, reason, "%s", message);
	sv_cause_since(cause, since);
	return cause;
}

void sv_cause_final(json_t *cause)
{
	json_object_set_new(cause, "final", json_true());
}

void sv_cause_advise(json_t *cause, const char *format, ...)
{
	json_object_set_new(cause, "next", sentence(SV_FORMATTED(format)));
}

enum sv_verdict sv_health_verdict(const struct sv_health *health)
{
	return health->root ? health->verdict : SV_HEALTHY;
}

/* A root without a command, such as a failed check, is best looked into through another cause. */
static const char *command_peek(const struct sv_health *health)
{
	const char *command = sv_text_at(health->root, "command");
	sv_json_each(cause, health->causes)
		command = sv_or(command, sv_text_at(cause, "command"));
	return command;
}

struct sv_finding sv_health_finding(const struct sv_health *health, struct sv_place place,
				    const char *all_well)
{
	json_t *item = json_object();
	sv_json_set_text(item, "reason", sv_text_at(health->root, "reason"));
	sv_json_set_text(item, "message", sv_or(sv_text_at(health->root, "message"), all_well));
	sv_json_set_text(item, "since", sv_text_at(health->root, "since"));
	sv_json_set_text(item, "next", sv_text_at(health->root, "next"));
	sv_json_set_text(item, "command", command_peek(health));
	json_object_set_new(item, "applied", json_boolean(!health->unapplied));
	if (health->causes)
		json_object_set(item, "causes", health->causes);
	if (health->notes)
		json_object_set(item, "notes", health->notes);
	if (health->unchecked)
		json_object_set(item, "unchecked", health->unchecked);
	return (struct sv_finding){place, sv_health_verdict(health), item};
}

bool sv_condition_holds(const json_t *condition)
{
	return sv_equal(sv_text_at(condition, "status"), "True");
}

char *sv_condition_text(const json_t *condition)
{
	sv_auto_buffer detail = {0};
	sv_buffer_add(&detail, sv_text_at(condition, "reason"));
	if (*sv_text_at(condition, "message"))
		sv_buffer_join(&detail, ": ", sv_text_at(condition, "message"));

	struct sv_buffer text = {0};
	sv_buffer_format(&text, "%s=%s", sv_text_at(condition, "type"),
			 sv_text_at(condition, "status"));
	if (detail.length)
		sv_buffer_format(&text, " (%s)", detail.data);
	return sv_buffer_take(&text);
}
