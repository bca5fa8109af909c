#include "cli/command.h"
#include "commands/commands.h"
#include "doc/object.h"
#include "print/fold.h"
#include "print/report.h"
#include "print/table.h"

static void add_object_cells(struct cli_table *table, const json_t *item)
{
	struct sv_ref ref = sv_ref_from_json(sv_at(item, "object"));
	cli_cell(table, CLI_PLAIN, "%s", ref.kind);
	cli_cell(table, CLI_PLAIN, "%s", ref.namespace);
	cli_cell(table, CLI_PLAIN, "%s", ref.name);
}

static void add_row(struct cli_out *out, struct cli_table *table, const struct cli_fold *fold)
{
	const json_t *item = fold->item;
	const json_t *chart = sv_at(item, "chart");
	sv_auto_free char *clusters = cli_clusters_text(out, fold->members);
	sv_auto_free char *notes = sv_json_join(sv_at(item, "notes"), "; ");
	const char *latest = "";
	sv_json_each(member, fold->members)
		if (strcmp(sv_text_at(member, "time"), latest) > 0)
			latest = sv_text_at(member, "time");
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "profile"));
	add_object_cells(table, item);
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(chart, "name"));
	cli_cell(table, fold->outlier ? CLI_WARN : CLI_PLAIN, "%s", sv_text_at(chart, "version"));
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "deploymentType"));
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "feature"));
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(chart, "appVersion"));
	cli_cell(table, CLI_PLAIN, "%s", latest);
	cli_cell(table, CLI_PLAIN, "%s", clusters);
	cli_cell(table, CLI_DIM, "%s", notes);
}

static void print_deployed(struct cli_out *out, const struct cli_folds *folds)
{
	sv_auto_table *table =
		cli_table_new("PROFILE", "KIND", "NAMESPACE", "NAME", "?CHART", "?VERSION",
			      "?TARGET", "+FEATURE", "+APP", "+APPLIED", "CLUSTERS", "?NOTE");
	for (size_t i = 0; i < folds->count; i++)
		add_row(out, table, &folds->all[i]);
	cli_table_print(out, table);
}

static void print_usage(struct cli_out *out, const struct cli_folds *folds)
{
	sv_auto_table *table = cli_table_new("KIND", "NAMESPACE", "NAME", "PROFILE", "FEATURE",
					     "CLUSTERS", "?NOTE");
	for (size_t i = 0; i < folds->count; i++) {
		const json_t *item = folds->all[i].item;
		sv_auto_free char *clusters = cli_clusters_text(out, folds->all[i].members);
		sv_auto_free char *notes = sv_json_join(sv_at(item, "notes"), "; ");
		add_object_cells(table, item);
		cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "profile"));
		cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "feature"));
		cli_cell(table, CLI_PLAIN, "%s", clusters);
		cli_cell(table, CLI_DIM, "%s", notes);
	}
	cli_table_print(out, table);
}

static void print_link(struct cli_out *out, const char *relation, const json_t *reference)
{
	if (!reference)
		return;
	sv_auto_free char *name = sv_ref_describe(sv_ref_from_json(reference));
	const char *key = sv_text_at(reference, "key");
	cli_line(out, CLI_PLAIN, "%-12s%s%s%s", relation, name, *key ? ", " : "", key);
}

static void print_chain(struct cli_out *out, const struct cli_fold *fold)
{
	const json_t *item = fold->item;
	const json_t *chart = sv_at(item, "chart");
	sv_auto_free char *name = cli_object_name(item);
	sv_auto_free char *clusters = cli_clusters_text(out, fold->members);
	cli_blank_line(out);
	cli_print(out, CLI_BOLD, "%s", name);
	cli_line(out, CLI_PLAIN, " in %s", clusters);
	out->indent += 2;
	sv_json_each(parent, sv_at(item, "parents"))
		print_link(out, "owned by", parent);
	print_link(out, "from", sv_at(item, "source"));
	if (chart)
		cli_line(out, CLI_PLAIN, "%-12s%s %s (%s)", "chart", sv_text_at(chart, "name"),
			 sv_text_at(chart, "version"), sv_text_at(chart, "repository"));
	if (sv_at(item, "profile"))
		cli_line(out, CLI_ACCENT, "%-12s%s", "profile", sv_text_at(item, "profile"));
	print_link(out, "managed by", sv_at(item, "owner"));
	if (sv_at(item, "message"))
		cli_line(out, CLI_WARN, "%s", sv_text_at(item, "message"));
	cli_print_item_notes(out, item);
	out->indent -= 2;
}

static void print_inventory(struct cli_out *out, const json_t *report)
{
	const char *view = sv_text_at(report, "view");
	sv_auto_folds folds = cli_fold(sv_at(report, "items"), SV_WORDS("time"));
	if (sv_equal(view, "usage"))
		print_usage(out, &folds);
	else if (sv_equal(view, "deployed"))
		print_deployed(out, &folds);
	else
		for (size_t i = 0; i < folds.count; i++)
			print_chain(out, &folds.all[i]);
	if (!folds.count && !out->no_headers && !json_array_size(sv_at(report, "gaps")))
		cli_line(out, CLI_PLAIN, "Nothing found.");
}

const struct cli_command cli_command_inventory = {
	.spec = &sv_command_inventory,
	.summary = "List what is deployed where, what uses a source, or where an object came from",
	.description =
		"Lists the objects and Helm releases that Sveltos records as deployed, from the "
		"management cluster alone. A record that may be partial, as after a failed deploy, "
		"is a gap.\n\n"
		"With KIND/NAME it finds that object in the managed clusters, a Pod too, and "
		"follows its owners to the source key or Helm release, the profile, and whatever "
		"manages the profile.\n\n"
		"With --usage it lists the ConfigMaps, Secrets and Flux sources that profiles "
		"read; KIND/NAME and -n then name those.",
	.examples =
		(const struct cli_example[]){
			{"Every chart and its versions across the fleet",
			 "inventory --kind helmrelease"},
			{"All that one cluster has", "inventory -c prod-eu"},
			{"Where a Pod came from",
			 "inventory -c prod-eu -n shop pod/web-5d9c7-x2x4q"},
			{"Who would notice an edit of this ConfigMap",
			 "inventory --usage -n addons configmap/storefront"},
			{0},
		},
	.print = print_inventory,
};
