#include "diff/stat.h"

#include "diff/hunks.h"
#include "print/report.h"
#include "print/table.h"

static const char *owner_heading_peek(const json_t *report)
{
	const json_t *items = sv_at(report, "items");
	sv_json_each(item, items)
		if (sv_at(item, "profile") && !sv_equal(sv_text_at(item, "clusterType"), "Karmada"))
			return "PROFILE";
	return sv_json_find_peek(items, "clusterType", "Karmada") ? "POLICY" : "PROFILE";
}

void diff_print_stat(struct cli_out *out, const json_t *report)
{
	sv_auto_folds folds = diff_fold_clusters(report);
	sv_auto_table *table =
		cli_table_new("ACTION", "OBJECT", "LINES", owner_heading_peek(report), "+FEATURE",
			      "+BASIS", "CLUSTERS");
	for (size_t i = 0; i < folds.count; i++) {
		const json_t *item = folds.all[i].item;
		const char *action = cli_verdict_peek(item);
		struct diff_stat stat = diff_stat_of(item);
		sv_auto_free char *name = cli_object_name(item);
		sv_auto_free char *lines = sv_format("+%zu -%zu", stat.added, stat.removed);
		sv_auto_free char *clusters = cli_clusters_text(out, folds.all[i].members);
		cli_cell(table, cli_verdict_style(action), "%s", action);
		cli_cell(table, CLI_PLAIN, "%s", name);
		cli_cell(table, CLI_PLAIN, "%s", sv_at(item, "diff") ? lines : "");
		cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "profile"));
		cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "feature"));
		cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "basis"));
		cli_cell(table, CLI_PLAIN, "%s", clusters);
	}
	cli_table_print(out, table);
}
