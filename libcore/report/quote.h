/* Messages by Sveltos, Helm or a cluster, scrubbed of the Secrets of their profile. */
#pragma once

#include "desired/pass/pass.h"

/* A failure message of this summary. */
char *sv_summary_quote(struct sv_renderer *renderer, const struct sv_summary *summary,
		       const char *message);
/* What a cluster or a script says of `object`, which the summary deployed; `object` may be NULL. */
char *sv_summary_scrub(struct sv_renderer *renderer, const struct sv_summary *summary,
		       const json_t *object, const char *message);
/* Adds what its features hold in Secrets, and what its releases were given. It renders them. */
void sv_secrets_add_deployed(struct sv_secrets *secrets, struct sv_renderer *renderer,
			     const struct sv_summary *summary, const struct sv_target *target);

/*
 * For judges, which read nothing themselves: sv_summary_quote() of each failure message in the
 * summary's status, and in those of the dependencies that it waits for.
 */
json_t *sv_summary_quotes(struct sv_renderer *renderer, const struct sv_fleet *fleet,
			  const struct sv_summary *summary, const json_t *object);
/* Looks a message up in such `quotes`. One that they lack is withheld. */
const char *sv_quote_peek(const json_t *quotes, const struct sv_summary *summary,
			  const char *message);
