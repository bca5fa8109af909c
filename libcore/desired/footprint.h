/* Whether a change is anything to a summary, told without asking its cluster. */
#pragma once

#include "desired/pass/pass.h"

/* In both, what cannot be told counts as differing. */

/* The two renderers have different --source checkouts. */
bool sv_checkouts_differ(struct sv_renderer *after, struct sv_renderer *before,
			 const struct sv_summary *summary);

/* A profile on a cluster, on one side of a change. */
struct sv_subject {
	struct sv_renderer *renderer;
	const struct sv_summary *summary;
};

/* Whether one spec gives other objects, or gives its charts other files, values or patches. */
bool sv_renders_differ(struct sv_subject after, struct sv_subject before);
