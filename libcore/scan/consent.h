/* Whether a writer may go ahead: by --yes, --dry-run or the caller's answer. */
#pragma once

#include "scan/run.h"

enum sv_consent {
	SV_CONSENT_DECLINED,
	SV_CONSENT_GIVEN,
	SV_CONSENT_DRY_RUN,
	SV_CONSENT_UNASKED, /* no "yes", and nobody to ask */
};

/* Adds to one change what is worth seeing when it is shown alone. */
typedef void sv_change_detail(void *context, size_t index, json_t *change);

/*
 * Shows `changes`, an array of items, with the report's gaps, and gives an answer for each.
 * Answering one by one is offered when there is a `detail`.
 */
enum sv_consent *sv_run_seek_consent(struct sv_run *run, const json_t *changes,
				     sv_change_detail *detail, void *context);

/* The action of a change that is not made: "Declined", "Planned" or "Unconfirmed". */
const char *sv_consent_action_peek(enum sv_consent consent);
/* Their rows in a writer's table of outcomes. */
// clang-format off
#define SV_CONSENT_OUTCOMES {"Planned", SV_FINDING}, {"Declined", SV_FINDING}, {"Unconfirmed", SV_FAILURE}
// clang-format on

/* Takes over a nested report's gaps and notes, and whether it examined anything. */
void sv_run_adopt(struct sv_run *run, const json_t *nested);
