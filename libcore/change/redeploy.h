/* Asks the controller for a deploy, with the writes that it makes itself when it hears of drift. */
#pragma once

#include "judge/reconcile/status.h"

/*
 * Resets the summary's features and then, if `report` names a ResourceSummary, lowers their flags
 * there. `*written` is the summary as the reset left it, even when a later write fails; it stays
 * NULL when the reset was not made. SV_EXPIRED: the summary is no longer the one that was judged.
 */
bool sv_redeploy_request(struct sv_api *management, const struct sv_summary *summary,
			 struct sv_reset *reset, const json_t *report, json_t **written,
			 struct sv_error *err);
