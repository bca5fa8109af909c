/* What a list of conditions says, whichever operator wrote it. */
#include "base/text.h"
#include "judge/readiness/signs.h"
#include "judge/readiness/times.h"

/* Types that speak for the whole. */
static const char overall[] = "ready available healthy";
/* Types that must hold, whatever the others say. They fail outright: nothing builds up to them. */
static const char prerequisites[] = "accepted admitted resolvedrefs synced valid";
/* Likewise, but these are false while the work goes on. */
static const char outcomes[] = "installed programmed reconciled succeeded";
/* Reasons for which a part need not be there. */
static const char excuses[] =
	"applicable disabled idle needed requested required skipped unmanaged unused zero";

enum truth {
	UNKNOWN,
	HOLDS,
	FAILS
};

struct list {
	struct sv_signs *signs;
	bool vouched; /* an overall condition holds */
	int64_t vouched_at;
	bool any_current;
	bool arrived; /* the phase is a good one, and the condition of that name holds */
};

/* Some operators list a problem with no status, for as long as it lasts. */
static enum truth truth_of(const json_t *condition)
{
	const json_t *status = sv_at(condition, "status");
	sv_auto_free char *text = sv_lower(sv_json_text_peek(status));
	if (json_is_true(status) || sv_equal(text, "true"))
		return HOLDS;
	if (json_is_false(status) || sv_equal(text, "false"))
		return FAILS;
	bool problem = sv_tone_of(sv_text_at(condition, "type")) == SV_TONE_FAILING;
	return !status && problem ? HOLDS : UNKNOWN;
}

static bool is_type(const json_t *condition, const char *types)
{
	sv_auto_free char *type = sv_lower(sv_text_at(condition, "type"));
	return sv_word_among(type, types);
}

static enum sv_tone tone_of_reason(const json_t *condition)
{
	enum sv_tone tone = sv_tone_of(sv_text_at(condition, "reason"));
	if (tone > SV_TONE_LACKING)
		return tone;
	/* A message that begins "failed to" is plain, where a reason is absent or vague. */
	return sv_first_word_among(sv_text_at(condition, "message"), "error failed invalid unable")
		       ? SV_TONE_FAILING
		       : tone;
}

static bool is_scaled_to_zero(const json_t *object)
{
	const json_t *replicas = sv_at(object, "spec", "replicas");
	return json_is_number(replicas) && !sv_json_integer(replicas);
}

/* Degraded, Failed, NotReady: True is the bad news. */
static enum sv_tone tone_of_problem(const struct list *list, const json_t *condition,
				    enum sv_tone of_type)
{
	if (truth_of(condition) != HOLDS)
		return truth_of(condition) == FAILS ? SV_TONE_GOOD : SV_TONE_NONE;
	/* Some lists are logs, and keep an error that the object has since got over. */
	int64_t since = sv_condition_since(condition);
	if (since && since < list->vouched_at &&
	    !sv_any_word_among(sv_text_at(condition, "type"), "degraded stalled"))
		return SV_TONE_NONE;
	if (of_type == SV_TONE_FAILING)
		return of_type;
	enum sv_tone reason = tone_of_reason(condition);
	if (reason == SV_TONE_FAILING)
		return reason;
	return list->vouched ? SV_TONE_NONE : reason > of_type ? reason : of_type;
}

/* Reconciling, Issuing, Progressing: True while work goes on, and for some once it is done. */
static enum sv_tone tone_of_activity(const struct list *list, const json_t *condition,
				     enum sv_tone of_type)
{
	enum sv_tone reason = tone_of_reason(condition);
	bool own = is_type(condition, "progressing reconciling");
	if (reason == SV_TONE_FAILING)
		return own || !list->vouched ? reason : SV_TONE_NONE;
	if (reason == SV_TONE_RESTING && (own || truth_of(condition) == HOLDS))
		return reason;
	if (truth_of(condition) != HOLDS)
		return SV_TONE_NONE;
	if (is_type(condition, "reconciling"))
		return of_type;
	const char *word = sv_text_at(condition, "reason");
	if (reason == SV_TONE_GOOD && !sv_last_word_among(word, "created updated started"))
		return reason;
	bool says_so = own ? reason >= SV_TONE_GOOD
			   : sv_any_word_among(sv_text_at(condition, "type"),
					       "rolling updating upgrading");
	return (list->vouched || list->arrived) && !says_so ? SV_TONE_NONE : of_type;
}

