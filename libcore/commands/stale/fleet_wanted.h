/*
 * What the rest of the fleet wants in one physical cluster: other registrations of it and, in the
 * management cluster, Local objects. That takes the whole fleet whatever is selected, so it is
 * read only once something looks stale. Threads share it.
 */
#pragma once

#include "commands/stale/search.h"

struct sv_fleet_wanted *sv_fleet_wanted_new(struct sv_scan *scan);
void sv_fleet_wanted_free(struct sv_fleet_wanted *wanted);

/* Whether `other`, which may be unselected, is another registration of the site's cluster. */
bool sv_fleet_wanted_is_twin(struct sv_fleet_wanted *wanted, const struct sv_site *site,
			     const struct sv_cluster *other);
/*
 * Finds the registrations of the site's cluster that have a say in `objects`, adds them to its
 * `registrations` and their wishes to its claims, and sets its `local_claims`. A failure is left
 * in its `claims_error`.
 */
void sv_fleet_wanted_widen_claims(struct sv_fleet_wanted *wanted, struct sv_site *site,
				  const json_t *objects);
/* Once widened: a registration that wants the object and may be the site's cluster, or NULL. */
const struct sv_cluster *sv_fleet_wanted_maybe_twin_peek(struct sv_fleet_wanted *wanted,
							 const struct sv_site *site,
							 const json_t *object);
/* Once widened: whether the profile is on a pull-mode cluster that could be any cluster. */
bool sv_fleet_wanted_is_unplaced(const struct sv_fleet_wanted *wanted,
				 const struct sv_profile *profile);
