/* What Sveltos sends to the API server for a wanted object. */
#pragma once

#include "controller/compat/charts.h"
#include "desired/pass/wanted.h"

/* Whether `stamp` is this object's hash, as Sveltos computes it now or did before v1.1. */
bool sv_wanted_has_hash(const struct sv_wanted *wanted, const char *stamp);

/* Whether the next deploy leaves its driftExclusions out of what it sends. */
bool sv_wanted_drops_exclusions(const struct sv_desired *desired, const struct sv_wanted *wanted,
				bool exists);
/* The object as Sveltos sends it: stamps and extras, or Helm's labels and annotations. */
json_t *sv_wanted_as_applied(const struct sv_desired *desired, const struct sv_wanted *wanted,
			     bool drop_exclusions);
/* Turns the stamps of that, which are the newest release's, into those of an older one that runs.
 */
void sv_wanted_restamp(const struct sv_desired *desired, const struct sv_wanted *wanted,
		       json_t *applied);

bool sv_spec_has_extras(const json_t *spec);
/* Whether a deploy applies this object of a chart once more, with the profile's extras. */
bool sv_wanted_gets_chart_extras(const struct sv_desired *desired, const struct sv_wanted *wanted);
/* How Helm writes over it. SV_UPGRADE_APPLIES for all that Helm does not write. */
enum sv_upgrade_method sv_wanted_upgrade_method(const struct sv_desired *desired,
						const struct sv_wanted *wanted);

/* SV_MANAGER_BINARY for Helm's objects and for CRDs, else SV_MANAGER_APPLY. */
const char *sv_wanted_manager_peek(const struct sv_wanted *wanted);
/* Whether Sveltos writes it with POST and PUT in place of apply, as it does a CRD. */
bool sv_wanted_is_replaced(const struct sv_wanted *wanted);
