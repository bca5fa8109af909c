/* What a status says outside its conditions: phases, switches, errors and counts. */
#include "base/text.h"
#include "judge/readiness/signs.h"
#include "judge/readiness/times.h"

#define DEEPEST_PART 3

static const char state_keys[] = "compliance compliant health phase result state status";
/* What is under such a key is not the present state. */
static const char other_times[] =
	"archived deprecated desired events expected histories history initial next old past "
	"prev previous recent requested retries spec target";
/* What is under such a key is its user's text. */
static const char free_texts[] = "annotations labels outputs parameters tags";

/* A switch with such a word repeats a setting, as failOnError does. */
static const char settings[] = "allow disabled enabled ignore if on skip when";

/* Nothing uses it then, so what it lists of its users is how they were last seen. */
static const char idle_states[] = "detached idle inactive released standby unused";
/* A list of these is what does the work, and not a record of attempts. */
static const char working_units[] = "tasks workers";

/* One object within the status. */
struct part {
	const json_t *fields;
	const char *path; /* NULL for the status itself */
	int depth;
	bool listed;    /* it is one of many, or the last of many, such as attempts at something */
	bool stands_in; /* it is at or near the top, and the whole has no state of its own */
	bool in_force;  /* a switch of the whole says that it is, or it is idle */
	bool works;     /* it is one of the working units, which the whole cannot do without */
};

static bool is_own_state(const char *key)
{
	size_t count = sv_word_count(key);
	return sv_last_word_among(key, state_keys) &&
	       (count == 1 ||
		(count == 2 &&
		 sv_first_word_among(key, "cluster current health lifecycle overall printable")));
}

static const char *explanation_peek(const json_t *fields)
{
	const char *const *key =
		SV_WORDS("message", "reason", "errorMessage", "description", "phaseReason");
	while (*key && !*sv_text_at(fields, *key))
		key++;
	return *key ? sv_text_at(fields, *key) : "";
}

static void take(struct sv_signs *signs, const struct part *part, enum sv_tone tone,
		 const char *key, const char *value)
{
	if (!sv_signs_take(signs, tone))
		return;
	struct sv_readiness *state = signs->state;
	const char *explanation = explanation_peek(part->fields);
	sv_readiness_set(state, state->verdict, "%s%s%s is %s", sv_or(part->path, ""),
			 part->path ? "." : "", key, value);
	if (*explanation && !sv_equal(explanation, value))
		sv_buffer_format(&state->why, " (%s)", explanation);
	state->since = sv_condition_since(part->fields);
}

static void take_own_state(struct sv_signs *signs, const struct part *part, const char *key,
			   const char *value)
{
	enum sv_tone tone = sv_tone_of(value);
	if (tone == SV_TONE_GOOD && sv_signs_of_a_run(signs) &&
	    sv_last_word_among(value, "running started"))
		tone = SV_TONE_BUSY;
	if (!tone && sv_last_word_among(value, "new"))
		tone = SV_TONE_WAITING;
	/* Such a status is often rewritten at each probe, so time would never make it a failure. */
	if (tone == SV_TONE_LACKING && !signs->vouched &&
	    sv_first_word_among(value, "down unavailable"))
		tone = SV_TONE_FAILING;
	/* A state that is merely not known says less than a condition that holds. */
	if (tone != SV_TONE_LACKING || !signs->vouched)
		take(signs, part, tone, key, value);
}

/* Parts are often idle or optional, so their work counts only if the whole is silent. */
static void take_part_state(struct sv_signs *signs, const struct part *part, const char *key,
			    const char *value)
{
	if (part->stands_in && !part->listed) {
		take_own_state(signs, part, key, value);
		return;
	}
	enum sv_tone tone = sv_tone_of(value);
	bool dispensable = part->listed && !part->works && (signs->vouched || part->in_force);
	if (tone == SV_TONE_GOOD || (tone == SV_TONE_FAILING && !dispensable))
		take(signs, part, tone, key, value);
}

static enum sv_tone tone_of_switch(const struct sv_signs *signs, const struct part *part,
				   const char *word, bool on)
{
	bool vital = sv_word_among(word, "healthy valid pass passed success");
	bool gradual = sv_word_among(word, "ready readytouse available synced");
	bool step = sv_word_among(word, "applied created");
	if (on && sv_word_among(word, "paused suspended"))
		return SV_TONE_RESTING;
	if (on)
		return vital || gradual || step ? SV_TONE_GOOD : SV_TONE_NONE;
	if (vital || (step && !signs->vouched && *explanation_peek(part->fields)))
		return SV_TONE_FAILING;
	return gradual && !signs->vouched ? SV_TONE_LACKING : SV_TONE_NONE;
}

