#include "commands/health_text.h"

#include "doc/object.h"
#include "options/verdicts.h"
#include "print/fold.h"
#include "print/report.h"
#include "print/table.h"

#define DETAIL_INDENT 2
#define MAX_CAUSES 4
#define MAX_NAMES 3

static bool is_karmada(const json_t *item)
{
	return sv_equal(sv_text_at(item, "clusterType"), "Karmada");
}

static bool is_healthy(const json_t *item)
{
	return sv_equal(cli_verdict_peek(item), "Healthy");
}

/* What the user wrote: a profile, a Karmada template or a ClusterHealthCheck. */
static char *subject_of(const json_t *item)
{
	if (sv_at(item, "profile"))
		return sv_copy(sv_text_at(item, "profile"));
	return sv_ref_describe(
		sv_ref_from_json(sv_at(item, is_karmada(item) ? "template" : "object")));
}

static const char *fact(const json_t *item, const char *key)
{
	const json_t *value = sv_at(item, key);
	if (!value)
		return "-";
	return json_is_true(value) ? "True" : "False";
}

static char *healthy_targets(const json_t *item)
{
	size_t healthy = 0;
	sv_json_each(target, sv_at(item, "clusters"))
		healthy += is_healthy(target);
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

/* A cause in the cluster itself is the same for every profile there, so it is shown once. */
static bool is_cluster_wide(const json_t *item)
{
	return sv_one_of(sv_text_at(item, "reason"), "ClusterDown", "ClusterMissing",
			 "ClusterNotReady", "NoHeartbeat", "NoController", "Paused", "Unread");
}

static char *fold_key(const json_t *item)
{
	struct sv_buffer key = {0};
	sv_auto_free char *subject = is_cluster_wide(item) ? NULL : subject_of(item);
	sv_buffer_format(&key, "%s\n", sv_or(subject, ""));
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
		sv_auto_free char *subject = subject_of(member);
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

static void print_cause(struct cli_out *out, const json_t *cause, const char *lead, bool alone)
{
	cli_print(out, CLI_PLAIN, "%s%s", lead, sv_text_at(cause, "message"));
	if (alone && sv_at(cause, "pod"))
		cli_print(out, CLI_DIM, " [%s]", sv_text_at(cause, "pod"));
	if (alone && sv_integer_at(cause, "failures") > 1)
		cli_print(out, CLI_DIM, " [failed %lld times]",
			  (long long)sv_integer_at(cause, "failures"));
	cli_newline(out);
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
		json_array_append(sv_json_ensure_array_peek(by_message, message), cause);
	}
	sv_json_each_member(message, causes, by_message) {
		sv_auto_free char *members = cli_clusters_text(out, causes);
		cli_line(out, CLI_PLAIN, "%s%s%s", members, *members ? ": " : "", message);
	}
}

static void print_causes(struct cli_out *out, const json_t *item, bool alone)
{
	const json_t *causes = sv_at(item, "causes");
	const json_t *root = sv_json_find_peek(causes, "message", sv_text_at(item, "message"));
	print_cause(out, root ? root : item, "", alone);
	size_t shown = 1;
	sv_json_each(cause, causes)
		if (cause != root && (out->wide || shown++ < MAX_CAUSES))
			print_cause(out, cause, "also: ", alone);
	if (shown > MAX_CAUSES)
		cli_line(out, CLI_DIM, "and %zu more; see -o wide", shown - MAX_CAUSES);
}

static void print_advice(struct cli_out *out, const json_t *item, bool alone)
{
	sv_json_each(what, sv_at(item, "unchecked")) {
		sv_auto_free char *as_cause =
			sv_format("could not check %s", sv_json_text_peek(what));
		if (!sv_json_find_peek(sv_at(item, "causes"), "message", as_cause))
			cli_line(out, CLI_DIM, "unchecked: %s", sv_json_text_peek(what));
	}
	cli_print_item_notes(out, item);
	if (sv_at(item, "owner") && !is_karmada(item)) {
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
	if (!is_karmada(item))
		return;
	sv_auto_free char *healthy = healthy_targets(item);
	cli_line(out, CLI_DIM, "Scheduled %s, FullyApplied %s, healthy in %s targets",
		 fact(item, "scheduled"), fact(item, "fullyApplied"), healthy);
}

static void print_fold(struct cli_out *out, const json_t *members)
{
	const json_t *item = json_array_get(members, 0);
	bool alone = json_array_size(members) == 1;
	sv_auto_free char *subjects = subjects_text(out, members);
	sv_auto_free char *clusters = cli_clusters_text(out, members);
	cli_blank_line(out);
	cli_print(out, cli_verdict_style(cli_verdict_peek(item)), "%s", cli_verdict_peek(item));
	cli_print(out, CLI_BOLD, "  %s", subjects);
	cli_line(out, CLI_PLAIN, "%s%s", *clusters ? " in " : "", clusters);

	out->indent += DETAIL_INDENT;
	if (is_karmada(item))
		print_member_causes(out, item);
	else
		print_causes(out, item, alone);
	if (alone)
		print_facts(out, item);
	print_advice(out, item, alone);
	out->indent -= DETAIL_INDENT;
}

static void print_findings(struct cli_out *out, const json_t *items)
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

static void print_healthy(struct cli_out *out, const json_t *items)
{
	size_t count = json_array_size(items);
	if (!count)
		return;
	sv_auto_free char *subject = count == 1 ? subject_of(json_array_get(items, 0)) : NULL;
	sv_auto_free char *clusters =
		cli_clusters_text(&(struct cli_out){.homonyms = out->homonyms}, items);
	cli_blank_line(out);
	cli_print(out, CLI_GOOD, "Healthy");
	if (subject)
		cli_print(out, CLI_BOLD, "  %s", subject);
	else
		cli_print(out, CLI_BOLD, "  %zu bindings", count);
	cli_line(out, CLI_PLAIN, "%s%s", *clusters ? " in " : "", clusters);

	json_auto_t *unchecked = json_object();
	sv_json_each(item, items) {
		sv_json_each(what, sv_at(item, "unchecked")) {
			const char *text = sv_json_text_peek(what);
			json_object_set_new(unchecked, text,
					    json_integer(sv_integer_at(unchecked, text) + 1));
		}
	}
	out->indent += DETAIL_INDENT;
	sv_json_each_member(what, times, unchecked)
		cli_line(out, CLI_WARN, "unchecked for %lld of them: %s",
			 (long long)json_integer_value(times), what);
	if (count == 1) {
		print_facts(out, json_array_get(items, 0));
		cli_print_item_notes(out, json_array_get(items, 0));
	}
	out->indent -= DETAIL_INDENT;
}

static void add_row(const struct cli_out *out, struct cli_table *table, const json_t *item)
{
	bool karmada = is_karmada(item);
	sv_auto_free char *cluster = cli_cluster_name(out, item);
	sv_auto_free char *subject = subject_of(item);
	sv_auto_free char *healthy = karmada ? healthy_targets(item) : NULL;
	cli_cell(table, CLI_PLAIN, "%s", cluster);
	cli_cell(table, CLI_PLAIN, "%s", subject);
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "object", "name"));
	cli_cell(table, CLI_PLAIN, "%s", karmada ? fact(item, "scheduled") : "");
	cli_cell(table, CLI_PLAIN, "%s", karmada ? fact(item, "fullyApplied") : "");
	cli_cell(table, CLI_PLAIN, "%s", sv_or(healthy, ""));
	cli_cell(table, cli_verdict_style(cli_verdict_peek(item)), "%s", cli_verdict_peek(item));
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "reason"));
}

