#include "commands/stale_text.h"

#include "print/fold.h"
#include "print/report.h"

void cli_print_leftover_heading(struct cli_out *out, const json_t *item)
{
	const char *verdict = sv_text_at(item, "verdict");
	sv_auto_free char *age = cli_age(out, sv_text_at(item, "created"));
	cli_print(out, CLI_BOLD, "%s %s  ", sv_text_at(item, "object", "kind"),
		  sv_text_at(item, "object", "name"));
	cli_print(out, cli_verdict_style(verdict), "%s", verdict);
	if (*age)
		cli_print(out, CLI_PLAIN, ", %s old", age);
	if (sv_at(item, "profile"))
		cli_print(out, CLI_PLAIN, ", from %s", sv_text_at(item, "profile"));
	if (sv_at(item, "owner"))
		cli_print(out, CLI_PLAIN, ", from %s/%s", sv_text_at(item, "owner", "kind"),
			  sv_text_at(item, "owner", "name"));
	if (sv_at(item, "source"))
		cli_print(out, CLI_DIM, " (%s)", sv_text_at(item, "source"));
	cli_newline(out);
}

static char *location_of(const json_t *item)
{
	const char *namespace = sv_text_at(item, "object", "namespace");
	bool elsewhere = sv_true_at(item, "inManagement") && sv_at(item, "clusterType") &&
			 !sv_equal(sv_text_at(item, "clusterType"), "Karmada");
	return sv_format("%s%s%s", *namespace ? "namespace " : "cluster-scoped", namespace,
			 elsewhere ? ", in the management cluster" : "");
}

static void print_locations(struct cli_out *out, const json_t *by_location,
			    void (*print)(struct cli_out *out, const json_t *item))
{
	json_auto_t *locations = sv_json_sorted_keys(by_location);
	out->indent += 2;
	sv_json_each(location, locations) {
		cli_line(out, CLI_ACCENT, "%s", sv_json_text_peek(location));
		out->indent += 2;
		sv_json_each(item, sv_at(by_location, sv_json_text_peek(location)))
			print(out, item);
		out->indent -= 2;
	}
	out->indent -= 2;
}

void cli_print_leftovers(struct cli_out *out, const json_t *items,
			 void (*print)(struct cli_out *out, const json_t *item))
{
	sv_auto_folds folds =
		cli_fold(items, SV_WORDS("uid", "revision", "created", "evidence", "savedIn"));
	json_auto_t *sections = json_object();
	json_auto_t *headings = json_object();
	for (size_t i = 0; i < folds.count; i++) {
		const struct cli_fold *fold = &folds.all[i];
		sv_auto_buffer clusters = {0};
		sv_json_each(member, fold->members)
			sv_buffer_format(&clusters, "%s %s,", sv_text_at(member, "cluster"),
					 sv_text_at(member, "clusterType"));
		sv_auto_free char *heading = cli_clusters_text(out, fold->members);
		sv_json_set_text(headings, clusters.data, heading);
		sv_auto_free char *location = location_of(fold->item);
		json_t *section = sv_json_ensure_object_peek(sections, clusters.data);
		json_array_append(sv_json_ensure_array_peek(section, location),
				  (json_t *)fold->item);
	}
	json_auto_t *order = sv_json_sorted_keys(sections);
	sv_json_each(key, order) {
		cli_blank_line(out);
		cli_line(out, CLI_BOLD, "%s", sv_text_at(headings, sv_json_text_peek(key)));
		print_locations(out, sv_at(sections, sv_json_text_peek(key)), print);
	}
}
