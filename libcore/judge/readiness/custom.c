/* Custom resources, by the conventions that their operators share. */
#include "base/text.h"
#include "judge/readiness/rules.h"
#include "judge/readiness/signs.h"
#include "judge/readiness/times.h"

/* A longer number in a string is a hash. */
#define MOST_GENERATION_DIGITS 6

/* 0 when the operator does not keep it. */
static json_int_t observed_generation(const json_t *status)
{
	const json_t *value = sv_at(status, "observedGeneration");
	const char *text = sv_json_text_peek(value);
	size_t digits = strspn(text, SV_DIGITS);
	return digits && digits <= MOST_GENERATION_DIGITS && !text[digits] ? strtol(text, NULL, 10)
									   : sv_json_integer(value);
}

static bool mentions_generation(const json_t *value, json_int_t generation)
{
	sv_json_each(item, value)
		if (mentions_generation(item, generation))
			return true;
	sv_json_each_member(key, member, value)
		if (mentions_generation(member, generation))
			return true;
	return observed_generation(value) == generation;
}

static bool has_content(const json_t *value)
{
	sv_json_each(item, value)
		if (has_content(item))
			return true;
	sv_json_each_member(key, member, value)
		if (!sv_equal(key, "observedGeneration") && has_content(member))
			return true;
	return json_is_boolean(value) || json_is_number(value) || json_string_length(value);
}

/* Its status stands still meanwhile, so what that says is of no account. */
static bool judge_suspension(const json_t *object, struct sv_readiness *state)
{
	const json_t *spec = sv_at(object, "spec");
	const char *const *key = SV_WORDS("suspend", "suspended", "paused", "pause");
	while (*key && !sv_true_at(spec, *key))
		key++;
	if (!*key)
		return false;
	/* As for a CronJob. */
	sv_readiness_set(state, sv_has_schedule(object) ? SV_HEALTHY : SV_SUSPENDED,
			 "spec.%s is true", *key);
	state->since = sv_edited_at(object);
	return true;
}

/* Some operators record a generation only once it works, so a failure may be newer than that. */
static void weigh_generation(const struct sv_signs *signs, json_int_t observed)
{
	struct sv_readiness *state = signs->state;
	int64_t edited = sv_edited_at(signs->object);
	if (signs->current || (edited && state->since >= edited && state->verdict != SV_HEALTHY))
		return;
	if (!observed) {
		state->final = state->final && !edited;
	} else if (observed < sv_integer_at(signs->object, "metadata", "generation")) {
		sv_auto_free char *before =
			state->verdict == SV_HEALTHY ? NULL : sv_buffer_take(&state->why);
		sv_readiness_unseen(state, signs->object);
		if (before)
			sv_buffer_format(&state->why, "; before it, %s", before);
	}
}

/* Many kinds are settings that something else reads, and never get a status. */
static bool may_have_status(const json_t *object)
{
	return sv_at(object, "spec") &&
	       !sv_last_word_among(sv_object_kind(object),
				   "binding class config configuration filter grant middleware "
				   "monitor option options probe profile role rule rules settings "
				   "template");
}

void sv_judge_custom(const json_t *object, int64_t now, struct sv_readiness *state)
{
	const json_t *status = sv_at(object, "status");
	if (sv_json_is_zero(status)) {
		state->unexplained = may_have_status(object) ? SV_STATUS_ABSENT : SV_EXPLAINED;
		return;
	}
	if (judge_suspension(object, state))
		return;
	json_int_t generation = sv_integer_at(object, "metadata", "generation");
	struct sv_signs signs = {object, state, .seen = mentions_generation(status, generation)};
	json_auto_t *wrapped = json_is_string(status) ? json_object() : NULL;
	sv_json_set_text(wrapped, "status", json_string_value(status));
	sv_signs_of_conditions(&signs, sv_at(status, "conditions"), NULL);
	sv_signs_of_fields(&signs, wrapped ? wrapped : status);
	weigh_generation(&signs, observed_generation(status));
	if (state->verdict == SV_PROGRESSING)
		state->since = sv_later(state->since, signs.last_step);
	if (state->verdict == SV_PROGRESSING && !signs.last_step)
		sv_readiness_weigh_rewrites(state, object, now);
	if (state->verdict == SV_HEALTHY && !signs.explained && has_content(status))
		state->unexplained = SV_STATUS_UNREAD;
}
