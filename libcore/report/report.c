#include "report/report.h"

#include <strings.h>

#include "base/clock.h"
#include "base/text.h"
#include "doc/json_text.h"

#define REPORT_API "kubectl-sveltos/v1"

struct tally {
	json_t *counts;
	json_int_t findings;
	json_int_t accepted;
	enum sveltos_status status;
};

/* The members of `known` that `text` lists, in any case. */
static json_t *choose(const char *flag, const char *text, const json_t *known, struct sv_error *err)
{
	json_auto_t *words = sv_json_split(text, ',');
	json_auto_t *chosen = json_array();
	sv_json_each(word, words) {
		sv_json_each(name, known) {
			if (strcasecmp(sv_json_text_peek(word), sv_json_text_peek(name)) == 0)
				json_array_append(chosen, name);
		}
	}
	if (json_array_size(words) && json_array_size(chosen) == json_array_size(words))
		return json_incref(chosen);
	sv_auto_free char *choices = sv_json_join(known, ", ");
	sv_error_set(err, SV_INVALID, "%s \"%s\": choose from %s", flag, text, choices);
	return NULL;
}

static bool read_fail_on(struct sv_policy *policy, const char *text, struct sv_error *err)
{
	json_auto_t *known = json_array();
	for (const struct sv_outcome *outcome = policy->command->outcomes; outcome && outcome->name;
	     outcome++) {
		if (outcome->weight != SV_HIDDEN)
			sv_json_add_unique(known, outcome->name);
	}
	policy->fail_on = choose("--fail-on", text, known, err);
	return policy->fail_on;
}

static bool read_allowed_gaps(struct sv_policy *policy, const json_t *value, struct sv_error *err)
{
	if (!json_is_string(value)) {
		policy->allowed_gaps = json_is_true(value) ? json_array() : NULL;
		return true;
	}
	json_auto_t *known = json_array();
	for (enum sv_code code = SV_UNREACHABLE; code <= SV_NOT_IN_SNAPSHOT; code++)
		sv_json_add_unique(known, sv_code_reason_peek(code));
	policy->allowed_gaps = choose("--allow-gaps", json_string_value(value), known, err);
	return policy->allowed_gaps;
}

bool sv_policy_read(struct sv_policy *policy, const struct sv_command *command,
		    const json_t *request, struct sv_error *err)
{
	*policy = (struct sv_policy){.command = command, .all = sv_true_at(request, "all")};
	const char *fail_on = json_string_value(sv_at(request, "failOn"));
	const char *accept = json_string_value(sv_at(request, "accept"));
	if ((fail_on && !read_fail_on(policy, fail_on, err)) ||
	    !read_allowed_gaps(policy, sv_at(request, "allowGaps"), err))
		return false;
	policy->accepted = accept ? sv_accepted_load(accept, sv_now(), err) : NULL;
	return !accept || policy->accepted;
}

void sv_policy_clear(struct sv_policy *policy)
{
	json_decref(policy->fail_on);
	json_decref(policy->allowed_gaps);
	sv_accepted_free(policy->accepted);
}

static enum sv_weight weight_of(const struct sv_command *command, const char *name)
{
	for (const struct sv_outcome *outcome = command->outcomes; outcome->name; outcome++) {
		if (sv_equal(outcome->name, name))
			return outcome->weight;
	}
	return SV_FINDING; /* what is not known to be harmless is not */
}

static void raise_to(struct tally *tally, enum sveltos_status status)
{
	if (status > tally->status)
		tally->status = status;
}

/* Counts the item, and says whether it is listed. */
static bool weigh(const struct sv_policy *policy, json_t *item, struct tally *tally)
{
	const struct sv_command *command = policy->command;
	if (!command->outcome_key)
		return true;
	const char *outcome = sv_text_at(item, command->outcome_key);
	json_object_set_new(tally->counts, outcome,
			    json_integer(sv_integer_at(tally->counts, outcome) + 1));
	enum sv_weight weight = weight_of(command, outcome);
	bool named = sv_json_has_text(policy->fail_on, outcome);
	const char *also = sv_text_at(item, "also"); /* a second outcome, which nothing accepts */
	bool excused = json_is_false(sv_at(item, "finding"));
	json_object_del(item, "finding");
	if (weight == SV_HIDDEN)
		return policy->all;
	if (excused || (weight == SV_LISTED && !named))
		return true;
	if (policy->accepted && sv_accepted_apply(policy->accepted, item)) {
		tally->accepted++;
		if (!*also)
			return true;
		named = false;
	}
	named = named || sv_json_has_text(policy->fail_on, also);
	tally->findings++;
	if (weight == SV_FAILURE)
		raise_to(tally, SVELTOS_INCOMPLETE);
	else if (named || !policy->fail_on)
		raise_to(tally, SVELTOS_FINDINGS);
	return true;
}

