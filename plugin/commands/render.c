#include "cli/command.h"
#include "commands/commands.h"

static int by_cluster_then_order(const json_t *left, const json_t *right)
{
	int order = strcmp(sv_text_at(left, "cluster"), sv_text_at(right, "cluster"));
	if (!order)
		order = strcmp(sv_text_at(left, "clusterType"), sv_text_at(right, "clusterType"));
	json_int_t a = sv_integer_at(left, "order"), b = sv_integer_at(right, "order");
	return order ? order : (a > b) - (a < b);
}

static void print_object(struct cli_out *out, const json_t *item)
{
	const json_t *source = sv_at(item, "source");
	const char *namespace = sv_text_at(source, "namespace");
	const char *key = sv_text_at(source, "key");
	sv_auto_free char *cluster = cli_cluster_name(out, item);
	cli_line(out, CLI_DIM, "---");
	if (!out->no_headers) {
		cli_line(out, CLI_DIM, "# %s for %s%s", sv_text_at(item, "profile"), cluster,
			 sv_at(item, "deploymentType") ? ", in the management cluster" : "");
		cli_line(out, CLI_DIM, "# Source: %s %s%s%s%s%s", sv_text_at(source, "kind"),
			 namespace, *namespace ? "/" : "", sv_text_at(source, "name"),
			 *key ? ", " : "", key);
	}
	cli_yaml(out, sv_at(item, "manifest"));
}

static void print_objects(struct cli_out *out, const json_t *report)
{
	json_auto_t *items = json_copy(sv_at(report, "items"));
	sv_json_sort(items, by_cluster_then_order);
	sv_json_each(item, items)
		print_object(out, item);
}

const struct cli_command cli_command_render = {
	.spec = &sv_command_render,
	.summary = "Print the objects that profiles give for clusters",
	.description =
		"Renders policyRefs, Helm charts and kustomizations as Sveltos does, with "
		"templates, patches and stamps, and prints the objects as YAML. Secret data is "
		"masked unless --show-secrets is given.\n\n"
		"With -f, files that hold a profile, its sources and a cluster object need no "
		"cluster at all. Otherwise they are laid over the management cluster, in memory. "
		"Mistakes that Sveltos would swallow, such as an unknown field, are reported on "
		"standard error.",
	.examples =
		(const struct cli_example[]){
			{"One profile on one cluster", "render -p web -c prod-eu"},
			{"Files alone, with no cluster",
			 "render -f profile.yaml -f cluster.yaml --offline"},
			{"One object, with a source that is not applied yet",
			 "render -f web-config.yaml -c prod-eu deployment/web"},
			{"A checkout in place of a Flux source",
			 "render -p apps --source GitRepository/flux-system/apps=."},
			{0},
		},
	.print = print_objects,
	.prints_data = true,
};
