#include "cli/command.h"
#include "commands/commands.h"
#include "print/fold.h"
#include "print/report.h"
#include "print/unified.h"

#define INDENT 2
#define LINES_SHOWN 12

/* How many of a list to show; print_rest() counts the others. */
static size_t shown_of(const struct cli_out *out, const json_t *list, bool full)
{
	size_t count = json_array_size(list);
	return out->wide || full || count <= LINES_SHOWN ? count : LINES_SHOWN;
}

static void print_rest(struct cli_out *out, const json_t *list, size_t shown)
{
	if (shown < json_array_size(list))
		cli_line(out, CLI_DIM, "and %zu more; -o wide shows all",
			 json_array_size(list) - shown);
}

static void print_fields(struct cli_out *out, const json_t *finding, bool full)
{
	const json_t *fields = sv_at(finding, "fields");
	size_t shown = shown_of(out, fields, full);
	for (size_t i = 0; i < shown; i++) {
		const json_t *field = json_array_get(fields, i);
		sv_auto_free char *live = cli_value_text(out, sv_at(field, "live"));
		sv_auto_free char *wanted = cli_value_text(out, sv_at(field, "wanted"));
		cli_print(out, CLI_PLAIN, "%s: ", sv_text_at(field, "label"));
		cli_print(out, CLI_BAD, "%s", live);
		cli_print(out, CLI_PLAIN, ", wanted ");
		cli_line(out, CLI_GOOD, "%s", wanted);
	}
	print_rest(out, fields, shown);
}

static void print_finding(struct cli_out *out, const char *lead, const json_t *finding, bool full)
{
	const char *verdict = sv_text_at(finding, "verdict");
	sv_auto_free char *name = cli_object_name(finding);
	cli_print(out, CLI_PLAIN, "%s", lead);
	cli_print(out, cli_verdict_style(verdict), "%s", verdict);
	if (sv_equal(verdict, "Reported"))
		cli_line(out, CLI_PLAIN, ": %s", sv_text_at(finding, "message"));
	else
		cli_line(out, CLI_PLAIN, " %s", name);
	out->indent += INDENT;
	print_fields(out, finding, full);
	out->indent -= INDENT;
}

static void print_findings(struct cli_out *out, const char *lead, const json_t *findings, bool full)
{
	size_t shown = shown_of(out, findings, full);
	for (size_t i = 0; i < shown; i++)
		print_finding(out, lead, json_array_get(findings, i), full);
	print_rest(out, findings, shown);
}

/* Overwrites and pending changes are never cut short, since the user did not ask for them. */
static void print_overwrites(struct cli_out *out, const json_t *item)
{
	sv_json_each(edit, sv_at(item, "overwrites")) {
		sv_auto_free char *name = cli_object_name(edit);
		sv_auto_free char *why = sv_lower(sv_text_at(edit, "why"));
		cli_line(out, CLI_WARN, "overwrites an %s edit: %s", why, name);
		out->indent += INDENT;
		if (sv_at(edit, "message"))
			cli_line(out, CLI_PLAIN, "%s", sv_text_at(edit, "message"));
		print_fields(out, edit, true);
		out->indent -= INDENT;
	}
}

static void print_pending_changes(struct cli_out *out, const json_t *item, bool with_diffs)
{
	sv_json_each(change, sv_at(item, "ships")) {
		const char *action = sv_text_at(change, "action");
		bool repairs = sv_true_at(change, "repairs");
		if (repairs && !with_diffs)
			continue;
		sv_auto_free char *name = cli_object_name(change);
		cli_print(out, repairs ? CLI_PLAIN : CLI_WARN,
			  "%s: ", repairs ? "ships" : "also ships");
		cli_print(out, cli_verdict_style(action), "%s", action);
		cli_line(out, CLI_PLAIN, " %s", name);
		out->indent += INDENT;
		if (with_diffs && sv_at(change, "diff"))
			cli_print_unified(out, sv_text_at(change, "diff"));
		else if (with_diffs && sv_at(change, "message"))
			cli_line(out, CLI_PLAIN, "%s", sv_text_at(change, "message"));
		out->indent -= INDENT;
	}
	if (sv_at(item, "unpredicted"))
		cli_line(out, CLI_WARN, "what else ships is not known: %s",
			 sv_text_at(item, "unpredicted"));
}

static void print_releases(struct cli_out *out, enum cli_style style, const char *lead,
			   const json_t *releases)
{
	sv_auto_free char *names = sv_json_join(releases, ", ");
	if (*names)
		cli_line(out, style, "%s: %s", lead, names);
}

static void print_request(struct cli_out *out, const json_t *item)
{
	const char *trigger = sv_text_at(item, "trigger");
	if (sv_at(item, "failure") || sv_equal(trigger, "Failure"))
		cli_line(out, CLI_PLAIN, "had failed: %s",
			 sv_or(sv_text_at(item, "failure"), "Sveltos recorded no message"));
	if (sv_equal(trigger, "Unanswered"))
		cli_line(out, CLI_PLAIN, "an earlier request was not taken up");
	if (sv_equal(sv_text_at(item, "action"), "Refused"))
		return;
	print_releases(out, CLI_PLAIN, "upgrades, with their hooks", sv_at(item, "releases"));
	out->indent += INDENT;
	sv_json_each(also, sv_at(item, "alsoUpgrades"))
		cli_line(out, CLI_WARN, "%s goes along: %s", sv_text_at(also, "release"),
			 sv_text_at(also, "why"));
	out->indent -= INDENT;
	print_releases(out, CLI_BAD, "this Sveltos may first UNINSTALL, as it retries",
		       sv_at(item, "mayUninstall"));
	print_releases(out, CLI_BAD,
		       "the deploy then fails, and upgrades again without end, until chartVersion "
		       "is pinned",
		       sv_at(item, "loops"));
	print_releases(
		out, CLI_BAD,
		"for the extras, Sveltos applies these to the MANAGEMENT cluster too, or fails",
		sv_at(item, "appliedToManagement"));
	if (sv_at(item, "report"))
		cli_line(out, CLI_PLAIN, "clears its ignored drift report");
}