static void take_switch(struct sv_signs *signs, const struct part *part, const char *key, bool on)
{
	sv_auto_free char *lower = sv_lower(key);
	const char *word = sv_starts(lower, "is") ? lower + strlen("is") : lower;
	enum sv_tone tone = tone_of_switch(signs, part, word, on);
	if (on && sv_tone_of(key) == SV_TONE_FAILING && !sv_any_word_among(key, settings))
		tone = SV_TONE_FAILING;
	bool speaks_for_whole =
		!part->path || (part->stands_in && !part->listed && sv_equal(word, "ready"));
	if (speaks_for_whole || (tone == SV_TONE_FAILING && !signs->vouched && !part->listed))
		take(signs, part, tone, key, on ? "true" : "false");
}

static void take_error(struct sv_signs *signs, const struct part *part, const char *key,
		       const json_t *value)
{
	if (signs->vouched || (part->listed && !sv_equal(key, "errors")) ||
	    !sv_any_word_among(key, "err error errors failure failures") ||
	    !sv_last_word_among(key,
				"description details err error errors failure failures message "
				"messages msg reason"))
		return;
	const json_t *first = json_is_array(value) ? json_array_get(value, 0) : value;
	const char *text = sv_or(sv_json_text_peek(first),
				 sv_or(explanation_peek(first), sv_text_at(first, "error")));
	bool denies = sv_last_word_among(text, "nil none null ok")
			      ? !strchr(text, ' ')
			      : sv_first_word_among(text, "no") && sv_tone_of(text) == SV_TONE_GOOD;
	if (*text && !denies && sv_signs_take(signs, SV_TONE_FAILING))
		sv_readiness_set(signs->state, SV_UNHEALTHY, "%s%s%s: %s", sv_or(part->path, ""),
				 part->path ? "." : "", key, text);
}

/* readyReplicas of replicas, availableNodes of nodes. */
static void take_count(struct sv_signs *signs, const struct part *part, const char *key,
		       json_int_t count)
{
	const char *lead = sv_starts(key, "ready") ? "ready" : "available";
	if (!sv_starts(key, lead) || !key[strlen(lead)])
		return;
	sv_auto_free char *noun = sv_lower(key + strlen(lead));
	const json_t *asked = part->path ? NULL : sv_at(signs->object, "spec", noun);
	const json_t *all = json_is_number(asked) ? asked : sv_at(part->fields, noun);
	if (!json_is_number(all) || (part->path && signs->vouched))
		return;
	json_int_t wanted = sv_json_integer(all);
	/* In a pool, those that are in use are no longer counted as ready. */
	for (const char *const *use = SV_WORDS("allocated", "reserved"); *use; use++) {
		sv_auto_free char *used = sv_format("%s%s", *use, key + strlen(lead));
		if (sv_integer_at(part->fields, used) > 0 && wanted > 0)
			wanted -= sv_integer_at(part->fields, used);
	}
	if (sv_signs_take(signs, count < wanted ? SV_TONE_LACKING : SV_TONE_GOOD)) {
		sv_readiness_set(signs->state, SV_PROGRESSING, "%s%s%lld of %lld %s %s",
				 sv_or(part->path, ""), part->path ? ": " : "", (long long)count,
				 (long long)wanted, noun, lead);
		signs->state->since = sv_status_written_at(signs->object);
	}
}

/* "1/3", as made for a column of kubectl's table. */
static void take_ratio(struct sv_signs *signs, const struct part *part, const char *key,
		       const char *text)
{
	const char *slash = text + strspn(text, SV_DIGITS);
	if (slash == text || *slash != '/' || slash[1 + strspn(slash + 1, SV_DIGITS)] ||
	    !sv_any_word_among(key, "available healthy ready replicas") || part->listed)
		return;
	bool enough = strtoll(text, NULL, 10) >= strtoll(slash + 1, NULL, 10);
	take(signs, part, enough ? SV_TONE_GOOD : SV_TONE_LACKING, key, text);
}

