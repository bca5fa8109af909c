/* From a gathered report to its text and exit status. */
#pragma once

#include "options/commands.h"
#include "report/accept.h"
#include "report/findings.h"
#include "scan/emitter.h"

/* The request's say in what counts. */
struct sv_policy {
	const struct sv_command *command;
	json_t *fail_on;      /* outcomes; NULL: every finding */
	json_t *allowed_gaps; /* reasons; empty: all; NULL: none */
	struct sv_accepted *accepted;
	bool all;
};

bool sv_policy_read(struct sv_policy *policy, const struct sv_command *command,
		    const json_t *request, struct sv_error *err);
void sv_policy_clear(struct sv_policy *policy);

/* Whether --allow-gaps covers a gap with this reason. */
static inline bool sv_policy_allows_gap(const struct sv_policy *policy, const char *reason)
{
	const json_t *allowed = policy->allowed_gaps;
	return allowed && (!json_array_size(allowed) || sv_json_has_text(allowed, reason));
}

/* The report as JSON text, scrubbed of `secrets`. */
enum sveltos_status sv_conclude(const struct sv_policy *policy, struct sv_report *report,
				struct sv_secrets *secrets, struct sv_buffer *text);
/* {items, gaps} of a part of the report, as the whole will list them. */
json_t *sv_conclude_part(const struct sv_policy *policy, struct sv_report *part,
			 struct sv_secrets *secrets);
