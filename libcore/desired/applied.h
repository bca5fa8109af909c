/* What Sveltos sends to the API server for a wanted object. */
#pragma once

#include "desired/pass/wanted.h"

/* Whether `stamp` is this object's hash, as Sveltos computes it now or did before v1.1. */
bool sv_wanted_has_hash(const struct sv_wanted *wanted, const char *stamp);

/* Whether the next deploy leaves its driftExclusions out of what it sends. */
bool sv_wanted_drops_exclusions(const struct sv_desired *desired, const struct sv_wanted *wanted,
				bool exists);
/* The object as Sveltos sends it: stamps and extras, or Helm's labels and annotations. */
json_t *sv_wanted_as_applied(const struct sv_desired *desired, const struct sv_wanted *wanted,
			     bool drop_exclusions);

/* SV_MANAGER_BINARY for Helm's objects and for CRDs, else SV_MANAGER_APPLY. */
const char *sv_wanted_manager_peek(const struct sv_wanted *wanted);
/* Whether Sveltos writes it with POST and PUT in place of apply, as it does a CRD. */
bool sv_wanted_is_replaced(const struct sv_wanted *wanted);