static void print_table(struct cli_out *out, const json_t *items)
{
	sv_auto_table *table = cli_table_new("?CLUSTER", "SUBJECT", "+BINDING", "?SCHEDULED",
					     "?FULLYAPPLIED", "?HEALTHY", "VERDICT", "?REASON");
	sv_json_each(item, items)
		add_row(out, table, item);
	cli_table_print(out, table);
}

void cli_print_health(struct cli_out *out, const json_t *report)
{
	const json_t *items = sv_at(report, "items");
	json_auto_t *by_verdict = cli_group_by(items, "verdict");
	if (out->wide || sv_true_at(out->flags, "all"))
		print_table(out, items);
	for (enum sv_verdict verdict = SV_FAILED; verdict > SV_HEALTHY; verdict--)
		print_findings(out, sv_at(by_verdict, sv_verdict_name_peek(verdict)));
	print_healthy(out, json_object_get(by_verdict, "Healthy"));
}

void cli_print_health_names(struct cli_out *out, const json_t *report)
{
	json_auto_t *chosen = json_pack("{s[]}", "items");
	sv_json_each(item, sv_at(report, "items"))
		if (!is_healthy(item) || sv_true_at(out->flags, "all"))
			json_array_append(sv_at(chosen, "items"), item);
	cli_print_names(out, chosen);
}
