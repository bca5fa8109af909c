/* The values in one profile's Secrets, to search for in text that may quote them. */
#pragma once

#include "desired/pass/pass.h"

/*
 * What the Secrets that a summary reads hold, and the Secrets and passwords written in its sources.
 * `*complete`, if asked for, tells whether each Secret was there. NULL when nothing is masked.
 */
struct sv_secrets *sv_summary_secrets(struct sv_renderer *renderer,
				      const struct sv_summary *summary, bool *complete);

/* The same within a render, which may be of proposed sources. */
struct sv_secrets *sv_pass_source_secrets(struct sv_pass *pass, bool *complete);
