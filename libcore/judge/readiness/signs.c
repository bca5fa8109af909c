#include "judge/readiness/signs.h"

bool sv_has_schedule(const json_t *object)
{
	return !sv_json_is_zero(sv_at(object, "spec", "schedule")) ||
	       !sv_json_is_zero(sv_at(object, "spec", "schedules"));
}

bool sv_signs_of_a_run(const struct sv_signs *signs)
{
	return !sv_has_schedule(signs->object) &&
	       sv_last_word_among(sv_object_kind(signs->object),
				  "backup build job migration restore run task test workflow");
}

static enum sv_verdict verdict_of(enum sv_tone tone)
{
	if (tone <= SV_TONE_GOOD)
		return SV_HEALTHY;
	if (tone == SV_TONE_FAILING)
		return SV_UNHEALTHY;
	return tone == SV_TONE_RESTING ? SV_SUSPENDED : SV_PROGRESSING;
}

bool sv_signs_take(struct sv_signs *signs, enum sv_tone tone)
{
	struct sv_readiness *state = signs->state;
	signs->explained |= tone != SV_TONE_NONE;
	if (tone == SV_TONE_BUSY && sv_signs_of_a_run(signs))
		state->patience = SV_NEVER_STUCK;
	if (verdict_of(tone) <= state->verdict)
		return false;
	state->verdict = verdict_of(tone);
	state->since = 0;
	signs->current = false;
	return true;
}
