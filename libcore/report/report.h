/* The one writer of reports, and the one decider of exit statuses. */
#pragma once

#include "report/accept.h"
#include "report/findings.h"
#include "sveltos/sveltos.h"

/* What shapes a report besides its findings. Threads may share it. */
struct sv_report_rules {
	const struct sv_options *options;
	struct sv_accepted *accepted; /* or NULL */
	struct sv_secrets *secrets;   /* credentials, which are scrubbed from everything */
};

/* Lets the --accept file mark a finding of `drift` or `stale`, as their reports do. */
void sv_report_accept(const struct sv_report_rules *rules, struct sv_finding *finding);
/* The report as JSON text. */
enum sveltos_status sv_report_write(const struct sv_report_rules *rules,
				    struct sv_findings *findings, struct sv_buffer *text);
/* {items, gaps} of one cluster's findings, as the whole report will list them. */
json_t *sv_report_part(const struct sv_report_rules *rules, struct sv_findings *findings);
