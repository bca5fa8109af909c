#include "judge/readiness/state.h"

#include "base/text.h"
#include "judge/readiness/times.h"

void sv_readiness_clear(struct sv_readiness *state)
{
	sv_buffer_clear(&state->why);
	json_decref(state->pod);
	free(state->container);
	*state = (struct sv_readiness){SV_HEALTHY};
}

void sv_readiness_set(struct sv_readiness *state, enum sv_verdict verdict, const char *format, ...)
{
	sv_auto_free char *text = SV_FORMATTED(format);
	state->verdict = verdict;
	sv_buffer_clear(&state->why);
	sv_buffer_add(&state->why, text);
}

void sv_readiness_by_condition(struct sv_readiness *state, enum sv_verdict verdict,
			       const json_t *condition)
{
	sv_auto_free char *text = sv_condition_text(condition);
	sv_readiness_set(state, verdict, "%s", text);
	state->since = sv_condition_since(condition);
}

void sv_readiness_unseen(struct sv_readiness *state, const json_t *object)
{
	sv_readiness_set(state, SV_PROGRESSING, "its controller has not seen the latest change");
	state->since = sv_may_have_been_scaled(object) ? 0 : sv_edited_at(object);
	state->final = false;
	/* Only managedFields date an edit, and the status may be far older than that. */
	bool undated = !state->since && sv_integer_at(object, "metadata", "generation") > 1;
	state->patience = undated ? SV_NEVER_STUCK : SV_STUCK_IN_TIME;
}

bool sv_readiness_may_be_stuck(const struct sv_readiness *state, const json_t *object,
			       const struct sv_health_facts *facts)
{
	return state->dated_by_write && !sv_is_stuck(facts, state->since) &&
	       sv_is_stuck(facts, sv_later(sv_created_at(object), sv_edited_at(object)));
}

void sv_readiness_settle(struct sv_readiness *state, const json_t *object,
			 const struct sv_health_facts *facts)
{
	if (state->verdict == SV_HEALTHY)
		return;
	if (!state->since)
		state->since = sv_status_written_at(object);
	/* An edit starts the wait anew, however old the conditions that it has yet to change. */
	if (!state->since || state->verdict == SV_PROGRESSING)
		state->since = sv_later(state->since, sv_edited_at(object));
	if (!state->since)
		state->since = sv_created_at(object);
	if (state->since > facts->now)
		state->since = facts->now;
	if (state->verdict == SV_PROGRESSING && state->patience == SV_HEALTHY_TILL_STUCK &&
	    !sv_is_stuck(facts, state->since))
		sv_readiness_clear(state);
}
