/* Which clusters a profile would match now, worked out as Sveltos does and not read from status. */
#pragma once

#include "fleet/fleet.h"

struct sv_matcher;

/* Parses the selectors and reads the sets that profiles name. Threads may share the result. */
struct sv_matcher *sv_matcher_new(const struct sv_fleet *fleet, struct sv_management_cache *cache);
void sv_matcher_free(struct sv_matcher *matcher);
SV_DEFINE_CLEANUP(struct sv_matcher, sv_matcher_free)

/*
 * By selector, clusterRefs, setRefs, or as a dependency of a profile that matches. A profile that
 * is gone or being deleted matches nothing. Fails when a selector is invalid or a set unreadable.
 */
bool sv_matcher_test(const struct sv_matcher *matcher, const struct sv_profile *profile,
		     const struct sv_cluster *cluster, bool *matches, struct sv_error *err);
