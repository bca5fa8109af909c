#include "report/report.h"

#include <string.h>

#include "doc/json_text.h"

struct tally {
	json_t *counts;
	json_int_t findings;
	json_int_t accepted;
	enum sveltos_status status;
};

static void raise_to(struct tally *tally, enum sveltos_status status)
{
	if (status > tally->status)
		tally->status = status;
}

/* --fail-on can make a finding of what is otherwise only listed. */
static bool counts(const struct sv_options *options, const struct sv_finding *finding)
{
	return !finding->excused && (sv_verdict_peek(finding->verdict)->weight >= SV_FINDING ||
				     sv_options_fail_on(options, finding->verdict));
}

void sv_report_accept(const struct sv_report_rules *rules, struct sv_finding *finding)
{
	unsigned commands = sv_verdict_peek(finding->verdict)->commands;
	if (!rules->accepted || !(commands & (SV_DRIFT | SV_STALE | SV_HEALTH)) ||
	    !counts(rules->options, finding))
		return;
	/* Scrubbed first, since the --accept file holds values as the user saw them. */
	sv_secrets_scrub(rules->secrets, finding->details);
	if (!(commands & SV_HEALTH)) {
		sv_accepted_apply(rules->accepted, finding);
		return;
	}
	/* A wait is for every cause, whatever then decides the exit status. */
	const char *fail_on = rules->options->wait ? NULL : rules->options->fail_on;
	sv_accepted_apply_to_binding(rules->accepted, fail_on, finding);
}

static void weigh(const struct sv_options *options, const struct sv_finding *finding,
		  struct tally *tally)
{
	const char *name = sv_finding_verdict_peek(finding);
	if (*name)
		json_object_set_new(tally->counts, name,
				    json_integer(sv_integer_at(tally->counts, name) + 1));
	tally->accepted += finding->accepted;
	if (!counts(options, finding) || (finding->accepted && !finding->also))
		return;
	tally->findings++;
	if (sv_verdict_peek(finding->verdict)->weight == SV_FAILURE)
		raise_to(tally, SVELTOS_INCOMPLETE);
	else if (sv_finding_fails(options->fail_on, sv_verdict_name_peek(finding->also)) ||
		 (!finding->accepted &&
		  sv_finding_fails(options->fail_on, sv_verdict_name_peek(finding->verdict))))
		raise_to(tally, SVELTOS_FINDINGS);
}

/* Weighs a finding, and gives its item; NULL when it is not listed. */
static json_t *make_item(const struct sv_report_rules *rules, const struct sv_findings *findings,
			 size_t index, struct tally *tally)
{
	sv_auto_finding finding = sv_findings_get(findings, index);
	sv_report_accept(rules, &finding);
	weigh(rules->options, &finding, tally);
	if (sv_verdict_peek(finding.verdict)->weight == SV_HIDDEN && !rules->options->all)
		return NULL;
	json_t *item = sv_finding_to_json(&finding, rules->options->command->verdict_key);
	sv_secrets_scrub(rules->secrets, item);
	return item;
}

static void weigh_gaps(const struct sv_options *options, const struct sv_findings *findings,
		       struct tally *tally)
{
	bool excusable = json_object_size(findings->examined);
	for (size_t i = 0; i < findings->gaps.count; i++)
		if (!excusable || !sv_options_allow_gap(options, findings->gaps.all[i].reason))
			raise_to(tally, SVELTOS_INCOMPLETE);
	if (findings->doubtful)
		raise_to(tally, SVELTOS_INCOMPLETE);
}

static json_t *summarize(const struct sv_findings *findings, const struct tally *tally)
{
	json_t *counts = json_object();
	json_auto_t *names = sv_json_sorted_keys(tally->counts);
	sv_json_each(name, names)
		json_object_set(counts, sv_json_text_peek(name),
				sv_at(tally->counts, sv_json_text_peek(name)));
	json_t *summary = json_pack("{sI sI so}", "findings", tally->findings, "gaps",
				    (json_int_t)findings->gaps.count, "counts", counts);
	if (tally->accepted)
		json_object_set_new(summary, "accepted", json_integer(tally->accepted));
	json_object_set_new(summary, "clusters",
			    json_integer((json_int_t)json_object_size(findings->examined)));
	json_object_update(summary, findings->counters);
	return summary;
}

/* Indenting by lines is safe: JSON text has line breaks only between its tokens. */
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
static void write_items(const struct sv_report_rules *rules, const struct sv_findings *findings,
			struct tally *tally, struct sv_buffer *text)
{
	size_t listed = 0;
	for (size_t i = 0; i < findings->count; i++) {
		json_auto_t *item = make_item(rules, findings, i, tally);
		if (!item)
			continue;
		sv_buffer_add(text, listed++ ? ",\n    " : "\n    ");
		write_indented(text, item, "    ");
	}
	sv_buffer_add(text, listed ? "\n  ]" : "]");
}

enum sveltos_status sv_report_write(const struct sv_report_rules *rules,
				    struct sv_findings *findings, struct sv_buffer *text)
{
	json_auto_t *counts = json_object();
	struct tally tally = {counts};
	sv_findings_sort(findings);
	sv_buffer_format(
		text,
		"{\n  \"apiVersion\": \"kubectl-sveltos/v1\",\n  \"kind\": \"%s\",\n  \"items\": [",
		rules->options->command->report_kind);
	write_items(rules, findings, &tally, text);
	weigh_gaps(rules->options, findings, &tally);

	json_auto_t *rest = json_object();
	json_object_update(rest, findings->extras);
	if (json_array_size(findings->limits)) {
		json_object_set(rest, "limits", findings->limits);
		raise_to(&tally, SVELTOS_FINDINGS);
	}
	if (findings->unmet)
		raise_to(&tally, SVELTOS_FINDINGS);
	json_object_set_new(rest, "gaps", sv_remarks_to_json(&findings->gaps));
	if (findings->notes.count)
		json_object_set_new(rest, "notes", sv_remarks_to_json(&findings->notes));
	json_object_set_new(rest, "summary", summarize(findings, &tally));
	sv_secrets_scrub(rules->secrets, rest);
	sv_json_each_member(key, value, rest) {
		sv_buffer_format(text, ",\n  \"%s\": ", key);
		write_indented(text, value, "  ");
	}
	sv_buffer_add(text, "\n}\n");
	return tally.status;
}

json_t *sv_report_part(const struct sv_report_rules *rules, struct sv_findings *findings)
{
	json_auto_t *counts = json_object();
	struct tally tally = {counts};
	json_t *items = json_array();
	sv_findings_sort(findings);
	for (size_t i = 0; i < findings->count; i++)
		json_array_append_new(items, make_item(rules, findings, i, &tally));
	return json_pack("{so so}", "items", items, "gaps", sv_remarks_to_json(&findings->gaps));
}
