/* Which clusters a profile would match now, worked out as Sveltos does and not read from status. */
#pragma once

#include "fleet/fleet.h"

struct sv_matcher;

/* Parses the selectors and reads the sets that profiles name. Threads may share the result. */
struct sv_matcher *sv_matcher_new(const struct sv_fleet *fleet, struct sv_management_cache *cache);
void sv_matcher_free(struct sv_matcher *matcher);

/* Why a profile matches a cluster, or that it does not. */
enum sv_match {
	SV_MATCH_NONE,
	SV_MATCH_UNKNOWN, /* a selector is invalid, or a set unreadable; `err` is set */
	SV_MATCH_SELECTOR,
	SV_MATCH_NAMED,      /* by clusterRefs, or by a set in setRefs */
	SV_MATCH_DEPENDENCY, /* a profile that matches depends on it */
};

/* A profile that is gone or being deleted matches nothing. */
enum sv_match sv_matcher_test(const struct sv_matcher *matcher, const struct sv_profile *profile,
			      const struct sv_cluster *cluster, struct sv_error *err);
/* Whether that is a match for sure. */
bool sv_matcher_matches(const struct sv_matcher *matcher, const struct sv_profile *profile,
			const struct sv_cluster *cluster);
