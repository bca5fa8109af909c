#include "print/report.h"

#include "base/clock.h"
#include "doc/json_text.h"
#include "doc/object.h"
#include "doc/prose/phrases.h"
#include "print/width.h"

#define VALUE_WIDTH 100

static void find_homonyms(json_t *homonyms, json_t *types, const json_t *entries)
{
	sv_json_each(entry, entries) {
		const char *cluster = sv_text_at(entry, "cluster");
		json_t *type = sv_at(entry, "clusterType");
		const json_t *earlier = json_object_get(types, cluster);
		if (type && !earlier)
			json_object_set(types, cluster, type);
		else if (type && !json_equal(type, earlier))
			json_object_set_new(homonyms, cluster, json_true());
	}
}

void cli_out_begin(struct cli_out *out, const json_t *report)
{
	json_auto_t *types = json_object();
	sv_time_parse(sv_text_at(report, "takenAt"), &out->taken_at);
	json_decref(out->homonyms);
	out->homonyms = json_object();
	find_homonyms(out->homonyms, types, sv_at(report, "items"));
	find_homonyms(out->homonyms, types, sv_at(report, "gaps"));
}

static bool in_management(const json_t *item)
{
	return sv_true_at(item, "inManagement") ||
	       sv_equal(sv_text_at(item, "deploymentType"), "Local");
}

const char *cli_object_suffix_peek(const json_t *item)
{
	bool local = in_management(item) && !sv_equal(sv_text_at(item, "clusterType"), "Karmada");
	return local ? " (in the management cluster)" : "";
}

char *cli_object_name(const json_t *item)
{
	sv_auto_free char *name = sv_ref_describe(sv_ref_from_json(sv_at(item, "object")));
	return sv_format("%s%s", name, cli_object_suffix_peek(item));
}

const char *cli_verdict_peek(const json_t *item)
{
	return sv_or(sv_text_at(item, "action"), sv_text_at(item, "verdict"));
}

enum cli_style cli_verdict_style(const char *verdict)
{
	if (sv_one_of(verdict, "Healthy", "InSync", "Reachable", "Create", "Repaired", "Deleted"))
		return CLI_GOOD;
	if (sv_one_of(verdict, "NoAction", "Excluded", "LeftBehind", "Skipped"))
		return CLI_DIM;
	if (sv_one_of(verdict, "Failed", "Unhealthy", "Missing", "Delete", "Conflict", "Error",
		      "Unreachable", "Unauthorized", "Forbidden", "ServerError"))
		return CLI_BAD;
	return CLI_WARN;
}

char *cli_value_text(const struct cli_out *out, const json_t *value)
{
	if (!value)
		return sv_copy("(none)");
	sv_auto_free char *text = sv_json_dump(value, SV_JSON_PLAIN | SV_JSON_INERT);
	size_t length = cli_fitting_length(text, out->wide ? SIZE_MAX : VALUE_WIDTH);
	return sv_format("%.*s%s", (int)length, text, text[length] ? "..." : "");
}

char *cli_age(const struct cli_out *out, const char *time)
{
	int64_t instant;
	int64_t now = out->taken_at ? out->taken_at : sv_now();
	return sv_time_parse(time, &instant) ? sv_age_format(now - instant) : sv_copy("");
}

void cli_print_item_notes(struct cli_out *out, const json_t *item)
{
	const json_t *accepted = sv_at(item, "accepted");
	if (accepted)
		cli_line(out, CLI_GOOD, "accepted until %s: %s", sv_text_at(accepted, "expires"),
			 sv_text_at(accepted, "reason"));
	sv_json_each(note, sv_at(item, "notes"))
		cli_line(out, CLI_DIM, "note: %s", sv_json_text_peek(note));
}

static char *summary_details(const json_t *summary)
{
	struct sv_buffer details = {0};
	sv_json_each_member(verdict, count, sv_at(summary, "counts")) {
		if (sv_json_integer(count))
			sv_buffer_format(&details, "%s%zu %s", details.length ? ", " : "",
					 (size_t)sv_json_integer(count), verdict);
	}
	size_t accepted = (size_t)sv_integer_at(summary, "accepted");
	if (accepted)
		sv_buffer_format(&details, "%s%zu accepted", details.length ? "; " : "", accepted);
	size_t clusters = (size_t)sv_integer_at(summary, "clusters");
	if (sv_at(summary, "clusters"))
		sv_buffer_format(&details, "%s%zu cluster%s examined", details.length ? "; " : "",
				 clusters, sv_plural_peek(clusters));
	return sv_buffer_take(&details);
}

char *cli_summary_text(const json_t *report, const char *all_clear)
{
	const json_t *summary = sv_at(report, "summary");
	size_t findings = (size_t)sv_integer_at(summary, "findings");
	size_t gaps = json_array_size(sv_at(report, "gaps"));
	struct sv_buffer text = {0};
	if (gaps)
		sv_buffer_format(&text, "Incomplete: %zu gap%s, and %zu finding%s in the rest",
				 gaps, sv_plural_peek(gaps), findings, sv_plural_peek(findings));
	else if (findings)
		sv_buffer_format(&text, "%zu finding%s", findings, sv_plural_peek(findings));
	else if (sv_integer_at(summary, "accepted"))
		sv_buffer_add(&text, "Only accepted findings");
	else
		sv_buffer_add(&text, all_clear);
	sv_auto_free char *details = summary_details(summary);
	if (*details)
		sv_buffer_format(&text, " (%s)", details);
	sv_buffer_add_char(&text, '.');
	return sv_buffer_take(&text);
}

void cli_print_summary(struct cli_out *out, const json_t *report, const char *all_clear)
{
	sv_auto_free char *text = cli_summary_text(report, all_clear);
	cli_blank_line(out);
	cli_line(out, json_array_size(sv_at(report, "gaps")) ? CLI_WARN : CLI_BOLD, "%s", text);
}

void cli_print_names(struct cli_out *out, const json_t *report)
{
	json_auto_t *seen = json_object();
	sv_json_each(item, sv_at(report, "items")) {
		struct sv_ref ref = sv_ref_from_json(sv_at(item, "object"));
		sv_auto_free char *cluster = cli_cluster_name(out, item);
		sv_auto_free char *kind = sv_lower(ref.kind);
		sv_auto_free char *group = sv_group_of(ref.api_version);
		/* A Local object is not in its managed cluster: a script must not look there. */
		bool local = in_management(item);
		sv_auto_buffer line = {0};
		sv_buffer_add(&line, local ? "-" : sv_or(cluster, "-"));
		if (*kind)
			sv_buffer_format(&line, " %s %s%s%s/%s", sv_or(ref.namespace, "-"), kind,
					 *group ? "." : "", group, ref.name);
		if (!json_object_get(seen, line.data))
			cli_line(out, CLI_PLAIN, "%s", line.data);
		json_object_set_new(seen, line.data, json_true());
	}
}
