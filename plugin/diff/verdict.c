#include "diff/verdict.h"

#include "diff/subjects.h"
#include "doc/prose/phrases.h"
#include "options/options.h"
#include "print/fold.h"
#include "print/report.h"

static const struct {
	enum sv_verdict action;
	const char *noun;
} changes[] = {
	{SV_WOULD_FAIL, "error"},    {SV_WOULD_CONFLICT, "conflict"}, {SV_WOULD_DELETE, "delete"},
	{SV_WOULD_CREATE, "create"}, {SV_WOULD_UPDATE, "update"},
};

bool diff_action_fails(const struct cli_out *out, const char *action)
{
	return sv_finding_fails(json_string_value(sv_at(out->flags, "failOn")), action);
}

char *diff_counts(const json_t *items)
{
	json_auto_t *by_action = cli_group_by(items, "action");
	struct sv_buffer text = {0};
	for (size_t i = 0; i < SV_COUNT(changes); i++) {
		size_t count =
			json_array_size(sv_at(by_action, sv_verdict_name_peek(changes[i].action)));
		if (count)
			sv_buffer_format(&text, "%s%zu %s%s", text.length ? ", " : "", count,
					 changes[i].noun, sv_plural_peek(count));
	}
	json_auto_t *recreated = diff_having(items, "recreated");
	if (json_array_size(recreated))
		sv_buffer_format(&text, " (%zu by deleting)", json_array_size(recreated));
	return sv_buffer_take(&text);
}

const char *diff_no_findings_peek(const json_t *report)
{
	if (json_array_size(sv_at(report, "limits")))
		return "Over a limit, though no object changes now";
	/* What is said of a profile is that it comes, goes or waits, or that something stays. */
	sv_json_each(note, sv_at(report, "notes"))
		if (sv_at(note, "topic") || sv_at(note, "profile"))
			return "No object changes now, but see the notes";
	return NULL;
}

/* What raises the exit status to 1, or "". */
static char *causes_of_failure(const struct cli_out *out, const json_t *report)
{
	json_auto_t *failing = json_array();
	sv_json_each(item, sv_at(report, "items"))
		if (diff_action_fails(out, cli_verdict_peek(item)))
			json_array_append(failing, item);
	struct sv_buffer causes = {0};
	sv_auto_free char *counts = diff_counts(failing);
	sv_buffer_add(&causes, counts);
	json_auto_t *limits = cli_group_by(sv_at(report, "limits"), "flag");
	sv_json_each_member(flag, exceeded, limits)
		sv_buffer_format(&causes, "%s--%s", causes.length ? " and " : "", flag);
	return sv_buffer_take(&causes);
}

char *diff_verdict(const struct cli_out *out, const json_t *report)
{
	size_t gaps = json_array_size(sv_at(report, "gaps"));
	sv_auto_free char *causes = causes_of_failure(out, report);
	sv_auto_free char *counts = diff_counts(sv_at(report, "items"));
	struct sv_buffer text = {0};
	if (out->status == SVELTOS_CLEAN) {
		const char *nothing =
			sv_or(diff_no_findings_peek(report),
			      gaps ? "Nothing changes in what was seen" : "No changes");
		sv_buffer_format(&text, *counts ? "Passes, with %s" : "Passes. %s",
				 sv_or(counts, nothing));
	} else if (out->status == SVELTOS_FINDINGS) {
		sv_buffer_format(&text, "Fails%s%s", *causes ? " on " : "", causes);
	} else {
		sv_buffer_add(&text, "Incomplete: could not see everything");
	}
	bool allowed = out->status < SVELTOS_INCOMPLETE;
	if (gaps)
		sv_buffer_format(&text, " (%zu gap%s%s)", gaps, sv_plural_peek(gaps),
				 allowed ? " allowed" : "");
	if (!allowed && *causes)
		sv_buffer_format(&text, ", and fails on %s", causes);
	return sv_buffer_take(&text);
}