static void weigh_gaps(const struct sv_policy *policy, const json_t *frame, struct tally *tally)
{
	const json_t *allowed = policy->allowed_gaps;
	bool may_allow = allowed && sv_integer_at(frame, "summary", "clusters") > 0;
	sv_json_each(gap, sv_at(frame, "gaps")) {
		if (!may_allow || (json_array_size(allowed) &&
				   !sv_json_has_text(allowed, sv_text_at(gap, "reason"))))
			raise_to(tally, SVELTOS_INCOMPLETE);
	}
}

static void summarize(json_t *frame, const struct tally *tally)
{
	json_t *counts = json_object();
	json_auto_t *outcomes = sv_json_sorted_keys(tally->counts);
	sv_json_each(outcome, outcomes) {
		const char *name = sv_json_text_peek(outcome);
		json_object_set(counts, name, sv_at(tally->counts, name));
	}
	json_t *summary =
		json_pack("{s:I, s:I, s:o}", "findings", tally->findings, "gaps",
			  (json_int_t)json_array_size(sv_at(frame, "gaps")), "counts", counts);
	if (tally->accepted)
		json_object_set_new(summary, "accepted", json_integer(tally->accepted));
	json_object_update(summary, sv_at(frame, "summary"));
	json_object_set_new(frame, "summary", summary);
	if (!json_array_size(sv_at(frame, "notes")))
		json_object_del(frame, "notes");
}

/* The text of a JSON value has line breaks only between its tokens. */
static void write_indented(struct sv_buffer *text, const json_t *value, const char *indent)
{
	sv_auto_free char *dumped =
		sv_json_dump(value, SV_JSON_PLAIN | SV_JSON_INDENTED | SV_JSON_INERT);
	for (const char *line = dumped; *line;) {
		size_t length = strcspn(line, "\n");
		sv_buffer_add_bytes(text, line, length);
		line += length;
		if (*line && *++line) {
			sv_buffer_add_char(text, '\n');
			sv_buffer_add(text, indent);
		}
	}
}

/* An item at a time: the whole report as a tree would dwarf everything else in memory. */
static void write_items(const struct sv_policy *policy, const struct sv_report *report,
			struct sv_secrets *secrets, struct tally *tally, struct sv_buffer *text)
{
	size_t listed = 0;
	for (size_t i = 0; i < sv_report_size(report); i++) {
		json_auto_t *item = sv_report_item(report, i);
		/* First, since accepted values are written as the user saw them. */
		sv_secrets_scrub(secrets, item);
		if (!weigh(policy, item, tally))
			continue;
		sv_buffer_add(text, listed++ ? ",\n    " : "\n    ");
		write_indented(text, item, "    ");
	}
	sv_buffer_add(text, listed ? "\n  ]" : "]");
}

enum sveltos_status sv_conclude(const struct sv_policy *policy, struct sv_report *report,
				struct sv_secrets *secrets, struct sv_buffer *text)
{
	json_auto_t *counts = json_object();
	struct tally tally = {counts};
	sv_report_sort(report);
	sv_buffer_format(text,
			 "{\n  \"apiVersion\": \"" REPORT_API
			 "\",\n  \"kind\": \"%s\",\n  \"items\": [",
			 policy->command->report_kind);
	write_items(policy, report, secrets, &tally, text);

	json_auto_t *frame = sv_report_frame(report);
	weigh_gaps(policy, frame, &tally);
	summarize(frame, &tally);
	sv_secrets_scrub(secrets, frame);
	sv_json_each_member(key, value, frame) {
		sv_buffer_format(text, ",\n  \"%s\": ", key);
		write_indented(text, value, "  ");
	}
	sv_buffer_add(text, "\n}\n");
	return tally.status;
}

json_t *sv_conclude_part(const struct sv_policy *policy, struct sv_report *part,
			 struct sv_secrets *secrets)
{
	json_auto_t *counts = json_object();
	struct tally tally = {counts};
	json_t *items = json_array();
	sv_report_sort(part);
	for (size_t i = 0; i < sv_report_size(part); i++) {
		json_auto_t *item = sv_report_item(part, i);
		sv_secrets_scrub(secrets, item);
		if (weigh(policy, item, &tally))
			json_array_append(items, item);
	}
	json_auto_t *frame = sv_report_frame(part);
	return json_pack("{s:o, s:O}", "items", items, "gaps", sv_at(frame, "gaps"));
}