/* An entry of a list goes by the name in it, or in its parentRef or the like. */
static char *entry_path(const char *list, const json_t *entry, size_t index)
{
	const char *name = sv_text_at(entry, "name");
	sv_json_each_member(key, value, entry)
		if (sv_ends(key, "Ref"))
			name = sv_or(name, sv_text_at(value, "name"));
	return *name ? sv_format("%s[%s]", list, name) : sv_format("%s[%zu]", list, index);
}

static bool has_ended(const json_t *entry)
{
	sv_json_each_member(key, value, entry)
		if (sv_any_word_among(key, "completed completion end ended finish finished") &&
		    !sv_json_is_zero(value))
			return true;
	return false;
}

static void read_part(struct sv_signs *signs, const struct part *part);

static void descend(struct sv_signs *signs, const struct part *part, const char *key,
		    const json_t *value)
{
	if (part->depth == DEEPEST_PART)
		return;
	sv_auto_free char *path = part->path ? sv_format("%s.%s", part->path, key) : sv_copy(key);
	if (json_is_object(value))
		read_part(signs, &(struct part){value, path, part->depth + 1, part->listed,
						part->stands_in && !part->path, part->in_force});
	for (size_t i = 0; i < json_array_size(value); i++) {
		const json_t *entry = json_array_get(value, i);
		sv_auto_free char *own = entry_path(path, entry, i);
		bool works = sv_last_word_among(key, working_units) && !part->listed &&
			     !has_ended(entry) && !sv_signs_of_a_run(signs);
		/* What else such an entry reports is about extras. */
		if (sv_true_at(entry, "enforced"))
			sv_signs_take(signs, SV_TONE_GOOD);
		else
			read_part(signs, &(struct part){entry, own, part->depth + 1, true, false,
							part->in_force, works});
	}
}

static bool names_state_of_part(const struct part *part, const char *key, const char *value)
{
	/* No setting has such a value, whatever its key. */
	if (!part->path && !is_own_state(key) &&
	    sv_one_of(value, "Degraded", "degraded", "Faulted", "faulted"))
		return true;
	/* As in a list of findings about the spec. */
	if (part->listed && sv_equal(key, "level"))
		return true;
	return sv_last_word_among(key, state_keys) && (part->path || !is_own_state(key));
}

static void read_field(struct sv_signs *signs, const struct part *part, const char *key,
		       const json_t *value)
{
	if (sv_equal(key, "conditions")) {
		if (part->path)
			sv_signs_of_conditions(signs, value, part->path);
		return;
	}
	if (sv_any_word_among(key, other_times) ||
	    (json_is_object(value) && sv_any_word_among(key, free_texts)))
		return;
	take_error(signs, part, key, value);
	struct part own = *part;
	own.listed |= sv_first_word_among(key, json_is_object(value) ? "last operation" : "last");
	part = &own;
	if (json_is_boolean(value))
		take_switch(signs, part, key, json_is_true(value));
	else if (json_is_number(value))
		take_count(signs, part, key, sv_json_integer(value));
	else if (!json_is_string(value))
		descend(signs, part, key, value);
	else if (names_state_of_part(part, key, json_string_value(value)))
		take_part_state(signs, part, key, json_string_value(value));
	else
		take_ratio(signs, part, key, json_string_value(value));
}

static void read_part(struct sv_signs *signs, const struct part *part)
{
	sv_json_each_member(key, value, part->fields)
		read_field(signs, part, key, value);
}

void sv_signs_of_fields(struct sv_signs *signs, const json_t *status)
{
	struct part whole = {status};
	bool says_well = sv_tone_of(sv_text_at(status, "health", "status")) == SV_TONE_GOOD;
	bool has_state = false;
	sv_json_each_member(key, value, status) {
		if (!json_is_string(value) || !is_own_state(key))
			continue;
		take_own_state(signs, &whole, key, json_string_value(value));
		whole.in_force |= sv_last_word_among(json_string_value(value), idle_states);
		has_state |= sv_tone_of(json_string_value(value)) != SV_TONE_NONE;
		says_well |= sv_tone_of(json_string_value(value)) == SV_TONE_GOOD;
	}
	signs->vouched |= says_well;
	whole.stands_in = !signs->explained;
	whole.in_force |= sv_true_at(status, "created");
	/* The parts of a run are its steps, which may fail and be tried again. */
	if (has_state && sv_signs_of_a_run(signs))
		whole.depth = DEEPEST_PART;
	read_part(signs, &whole);
}