static enum sv_tone tone_of_essential(const struct list *list, const json_t *condition)
{
	enum sv_tone reason = tone_of_reason(condition);
	const char *word = sv_text_at(condition, "reason");
	if (truth_of(condition) == UNKNOWN) {
		bool runs = reason == SV_TONE_BUSY || sv_last_word_among(word, "running");
		return reason == SV_TONE_RESTING ? reason : runs ? SV_TONE_BUSY : SV_TONE_LACKING;
	}
	if (reason > SV_TONE_LACKING)
		return reason;
	if (is_type(condition, overall) &&
	    (is_scaled_to_zero(list->signs->object) || sv_last_word_among(word, "completed zero")))
		return SV_TONE_GOOD;
	bool refused = is_type(condition, prerequisites) && reason != SV_TONE_LACKING;
	return refused || sv_equal(sv_text_at(condition, "severity"), "Error") ? SV_TONE_FAILING
									       : SV_TONE_LACKING;
}

/* These are false at rest, and say that something is not going on or not switched on. */
static bool is_optional(const struct list *list, const char *type)
{
	return sv_any_word_among(type, "active enabled running scheduled started update upgrade") ||
	       (sv_has_schedule(list->signs->object) &&
		sv_last_word_among(type, "complete completed"));
}

/* DatabaseReady, Upgradeable: a part or a feature, which the whole may do without. */
static enum sv_tone tone_of_part(const struct list *list, const json_t *condition,
				 enum sv_tone of_type)
{
	const char *severity = sv_text_at(condition, "severity");
	const char *type = sv_text_at(condition, "type");
	/* What is not supported may work all the same. If it does not, another condition tells. */
	if (list->vouched || sv_equal(severity, "Info") || sv_any_word_among(type, "supported") ||
	    sv_any_word_among(sv_text_at(condition, "reason"), excuses))
		return SV_TONE_NONE;
	if (truth_of(condition) == UNKNOWN)
		return of_type == SV_TONE_GOOD && tone_of_reason(condition) == SV_TONE_FAILING
			       ? SV_TONE_FAILING
			       : SV_TONE_NONE;
	if (tone_of_reason(condition) == SV_TONE_FAILING || sv_equal(severity, "Error"))
		return SV_TONE_FAILING;
	return of_type == SV_TONE_GOOD && !is_optional(list, type) &&
			       !is_scaled_to_zero(list->signs->object)
		       ? SV_TONE_LACKING
		       : SV_TONE_NONE;
}

static bool is_essential(const json_t *condition)
{
	return is_type(condition, overall) || is_type(condition, prerequisites) ||
	       is_type(condition, outcomes);
}

/* A true condition whose type says nothing. */
static enum sv_tone tone_of_unfamiliar(const json_t *condition)
{
	const char *word = sv_text_at(condition, "reason");
	enum sv_tone reason = sv_tone_of(word);
	bool failed = reason == SV_TONE_FAILING && sv_last_word_among(word, "error failed failure");
	return failed || reason == SV_TONE_GOOD ? reason : SV_TONE_NONE;
}

/* Paused, Stopped. A step of something that is ready may have stopped because it is done. */
static enum sv_tone tone_of_rest(const struct list *list, const json_t *condition)
{
	bool done = list->vouched && sv_last_word_among(sv_text_at(condition, "type"), "stopped") &&
		    tone_of_reason(condition) == SV_TONE_GOOD;
	return truth_of(condition) == HOLDS && !done ? SV_TONE_RESTING : SV_TONE_NONE;
}

static enum sv_tone tone_of(const struct list *list, const json_t *condition)
{
	const char *type = sv_text_at(condition, "type");
	enum sv_tone of_type = sv_tone_of(type);
	enum truth truth = truth_of(condition);
	/* ScalingActive and FailureDomainsReady name a part, not an activity or a problem. */
	if (of_type > SV_TONE_LACKING && !sv_any_word_among(type, "cannot not to") &&
	    sv_last_word_among(type, "active available configured enabled healthy ready succeeded"))
		of_type = SV_TONE_GOOD;
	if (sv_any_word_among(type, "warning warnings deprecated"))
		return SV_TONE_NONE;
	if (of_type == SV_TONE_FAILING || of_type == SV_TONE_LACKING)
		return tone_of_problem(list, condition, of_type);
	if (of_type == SV_TONE_RESTING)
		return tone_of_rest(list, condition);
	if (of_type == SV_TONE_BUSY || of_type == SV_TONE_WAITING)
		return tone_of_activity(list, condition, of_type);
	if (truth == HOLDS && of_type == SV_TONE_NONE && !list->vouched)
		return tone_of_unfamiliar(condition);
	/* To some operators a run that has failed is complete too. */
	if (truth == HOLDS && sv_last_word_among(type, "complete completed finished") &&
	    sv_last_word_among(sv_text_at(condition, "reason"), "error failed failure"))
		return SV_TONE_FAILING;
	if (truth == HOLDS)
		return of_type;
	return is_essential(condition) ? tone_of_essential(list, condition)
				       : tone_of_part(list, condition, of_type);
}

