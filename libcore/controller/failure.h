/* The failure messages of a ClusterSummary, which quote their sources and so can hold secrets. */
#pragma once

#define SV_FAILURE_WITHHELD                                                                        \
	"the message is withheld, as it may quote a Secret that could not be read"

#include <stdbool.h>

/*
 * The message without the source text that it quotes. Sveltos cuts that text at an arbitrary byte,
 * so a search for Secret values would miss one that is cut in two.
 */
char *sv_failure_without_source(const char *message);
/*
 * The same, on one line. Unless the summary's Secrets are `registered` for scrubbing, only Sveltos'
 * own fixed wording is kept.
 */
char *sv_failure_text(const char *message, bool registered);

/* Whether it was only Sveltos' write of its own records that failed. */
bool sv_failure_is_status_conflict(const char *message);
/* Whether it was the feature's preDeployChecks that failed, so that nothing was applied. */
bool sv_failure_is_gate(const char *message);
/* Whether it was a check that failed, in the words of any release. */
bool sv_failure_is_check(const char *message);
/* Whether it was this one of the validateHealths. Releases before v1.6.0 do not say. */
bool sv_failure_names_check(const char *message, const char *name);
/* The word after `lead` in the message, up to one of `ends`, or NULL. */
char *sv_failure_name_after(const char *message, const char *lead, const char *ends);
