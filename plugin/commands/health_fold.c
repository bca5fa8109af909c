#include "commands/health_fold.h"

#include "doc/object.h"
#include "options/reasons.h"
#include "print/fold.h"
#include "print/report.h"

#define DETAIL_INDENT 2
#define MAX_CAUSES 4
#define MAX_NAMES 3
#define MAX_REMARKS 5

bool cli_binding_is_karmada(const json_t *item)
{
	return sv_equal(sv_text_at(item, "clusterType"), "Karmada");
}

char *cli_binding_subject(const json_t *item)
{
	if (sv_at(item, "profile"))
		return sv_copy(sv_text_at(item, "profile"));
	return sv_ref_describe(sv_ref_from_json(
		sv_at(item, cli_binding_is_karmada(item) ? "template" : "object")));
}

const char *cli_binding_fact_peek(const json_t *item, const char *key)
{
	const json_t *value = sv_at(item, key);
	if (!value)
		return "-";
	return json_is_true(value) ? "True" : "False";
}

char *cli_binding_healthy_targets(const json_t *item)
{
	size_t healthy = 0;
	sv_json_each(target, sv_at(item, "clusters"))
		healthy += sv_equal(cli_verdict_peek(target), "Healthy");
	return sv_format("%zu/%zu", healthy, json_array_size(sv_at(item, "clusters")));
}

/* Sveltos' messages name the summary, which differs by its cluster's name alone. */
static void add_without_cluster(struct sv_buffer *key, const char *text, const json_t *item)
{
	const char *slash = strrchr(sv_text_at(item, "cluster"), '/');
	sv_auto_free char *suffix = slash ? sv_format("-%s", slash + 1) : NULL;
	for (const char *at; suffix && (at = strstr(text, suffix)); text = at + strlen(suffix))
		sv_buffer_add_bytes(key, text, (size_t)(at - text));
	sv_buffer_add(key, text);
	sv_buffer_add_char(key, '\n');
}

static char *fold_key(const json_t *item)
{
	struct sv_buffer key = {0};
	/* A cause in the cluster itself is shown once, for all its profiles. */
	bool cluster_wide = sv_reason_has(sv_text_at(item, "reason"), SV_CLUSTER_WIDE);
	sv_auto_free char *subject = cluster_wide ? NULL : cli_binding_subject(item);
	sv_buffer_format(&key, "%s\n%s %s\n", sv_or(subject, ""),
			 sv_text_at(item, "accepted", "expires"),
			 sv_text_at(item, "accepted", "reason"));
	sv_json_each(cause, sv_at(item, "causes"))
		add_without_cluster(&key, sv_text_at(cause, "message"), item);
	sv_json_each(note, sv_at(item, "notes"))
		add_without_cluster(&key, sv_json_text_peek(note), item);
	return sv_buffer_take(&key);
}

static char *subjects_text(const struct cli_out *out, const json_t *members)
{
	json_auto_t *seen = json_object();
	sv_auto_buffer names = {0};
	sv_json_each(member, members) {
		sv_auto_free char *subject = cli_binding_subject(member);
		if (json_object_get(seen, subject))
			continue;
		json_object_set_new(seen, subject, json_true());
		if (out->wide || json_object_size(seen) <= MAX_NAMES)
			sv_buffer_join(&names, ", ", subject);
	}
	if (!out->wide && json_object_size(seen) > MAX_NAMES)
		sv_buffer_format(&names, " and %zu more", json_object_size(seen) - MAX_NAMES);
	return sv_buffer_take(&names);
}

static char *whom_text(const struct cli_out *out, const json_t *members)
{
	sv_auto_free char *subjects = subjects_text(out, members);
	sv_auto_free char *clusters = cli_clusters_text(out, members);
	return sv_format("%s%s%s", subjects, *clusters ? " in " : "", clusters);
}

/* `causes` are one cause as each cluster has it. */
static void print_age(struct cli_out *out, const json_t *causes)
{
	sv_auto_free char *age = cli_ages_text(out, causes, NULL, "since");
	if (*age && sv_reason_has(sv_text_at(json_array_get(causes, 0), "reason"), SV_READ_FAILED))
		cli_print(out, CLI_DIM, " [last recorded %s ago]", age);
	else if (*age)
		cli_print(out, CLI_DIM, " [for %s]", age);
}

/* Tells the known causes from the one that keeps the binding a finding. */
static void print_acceptance(struct cli_out *out, const json_t *item, const json_t *cause)
{
	if (sv_true_at(cause, "accepted") && !sv_at(item, "accepted"))
		cli_print(out, CLI_GOOD, " [accepted]");
}

/* False if it has none. */
static bool print_log(struct cli_out *out, const json_t *cause, const char *cluster)
{
	if (!json_array_size(sv_at(cause, "logs")))
		return false;
	out->indent += DETAIL_INDENT;
	cli_line(out, CLI_DIM, "log of %s in %s:", sv_or(sv_text_at(cause, "pod"), "its pod"),
		 cluster);
	sv_json_each(line, sv_at(cause, "logs")) {
		cli_print(out, CLI_DIM, "| ");
		cli_line(out, CLI_PLAIN, "%s", sv_json_text_peek(line));
	}
	out->indent -= DETAIL_INDENT;
	return true;
}

