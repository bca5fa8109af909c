/*
 * The values to search for in text that no render explains: live values, other programs' messages
 * and stored Helm manifests. They are one profile's own, so that another's Secret masks nothing.
 */
#pragma once

#include "desired/desired.h"

/*
 * What the Secrets that a summary reads hold, and the Secrets and passwords written in its sources.
 * `*complete`, if asked for, tells whether each Secret was there. NULL when nothing is masked.
 */
struct sv_secrets *sv_summary_secrets(struct sv_renderer *renderer,
				      const struct sv_summary *summary, bool *complete);
/* Those, the Secrets among the wanted objects, and what its releases were given, then and now. */
struct sv_secrets *sv_desired_secrets_peek(const struct sv_desired *desired);
