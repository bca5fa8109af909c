/* The failure messages of a ClusterSummary, which quote their sources and so can hold secrets. */
#pragma once

#define SV_FAILURE_WITHHELD                                                                        \
	"the message is withheld, as it may quote a Secret that could not be read"

#include <stdbool.h>

/* The quotation of a source is cut at an arbitrary byte, where scrubbing would not know a value. */
char *sv_failure_without_source(const char *message);
/*
 * That, on one line. Unless the summary's Secrets are `registered` for scrubbing, only what Sveltos
 * itself wrote is kept.
 */
char *sv_failure_text(const char *message, bool registered);

/* Whether it was only Sveltos' write of its own records that failed. */
bool sv_failure_is_status_conflict(const char *message);
/* The word after `lead` in the message, up to one of `ends`, or NULL. */
char *sv_failure_name_after(const char *message, const char *lead, const char *ends);
