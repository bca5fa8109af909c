/* Whether Sveltos may deploy over an object that exists already. */
#pragma once

#include "desired/pass/wanted.h"

enum sv_claim {
	SV_CLAIM_FREE,     /* the summary's own, or nobody's and adopted silently */
	SV_CLAIM_TAKEOVER, /* another's, but the summary's profile has the lower tier */
	SV_CLAIM_CONFLICT,
};

/*
 * What Sveltos finds when it comes to deploy `wanted` over `live`. Unless the object is free,
 * `*holder`, if asked for, is set to "ClusterProfile/web (from ConfigMap addons/web)" or the like.
 */
enum sv_claim sv_claim_object(const struct sv_summary *summary, const struct sv_wanted *wanted,
			      const json_t *live, char **holder);