/* One cluster's lines stand for all: 300 logs would bury the report. */
static void print_logs(struct cli_out *out, const json_t *members, size_t index)
{
	sv_json_each(member, members) {
		sv_auto_free char *cluster = cli_cluster_name(out, member);
		if (print_log(out, json_array_get(sv_at(member, "causes"), index), cluster))
			return;
	}
}

/* The members of a fold have their causes in the same order. */
static void print_cause(struct cli_out *out, const json_t *members, size_t index, const char *lead)
{
	json_auto_t *causes = json_array();
	bool final = true;
	sv_json_each(member, members) {
		json_t *own = json_array_get(sv_at(member, "causes"), index);
		json_array_append(causes, own ? own : member);
		final = final && sv_true_at(own, "final");
	}
	const json_t *cause = json_array_get(causes, 0);
	bool alone = json_array_size(members) == 1;
	cli_print(out, CLI_PLAIN, "%s%s", lead, sv_text_at(cause, "message"));
	if (alone && sv_at(cause, "pod"))
		cli_print(out, CLI_DIM, " [%s]", sv_text_at(cause, "pod"));
	if (alone && sv_integer_at(cause, "failures") > 1)
		cli_print(out, CLI_DIM, " [failed %lld times]",
			  (long long)sv_integer_at(cause, "failures"));
	print_age(out, causes);
	if (final)
		cli_print(out, CLI_DIM, " [will not heal]");
	print_acceptance(out, json_array_get(members, 0), cause);
	cli_newline(out);
	print_logs(out, members, index);
}

/* The binding's own causes, then its members', each once for all that share it. */
static void print_member_causes(struct cli_out *out, const json_t *item)
{
	json_auto_t *by_message = json_object();
	sv_json_each(cause, sv_at(item, "causes")) {
		const char *message = sv_text_at(cause, "message");
		sv_auto_free char *lead = sv_format("%s: ", sv_text_at(cause, "cluster"));
		if (sv_starts(message, lead))
			message += strlen(lead);
		sv_auto_free char *key = sv_format("%d%s", sv_true_at(cause, "accepted"), message);
		json_array_append(sv_json_ensure_array_peek(by_message, key), cause);
	}
	sv_json_each_member(key, causes, by_message) {
		const char *message = key + 1;
		sv_auto_free char *members = cli_clusters_text(out, causes);
		cli_print(out, CLI_PLAIN, "%s%s%s", members, *members ? ": " : "", message);
		print_age(out, causes);
		if (sv_true_at(json_array_get(causes, 0), "final"))
			cli_print(out, CLI_DIM, " [will not heal]");
		print_acceptance(out, item, json_array_get(causes, 0));
		cli_newline(out);
		sv_json_each(cause, causes)
			if (print_log(out, cause, sv_text_at(cause, "cluster")))
				break;
	}
}

static void print_causes(struct cli_out *out, const json_t *members)
{
	const json_t *item = json_array_get(members, 0);
	const json_t *causes = sv_at(item, "causes");
	size_t root = 0;
	while (root < json_array_size(causes) &&
	       !sv_json_equal(sv_at(json_array_get(causes, root), "message"),
			      sv_at(item, "message")))
		root++;
	print_cause(out, members, root, "");
	size_t shown = 1;
	size_t hidden = 0;
	for (size_t i = 0; i < json_array_size(causes); i++) {
		if (i == root)
			continue;
		/* A log was asked for, so its cause is never left out. */
		if (out->wide || shown++ < MAX_CAUSES || sv_at(json_array_get(causes, i), "logs"))
			print_cause(out, members, i, "also: ");
		else
			hidden++;
	}
	if (hidden)
		cli_line(out, CLI_DIM, "and %zu more; see -o wide", hidden);
}

static int compare_reach(const json_t *left, const json_t *right)
{
	size_t ours = json_array_size(sv_at(left, "items"));
	size_t theirs = json_array_size(sv_at(right, "items"));
	return (ours < theirs) - (ours > theirs);
}

/* {text, items} for each text under `key`, the most common first, less the causes. */
static json_t *remarks_of(const json_t *items, const char *key)
{
	json_auto_t *by_text = json_object();
	sv_json_each(item, items) {
		sv_json_each(remark, sv_at(item, key)) {
			const char *text = sv_json_text_peek(remark);
			sv_auto_free char *as_cause = sv_format("could not check %s", text);
			if (!sv_json_find_peek(sv_at(item, "causes"), "message", as_cause))
				json_array_append(sv_json_ensure_array_peek(by_text, text), item);
		}
	}
	json_t *remarks = json_array();
	sv_json_each_member(text, sharing, by_text)
		json_array_append_new(remarks,
				      json_pack("{ss sO}", "text", text, "items", sharing));
	sv_json_sort(remarks, compare_reach);
	return remarks;
}

