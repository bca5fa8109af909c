#include "print/fold.h"
#include "print/report.h"

/* Past this many causes of one reason, only -o wide lists the rest. */
#define SHOWN_CAUSES 10

static const struct {
	const char *reason, *way_out;
} ways_out[] = {
	{"Unreachable", "check the network, or give another way in with --cluster-context or "
			"--cluster-kubeconfig"},
	{"NoAccess", "give a way in with --cluster-context or --cluster-kubeconfig"},
	{"Unauthorized", "renew the credentials, or give your own with --cluster-context"},
	{"Forbidden", "ask for the missing right, or narrow the question with -c, -p or -n"},
	{"ServerError", "try again; -v 6 shows each request"},
	{"SourceMissing", "restore the source, or give a local checkout with --source"},
	{"RenderFailed", "mend the source; `kubectl sveltos render` shows the result"},
	{"ToolMissing", "install the program and put it on PATH"},
	{"NotInSnapshot", "ask the live fleet, or take a wider snapshot"},
};

/* A message that has its own way out needs no general one. */
static bool names_a_flag(const json_t *gaps)
{
	sv_json_each(gap, gaps) {
		if (!sv_contains(sv_text_at(gap, "message"), " --"))
			return false;
	}
	return true;
}

static void print_way_out(struct cli_out *out, const char *reason)
{
	for (size_t i = 0; i < SV_COUNT(ways_out); i++)
		if (sv_equal(reason, ways_out[i].reason))
			cli_line(out, CLI_DIM, "way out: %s", ways_out[i].way_out);
}

static void print_cause(struct cli_out *out, const json_t *gaps)
{
	sv_auto_free char *clusters = cli_clusters_text(out, gaps);
	sv_auto_buffer where = {0};
	sv_buffer_add(&where, sv_or(clusters, "management cluster"));
	json_auto_t *profiles = cli_group_by(gaps, "profile");
	json_auto_t *features = cli_group_by(gaps, "feature");
	const json_t *first = json_array_get(gaps, 0);
	if (json_object_size(profiles) > 1 && !out->wide) {
		sv_buffer_format(&where, ", %zu profiles", json_object_size(profiles));
	} else {
		sv_json_each_member(profile, members, profiles) {
			if (*profile)
				sv_buffer_format(&where, ", %s", profile);
		}
	}
	if (json_object_size(features) == 1 && sv_at(first, "feature"))
		sv_buffer_format(&where, " (%s)", sv_text_at(first, "feature"));
	cli_line(out, CLI_ACCENT, "%s", where.data);
	out->indent += 2;
	cli_block(out, CLI_PLAIN, sv_text_at(first, "message"));
	out->indent -= 2;
}

static void print_reason(struct cli_out *out, const char *reason, const json_t *gaps)
{
	cli_print(out, CLI_WARN, "Gap: %s", reason);
	if (json_array_size(gaps) > 1)
		cli_print(out, CLI_WARN, " (%zu)", json_array_size(gaps));
	cli_newline(out);
	out->indent += 2;
	json_auto_t *causes = cli_group_by(gaps, "message");
	json_auto_t *rest = json_array();
	size_t shown = 0;
	sv_json_each_member(message, alike, causes) {
		if (out->wide || shown++ < SHOWN_CAUSES)
			print_cause(out, alike);
		else
			json_array_extend(rest, alike);
	}
	if (json_array_size(rest)) {
		sv_auto_free char *clusters = cli_clusters_text(out, rest);
		cli_line(out, CLI_PLAIN, "and %zu more in %s; -o wide lists them",
			 json_array_size(rest), sv_or(clusters, "the management cluster"));
	}
	if (!names_a_flag(gaps))
		print_way_out(out, reason);
	out->indent -= 2;
}

void cli_print_gaps(struct cli_out *out, const json_t *report)
{
	json_auto_t *by_reason = cli_group_by(sv_at(report, "gaps"), "reason");
	sv_json_each_member(reason, gaps, by_reason) {
		cli_blank_line(out);
		print_reason(out, reason, gaps);
	}
}