/* Negative when the condition is about an earlier generation, and 0 when it does not say. */
static int currency_of(const struct sv_signs *signs, const json_t *condition)
{
	json_int_t observed = sv_integer_at(condition, "observedGeneration");
	if (observed <= 0)
		return 0;
	return observed < sv_integer_at(signs->object, "metadata", "generation") ? -1 : 1;
}

static void note_failing_part(struct sv_signs *signs, const json_t *condition)
{
	struct sv_readiness *state = signs->state;
	if (state->verdict == SV_HEALTHY && !state->why.length && truth_of(condition) == FAILS &&
	    sv_any_word_among(sv_text_at(condition, "reason"), "error failed failing failure"))
		sv_readiness_by_condition(state, SV_HEALTHY, condition);
}

static void take(const struct list *list, const json_t *condition, const char *part)
{
	struct sv_signs *signs = list->signs;
	struct sv_readiness *state = signs->state;
	enum sv_tone tone = tone_of(list, condition);
	int currency = currency_of(signs, condition);
	/* The whole may do without a part, and a controller may leave the entry of one behind. */
	if (part && ((signs->vouched && tone != SV_TONE_FAILING) ||
		     (currency < 0 && signs->seen && !list->any_current)))
		return;
	if (currency < 0) {
		bool holds_up = tone > SV_TONE_GOOD || !signs->seen;
		if (is_essential(condition) && holds_up && sv_signs_take(signs, SV_TONE_LACKING)) {
			sv_readiness_unseen(state, signs->object);
			sv_auto_free char *text = sv_condition_text(condition);
			sv_buffer_format(&state->why, "; before it, %s", text);
		}
		return;
	}
	if (!tone && list->vouched && !part)
		note_failing_part(signs, condition);
	if (sv_signs_take(signs, tone)) {
		sv_readiness_by_condition(state, state->verdict, condition);
		if (part)
			sv_readiness_set(state, state->verdict, "%s: %s", part,
					 sv_buffer_peek(&state->why));
		signs->current = currency > 0;
	}
	state->final |= tone == SV_TONE_FAILING &&
			(is_type(condition, "stalled") ||
			 sv_equal(sv_text_at(condition, "reason"), "ProgressDeadlineExceeded"));
}

static void keep_latest(json_t *latest, json_t *condition)
{
	const char *type = sv_text_at(condition, "type");
	if (*type && sv_condition_since(condition) >= sv_condition_since(sv_at(latest, type)))
		json_object_set_new(latest, type, json_deep_copy(condition));
}

void sv_signs_of_conditions(struct sv_signs *signs, const json_t *conditions, const char *part)
{
	json_auto_t *latest = json_object();
	sv_json_each(condition, conditions)
		keep_latest(latest, condition);
	sv_json_each_member(key, condition, conditions)
		keep_latest(latest, condition);

	struct list list = {signs, part && signs->vouched};
	const char *phase = sv_text_at(signs->object, "status", "phase");
	list.arrived = sv_tone_of(phase) == SV_TONE_GOOD && truth_of(sv_at(latest, phase)) == HOLDS;
	sv_json_each_member(type, condition, latest) {
		int64_t since = sv_condition_since(condition);
		if (is_type(condition, overall) && truth_of(condition) == HOLDS) {
			list.vouched = true;
			list.vouched_at = sv_later(list.vouched_at, since);
		}
		list.any_current |= currency_of(signs, condition) > 0;
		if (is_type(condition, "progressing") && truth_of(condition) == HOLDS)
			since = sv_later(since, sv_instant_at(condition, "lastUpdateTime"));
		signs->last_step = sv_later(signs->last_step, since);
	}
	signs->vouched |= list.vouched && !part;
	/* Among equally grave ones, the first is quoted. */
	for (int essential = 1; essential >= 0; essential--) {
		sv_json_each_member(type, condition, latest)
			if (is_essential(condition) == essential)
				take(&list, condition, part);
	}
}
