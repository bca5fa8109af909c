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

static const char *latest_time_peek(const struct cli_fold *fold)
{
	const char *latest = "";
	sv_json_each(member, fold->members)
		if (strcmp(sv_text_at(member, "time"), latest) > 0)
			latest = sv_text_at(member, "time");
	return latest;
}

static void add_row(struct cli_out *out, struct cli_table *table, const struct cli_fold *fold)
{
	const json_t *item = fold->item;
	const json_t *chart = sv_at(item, "chart");
	sv_auto_free char *clusters = cli_clusters_text(out, fold->members);
	sv_auto_free char *notes = sv_json_join(sv_at(item, "notes"), "; ");
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "profile"));
	add_object_cells(table, item);
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(chart, "name"));
	cli_cell(table, fold->outlier ? CLI_WARN : CLI_PLAIN, "%s", sv_text_at(chart, "version"));
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "deploymentType"));
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "feature"));
	cli_cell(table, CLI_PLAIN, "%s", sv_text_at(chart, "appVersion"));
	cli_cell(table, CLI_PLAIN, "%s", latest_time_peek(fold));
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

/* As in "pp/web,cop/eu". The short names of Karmada's policies and bindings are their initials. */
static char *short_names(const json_t *references)
{
	struct sv_buffer text = {0};
	sv_json_each(reference, references) {
		sv_auto_buffer initials = {0};
		for (const char *letter = sv_object_kind(reference); *letter; letter++)
			if (strchr(SV_UPPERCASE, *letter))
				sv_buffer_add_char(&initials, *letter);
		sv_auto_free char *kind = sv_lower(sv_buffer_peek(&initials));
		sv_auto_free char *word = sv_format("%s/%s", kind, sv_text_at(reference, "name"));
		sv_buffer_join(&text, ",", word);
	}
	return sv_buffer_take(&text);
}

static void print_placed(struct cli_out *out, const struct cli_folds *folds)
{
	sv_auto_table *table =
		cli_table_new("?POLICY", "KIND", "NAMESPACE", "NAME", "?REPLICAS", "?OVERRIDES",
			      "?REQUIRED-BY", "+BINDING", "+WRITTEN", "CLUSTERS", "?NOTE");
	for (size_t i = 0; i < folds->count; i++) {
		const struct cli_fold *fold = &folds->all[i];
		const json_t *item = fold->item;
		json_auto_t *owner = json_pack("[O*]", sv_at(item, "owner"));
		sv_auto_free char *policy = short_names(owner);
		sv_auto_free char *overrides = short_names(sv_at(item, "overrides"));
		sv_auto_free char *dependents = short_names(sv_at(item, "requiredBy"));
		sv_auto_free char *clusters = cli_clusters_text(out, fold->members);
		sv_auto_free char *notes = sv_json_join(sv_at(item, "notes"), "; ");
		cli_cell(table, CLI_PLAIN, "%s", policy);
		add_object_cells(table, item);
		if (sv_at(item, "replicas"))
			cli_cell(table, CLI_PLAIN, "%lld",
				 (long long)sv_integer_at(item, "replicas"));
		else
			cli_cell(table, CLI_PLAIN, "%s", "");
		cli_cell(table, CLI_PLAIN, "%s", overrides);
		cli_cell(table, CLI_PLAIN, "%s", dependents);
		cli_cell(table, CLI_PLAIN, "%s", sv_text_at(item, "binding", "name"));
		cli_cell(table, CLI_PLAIN, "%s", latest_time_peek(fold));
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

static void print_placement(struct cli_out *out, const json_t *item)
{
	print_link(out, "binding", sv_at(item, "binding"));
	print_link(out, "policy", sv_at(item, "owner"));
	sv_json_each(dependent, sv_at(item, "requiredBy"))
		print_link(out, "required by", dependent);
	sv_json_each(override, sv_at(item, "overrides"))
		print_link(out, "override", override);
	if (sv_at(item, "replicas"))
		cli_line(out, CLI_PLAIN, "%-12s%lld", "replicas",
			 (long long)sv_integer_at(item, "replicas"));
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
	print_link(out, sv_at(item, "binding") ? "template" : "from", sv_at(item, "source"));
	if (chart)
		cli_line(out, CLI_PLAIN, "%-12s%s %s (%s)", "chart", sv_text_at(chart, "name"),
			 sv_text_at(chart, "version"), sv_text_at(chart, "repository"));
	if (sv_at(item, "profile"))
		cli_line(out, CLI_ACCENT, "%-12s%s", "profile", sv_text_at(item, "profile"));
	if (sv_at(item, "binding"))
		print_placement(out, item);
	else
		print_link(out, "managed by", sv_at(item, "owner"));
	if (sv_at(item, "message"))
		cli_line(out, CLI_WARN, "%s", sv_text_at(item, "message"));
	cli_print_item_notes(out, item);
	out->indent -= 2;
}

static void print_view(struct cli_out *out, const char *view, const json_t *items, bool karmada)
{
	sv_auto_folds folds = cli_fold(items, SV_WORDS("time"));
	if (sv_equal(view, "origin"))
		for (size_t i = 0; i < folds.count; i++)
			print_chain(out, &folds.all[i]);
	else if (karmada)
		print_placed(out, &folds);
	else if (sv_equal(view, "usage"))
		print_usage(out, &folds);
	else
		print_deployed(out, &folds);
}

static void print_inventory(struct cli_out *out, const json_t *report)
{
	const char *view = sv_text_at(report, "view");
	json_auto_t *of_sveltos = json_array();
	json_auto_t *of_karmada = json_array();
	sv_json_each(item, sv_at(report, "items"))
		json_array_append(sv_equal(sv_text_at(item, "clusterType"), "Karmada") ? of_karmada
										       : of_sveltos,
				  item);
	print_view(out, view, of_sveltos, false);
	if (json_array_size(of_sveltos) && json_array_size(of_karmada))
		cli_blank_line(out);
	print_view(out, view, of_karmada, true);
	if (!json_array_size(sv_at(report, "items")) && !out->no_headers &&
	    !json_array_size(sv_at(report, "gaps")))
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
		"read; KIND/NAME and -n then name those.\n\n"
		"On Karmada it lists which policy put how many replicas in which member, with "
		"which overrides; KIND/NAME may name a policy. A member's object is traced to its "
		"template, and --usage lists what is propagated as a dependency.",
	.examples =
		(const struct cli_example[]){
			{"Every chart and its versions across the fleet",
			 "inventory --kind helmrelease"},
			{"All that one cluster has", "inventory -c prod-eu"},
			{"Where a Pod came from",
			 "inventory -c prod-eu -n shop pod/web-5d9c7-x2x4q"},
			{"Who would notice an edit of this ConfigMap",
			 "inventory --usage -n addons configmap/storefront"},
			{"What a Karmada policy has placed",
			 "inventory -n shop propagationpolicy/web"},
			{0},
		},
	.print = print_inventory,
};
