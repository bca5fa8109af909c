/* Whether a change to a Flux source's files is anything to a summary. No cluster is asked. */
#pragma once

#include "desired/pass/pass.h"

/* The two renderers have different --source checkouts. What cannot be told counts as differing. */
bool sv_checkouts_differ(struct sv_renderer *after, struct sv_renderer *before,
			 const struct sv_summary *summary);
