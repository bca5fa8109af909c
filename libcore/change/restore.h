/* Puts one object back as Sveltos would write it. */
#pragma once

#include "judge/reconcile/direct.h"

/* SV_EXPIRED: the object is no longer the one that was judged, and nothing was written. */
bool sv_restore(struct sv_api *api, const struct sv_restoration *restoration, struct sv_error *err);