static bool is_direct(const json_t *item)
{
	return sv_equal(sv_text_at(item, "method"), "Direct");
}

static void print_heading(struct cli_out *out, const struct cli_fold *fold)
{
	const json_t *item = fold->item;
	const char *action = sv_text_at(item, "action");
	bool direct = is_direct(item);
	sv_auto_free char *name = direct ? cli_object_name(item) : NULL;
	sv_auto_free char *clusters = cli_clusters_text(out, fold->members);
	cli_print(out, cli_verdict_style(action), "%-11s ",
		  sv_or(action, direct ? "Apply" : "Redeploy"));
	cli_print(out, CLI_BOLD, "%s", sv_or(name, sv_text_at(item, "feature")));
	cli_line(out, CLI_PLAIN, " in %s", clusters);
}

static void print_fold(struct cli_out *out, const struct cli_fold *fold)
{
	const json_t *item = fold->item;
	bool ahead = sv_one_of(sv_text_at(item, "action"), "", "Planned", "Unconfirmed");
	bool full = sv_true_at(item, "alone");
	print_heading(out, fold);
	out->indent += INDENT;
	if (sv_at(item, "outcome"))
		cli_line(out, CLI_PLAIN, "%s", sv_text_at(item, "outcome"));
	print_findings(out, "still ", sv_at(item, "remaining"), full);
	/* What remains, or the diff of what ships, already shows the causes. */
	bool told = sv_at(item, "remaining") || (ahead && sv_at(item, "ships"));
	const json_t *own = json_array_get(sv_at(item, "causes"), 0);
	if (!told && is_direct(item) && sv_at(own, "fields"))
		print_fields(out, own, full);
	else if (!told || out->wide || full)
		print_findings(out, ahead ? "" : "was ", sv_at(item, "causes"), full);
	print_request(out, item);
	if (ahead || sv_one_of(sv_text_at(item, "action"), "Requested", "TimedOut"))
		cli_print_not_before(out, fold->members, NULL);
	if (!sv_one_of(sv_text_at(item, "action"), "Declined", "NotStarted", "Changed",
		       "Refused")) {
		print_overwrites(out, item);
		print_pending_changes(out, item, ahead || out->wide);
	}
	cli_print_item_notes(out, item);
	out->indent -= INDENT;
}

/* A ClusterSummary's name holds its cluster's, which would keep equal redeploys from folding. */
static json_t *foldable(const json_t *items)
{
	json_t *copy = json_deep_copy(items);
	sv_json_each(item, copy)
		if (!is_direct(item))
			json_object_del(item, "object");
	return copy;
}

static void print_repairs(struct cli_out *out, const json_t *report)
{
	json_auto_t *items = foldable(sv_at(report, "items"));
	sv_auto_folds folds = cli_fold(items, SV_WORDS("causes/fields/time", "report/name",
						       "report/namespace", "remaining/fields/time",
						       "overwrites/fields/time", "notBefore"));
	const char *previous = "";
	for (size_t i = 0; i < folds.count; i++) {
		const char *profile = sv_text_at(folds.all[i].item, "profile");
		cli_blank_line(out);
		if (!sv_equal(profile, previous))
			cli_line(out, CLI_BOLD, "%s", profile);
		out->indent += INDENT;
		print_fold(out, &folds.all[i]);
		out->indent -= INDENT;
		previous = profile;
	}
}

const struct cli_command cli_command_reconcile = {
	.spec = &sv_command_reconcile,
	.summary = "Repair drift or retry a failed deploy, and wait for the result",
	.description =
		"Asks the controller to deploy again those features and Helm releases that have "
		"drifted or failed, with the narrow status write that it makes itself on drift. A "
		"deploy carries every pending change of its feature, so the question shows the "
		"diff. Then it waits for a result newer than the request, and compares again.\n\n"
		"It refuses where the controller would not act: a paused cluster, DryRun, an unmet "
		"dependency, a shard with no controller. --direct then writes the drifted objects "
		"from here, as Sveltos would, and nothing else.\n\n"
		"Exit status: 0 repaired or nothing to do, 1 declined, refused or still different, "
		"2 a failure or a gap.",
	.examples =
		(const struct cli_example[]){
			{"See what would be done, and what else would ship", "reconcile --dry-run"},
			{"One profile on one cluster", "reconcile -c edge-1 -p web"},
			{"Production, a cluster at a time, in a script",
			 "reconcile -l env=prod --max-concurrent 1 --yes"},
			{"Deploy again although nothing has drifted", "reconcile -p web --force"},
			{"One object, without the controller, with what was added by hand",
			 "reconcile -c edge-1 -n shop deployment/web --direct --remove-added"},
			{0},
		},
	.print = print_repairs,
	.all_clear = "Nothing more to do",
	.question = "Repair",
};
