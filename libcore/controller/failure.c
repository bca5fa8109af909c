#include "controller/failure.h"

#include "base/buffer.h"
#include "base/text.h"

static const char *find_last(const char *text, const char *part)
{
	const char *last = NULL;
	for (const char *at = text; (at = strstr(at, part)); at++)
		last = at;
	return last;
}

/* Where the cause resumes after a quoted source, or "". */
static const char *after_quotation(const char *quotation)
{
	static const char *const causes[] = {
		": template: ",
		": error converting YAML to JSON",
		": error unmarshaling JSON",
		": invalid Yaml document separator",
	};
	const char *latest = NULL;
	for (size_t i = 0; i < SV_COUNT(causes); i++) {
		const char *at = find_last(quotation, causes[i]);
		if (at && (!latest || at > latest))
			latest = at;
	}
	return latest ? latest : "";
}

char *sv_failure_without_source(const char *message)
{
	struct sv_buffer text = {0};
	const char *failed = strstr(message, "failed to ");
	const char *data = failed ? strstr(failed, " Data ") : NULL;
	if (data) {
		sv_buffer_add_bytes(&text, message, (size_t)(data - message));
		sv_buffer_add(&text, " its data");
		message = after_quotation(data);
	}
	const char *document = strstr(message, " is missing in '");
	if (document) {
		sv_buffer_add_bytes(&text, message, (size_t)(document - message));
		message = " is missing";
	}
	sv_buffer_add(&text, message);
	return sv_buffer_take(&text);
}

static char *on_one_line(const char *text)
{
	sv_auto_buffer line = {0};
	for (; *text; text++)
		sv_buffer_add_char(&line, (char)(*text == '\n' ? ' ' : *text));
	return sv_trim(sv_buffer_peek(&line));
}

static bool quotes_nothing(const char *message)
{
	return sv_one_of(message, "cluster is not ready",
			 "agent in managed cluster is not healthy.",
			 "license is required to manage SveltosCluster in pull mode",
			 "the maximum number of consecutive errors has been reached") ||
	       (sv_starts(message, "Referenced resource: ") &&
		sv_ends(message, " does not exist")) ||
	       (sv_starts(message, "cannot manage chart ") && sv_ends(message, " managing it."));
}

char *sv_failure_text(const char *message, bool registered)
{
	sv_auto_free char *unquoted = sv_failure_without_source(message);
	sv_auto_free char *line = on_one_line(unquoted);
	if (registered || quotes_nothing(line))
		return sv_copy(line);
	const char *last = find_last(line, ": ");
	const char *clause = last ? last + 2 : line;
	if ((sv_starts(clause, "Secret \"") || sv_starts(clause, "secrets \"")) &&
	    sv_ends(clause, "\" not found"))
		return sv_copy(clause);
	const char *colon = strstr(line, ": ");
	if (colon && sv_starts(line, "processing "))
		return sv_format("%.*s: " SV_FAILURE_WITHHELD, (int)(colon - line), line);
	return sv_copy(SV_FAILURE_WITHHELD);
}

bool sv_failure_is_status_conflict(const char *message)
{
	return sv_contains(message, "the object has been modified") &&
	       sv_contains(message, ".config.projectsveltos.io \"");
}

bool sv_failure_is_gate(const char *message)
{
	return sv_contains(message, "failed to validate preDeployChecks");
}

bool sv_failure_is_check(const char *message)
{
	/* Before v1.6.0 a check's own error stood alone, even that of a script that raised. */
	return sv_contains(message, "health check") ||
	       sv_contains(message, "did not fetch any resource") ||
	       (sv_contains(message, "resource ") && sv_contains(message, " is not healthy")) ||
	       (sv_starts(message, "<string>:") && sv_contains(message, "stack traceback:"));
}

bool sv_failure_names_check(const char *message, const char *name)
{
	sv_auto_free char *words = sv_format("health check '%s' for feature ", name);
	return sv_contains(message, words) && !sv_failure_is_gate(message);
}

char *sv_failure_name_after(const char *message, const char *lead, const char *ends)
{
	const char *at = strstr(message, lead);
	if (!at)
		return NULL;
	at += strlen(lead);
	return sv_copy_bytes(at, strcspn(at, ends));
}
