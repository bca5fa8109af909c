/* Whether a writer may go ahead: by --yes, --dry-run or the caller's answer. */
#pragma once

#include "report/findings.h"
#include "scan/scan.h"

/* Adds to the item of one change what is worth seeing when it is shown alone. */
typedef void sv_change_detail(struct sv_scan *scan, const struct sv_finding *change, json_t *item);

/*
 * Shows the open `changes` with the gaps among `findings`, and settles those that may not be made
 * as Planned, Declined or Unconfirmed. Says whether any is still open.
 */
bool sv_scan_seek_consent(struct sv_scan *scan, struct sv_finding *const *changes, size_t count,
			  struct sv_findings *findings, sv_change_detail *detail);