static void print_remarks(struct cli_out *out, const json_t *items, const char *key,
			  const char *label, enum cli_style style)
{
	json_auto_t *remarks = remarks_of(items, key);
	size_t count = json_array_size(remarks);
	size_t shown = out->wide || count <= MAX_REMARKS + 1 ? count : MAX_REMARKS;
	for (size_t i = 0; i < shown; i++) {
		const json_t *remark = json_array_get(remarks, i);
		const json_t *sharing = sv_at(remark, "items");
		cli_print(out, style, "%s", label);
		if (json_array_size(items) > 1)
			cli_print(out, style, " for %zu of them", json_array_size(sharing));
		cli_print(out, style, ": %s", sv_text_at(remark, "text"));
		if (json_array_size(sharing) < json_array_size(items)) {
			sv_auto_free char *whom = whom_text(out, sharing);
			cli_print(out, CLI_DIM, " [%s]", whom);
		}
		cli_newline(out);
	}
	if (shown < count)
		cli_line(out, style, "%s: %zu more; see -o wide", label, count - shown);
}

static void print_advice(struct cli_out *out, const json_t *item, bool alone)
{
	if (sv_at(item, "owner") && !cli_binding_is_karmada(item)) {
		sv_auto_free char *owner = sv_ref_describe(sv_ref_from_json(sv_at(item, "owner")));
		cli_line(out, CLI_PLAIN, "owner: %s; make changes there", owner);
	}
	if (sv_at(item, "next"))
		cli_line(out, CLI_ACCENT, "next: %s", sv_text_at(item, "next"));
	if (sv_at(item, "command"))
		cli_line(out, CLI_ACCENT, "%s: %s", alone ? "run" : "run, for the first",
			 sv_text_at(item, "command"));
}

static void print_facts(struct cli_out *out, const json_t *item)
{
	if (!cli_binding_is_karmada(item))
		return;
	sv_auto_free char *healthy = cli_binding_healthy_targets(item);
	cli_line(out, CLI_DIM, "Scheduled %s, FullyApplied %s, healthy in %s targets",
		 cli_binding_fact_peek(item, "scheduled"),
		 cli_binding_fact_peek(item, "fullyApplied"), healthy);
}

static void print_fold(struct cli_out *out, const json_t *members)
{
	const json_t *item = json_array_get(members, 0);
	bool alone = json_array_size(members) == 1;
	sv_auto_free char *subjects = subjects_text(out, members);
	sv_auto_free char *clusters = cli_clusters_text(out, members);
	cli_blank_line(out);
	const char *verdict = cli_verdict_peek(item);
	bool skipped = sv_true_at(item, "skipped");
	bool settled = skipped || sv_at(item, "accepted");
	if (settled)
		cli_print(out, CLI_DIM, "%s (%s)", verdict, skipped ? "skipped" : "accepted");
	else
		cli_print(out, cli_verdict_style(verdict), "%s", verdict);
	cli_print(out, CLI_BOLD, "  %s", subjects);
	cli_line(out, CLI_PLAIN, "%s%s", *clusters ? " in " : "", clusters);

	out->indent += DETAIL_INDENT;
	if (cli_binding_is_karmada(item))
		print_member_causes(out, item);
	else
		print_causes(out, members);
	if (alone)
		print_facts(out, item);
	print_remarks(out, members, "unchecked", "unchecked", CLI_DIM);
	cli_print_item_notes(out, item);
	if (!settled)
		print_advice(out, item, alone);
	out->indent -= DETAIL_INDENT;
}

void cli_print_binding_folds(struct cli_out *out, const json_t *items)
{
	json_auto_t *folds = json_object();
	sv_json_each(item, items) {
		sv_auto_free char *key = fold_key(item);
		json_array_append(sv_json_ensure_array_peek(folds, key), item);
	}
	json_auto_t *keys = sv_json_sorted_keys(folds);
	sv_json_each(key, keys)
		print_fold(out, json_object_get(folds, json_string_value(key)));
}

void cli_print_healthy_bindings(struct cli_out *out, const json_t *items)
{
	size_t count = json_array_size(items);
	if (!count)
		return;
	sv_auto_free char *subject =
		count == 1 ? cli_binding_subject(json_array_get(items, 0)) : NULL;
	sv_auto_free char *clusters =
		cli_clusters_text(&(struct cli_out){.homonyms = out->homonyms}, items);
	cli_blank_line(out);
	cli_print(out, CLI_GOOD, "Healthy");
	if (subject)
		cli_print(out, CLI_BOLD, "  %s", subject);
	else
		cli_print(out, CLI_BOLD, "  %zu bindings", count);
	cli_line(out, CLI_PLAIN, "%s%s", *clusters ? " in " : "", clusters);

	out->indent += DETAIL_INDENT;
	if (count == 1)
		print_facts(out, json_array_get(items, 0));
	print_remarks(out, items, "unchecked", "unchecked", CLI_WARN);
	print_remarks(out, items, "notes", "note", CLI_DIM);
	out->indent -= DETAIL_INDENT;
}
