/* Flux's GitRepository, OCIRepository and Bucket sources. */
#pragma once

#include "desired/source/sources.h"

/* "KIND/NAMESPACE/NAME", as --source takes it. */
char *sv_flux_source_name(struct sv_ref ref);
/* Whether a chart's repositoryURL is KIND://NAMESPACE/NAME/PATH. The ref is unresolved. */
bool sv_flux_chart_url(struct sv_pass *pass, const char *url, struct sv_ref *ref,
		       const char **path);

/* Whether --source stands in for the source, or for a repository that it includes. */
bool sv_flux_rests_on_checkout(const struct sv_renderer *renderer, struct sv_ref ref);

/* The artifact or the --source checkout. `*object` is the source; a checkout may have none. */
const struct sv_tree *sv_flux_tree_peek(struct sv_pass *pass, struct sv_ref ref,
					const json_t **object, struct sv_error *err);
