#include "commands/health_text.h"

#include "commands/health_fold.h"
#include "options/verdicts.h"
#include "print/fold.h"
#include "print/report.h"
#include "print/table.h"

static void add_row(const struct cli_out *out, struct cli_table *table, const json_t *item)
{
	bool karmada = cli_binding_is_karmada(item);
	sv_auto_free char *cluster = cli_cluster_name(out, item);
	sv_auto_free char *subject = cli_binding_subject(item);
	sv_auto_free char *healthy = karmada ? cli_binding_healthy_targets(item) : NULL;
	cli_cell(table, CLI_PLAIN, "%s", cluster);
	cli_cell(table, CLI_PLAIN, "%s", subject);
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "object", "name"));
	cli_cell(table, CLI_PLAIN, "%s", karmada ? cli_binding_fact_peek(item, "scheduled") : "");
	cli_cell(table, CLI_PLAIN, "%s",
		 karmada ? cli_binding_fact_peek(item, "fullyApplied") : "");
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

static bool is_healthy(const json_t *item)
{
	return sv_equal(cli_verdict_peek(item), "Healthy");
}

static void print_worst_first(struct cli_out *out, const json_t *items)
{
	json_auto_t *by_verdict = cli_group_by(items, "verdict");
	for (enum sv_verdict verdict = SV_FAILED; verdict > SV_HEALTHY; verdict--)
		cli_print_binding_folds(out, sv_at(by_verdict, sv_verdict_name_peek(verdict)));
}

static const char *section_of(const json_t *item)
{
	if (is_healthy(item))
		return "healthy";
	if (sv_true_at(item, "skipped"))
		return "skipped";
	return sv_at(item, "accepted") ? "accepted" : "findings";
}

static void print_outcome(struct cli_out *out, const json_t *report)
{
	const json_t *progress = sv_at(report, "progress");
	long long failing = sv_integer_at(progress, "failing");
	long long tolerated = sv_integer_at(report, "tolerated");
	sv_auto_buffer line = {0};
	if (progress)
		sv_buffer_format(&line, "%lld of %lld updated",
				 (long long)sv_integer_at(progress, "updated"),
				 (long long)sv_integer_at(progress, "total"));
	if (failing)
		sv_buffer_format(&line, ", %lld failing", failing);
	if (tolerated)
		sv_buffer_format(&line, "%s--min-healthy lets %lld pass that %s not healthy",
				 line.length ? "; " : "", tolerated, tolerated == 1 ? "is" : "are");
	if (sv_true_at(report, "endedEarly"))
		sv_buffer_join(&line, "; ",
			       "the wait ended early, on a failure that will not heal");
	else if (progress && sv_true_at(report, "timedOut"))
		sv_buffer_join(&line, "; ", "the wait ran out");
	if (!line.length)
		return;
	cli_blank_line(out);
	cli_line(out, CLI_BOLD, "%s", line.data);
}

void cli_print_health(struct cli_out *out, const json_t *report)
{
	const json_t *items = sv_at(report, "items");
	json_auto_t *sections = json_object();
	sv_json_each(item, items)
		json_array_append(sv_json_ensure_array_peek(sections, section_of(item)), item);
	if (out->wide || sv_true_at(out->flags, "all"))
		print_table(out, items);
	print_worst_first(out, sv_at(sections, "findings"));
	print_worst_first(out, sv_at(sections, "accepted"));
	print_worst_first(out, sv_at(sections, "skipped"));
	cli_print_healthy_bindings(out, sv_at(sections, "healthy"));
	print_outcome(out, report);
}

void cli_print_health_names(struct cli_out *out, const json_t *report)
{
	json_auto_t *chosen = json_pack("{s[]}", "items");
	sv_json_each(item, sv_at(report, "items"))
		if (!is_healthy(item) || sv_true_at(out->flags, "all"))
			json_array_append(sv_at(chosen, "items"), item);
	cli_print_names(out, chosen);
}
