#include "print/fold.h"
#include "print/report.h"

/* Past this many causes of one reason, only -o wide lists the rest. */
#define SHOWN_CAUSES 10

/* Hints that name flags, to follow the library's message. */
static const struct way_out {
	const char *reason, *hint;
	/* A profile's own gap may come from a chart repository or any other address. */
	bool for_whole_cluster;
} ways_out[] = {
	{"Unreachable", "if you know another way in, give it with --cluster-context", true},
	{"NoAccess", "give a way in with --cluster-context or --cluster-kubeconfig", true},
	{"Unauthorized", "your own credentials can stand in, with --cluster-context", true},
	{"Forbidden", "-c, -p or -n narrow the question to what you may read"},
	{"ServerError", "-v 6 shows each request to a cluster"},
	{"SourceMissing", "for a Flux source, --source takes a local checkout"},
};

/* A message that already names a flag needs no hint, and ours are for managed clusters. */
static bool helps_any(const struct way_out *way_out, const json_t *gaps)
{
	sv_json_each(gap, gaps) {
		if (!sv_contains(sv_text_at(gap, "message"), " --") &&
		    !sv_equal(sv_text_at(gap, "cluster"), "management") &&
		    !(way_out->for_whole_cluster && sv_at(gap, "profile")))
			return true;
	}
	return false;
}

static void print_way_out(struct cli_out *out, const char *reason, const json_t *gaps)
{
	for (size_t i = 0; i < SV_COUNT(ways_out); i++)
		if (sv_equal(reason, ways_out[i].reason) && helps_any(&ways_out[i], gaps))
			cli_line(out, CLI_DIM, "hint: %s", ways_out[i].hint);
}

/* Messages that differ only in the cluster's name and address have one cause. */
static char *cause_of(const json_t *gap)
{
	json_auto_t *words = sv_json_split(sv_text_at(gap, "message"), ' ');
	const char *cluster = sv_text_at(gap, "cluster");
	struct sv_buffer cause = {0};
	sv_json_each(word, words) {
		const char *text = sv_json_text_peek(word);
		if (!sv_contains(text, "://") && !(*cluster && sv_contains(text, cluster)))
			sv_buffer_join(&cause, " ", text);
	}
	return sv_buffer_take(&cause);
}

static json_t *group_by_cause(const json_t *gaps)
{
	json_t *causes = json_object();
	sv_json_each(gap, gaps) {
		sv_auto_free char *cause = cause_of(gap);
		json_array_append(sv_json_ensure_array_peek(causes, cause), gap);
	}
	return causes;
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
		sv_json_each_member(profile, members, profiles)
			if (*profile)
				sv_buffer_format(&where, ", %s", profile);
	}
	if (json_object_size(features) == 1 && sv_at(first, "feature"))
		sv_buffer_format(&where, " (%s)", sv_text_at(first, "feature"));
	cli_line(out, CLI_ACCENT, "%s", where.data);
	out->indent += 2;
	json_auto_t *messages = cli_group_by(gaps, "message");
	if (json_object_size(messages) > 1)
		cli_print(out, CLI_DIM, "for example: ");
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
	json_auto_t *causes = out->wide ? cli_group_by(gaps, "message") : group_by_cause(gaps);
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
	print_way_out(out, reason, gaps);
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
