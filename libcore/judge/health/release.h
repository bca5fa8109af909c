/* The health of a release, by what Helm stored of it. */
#pragma once

#include "controller/helm_release.h"
#include "judge/health/verdict.h"

/* `stored` is NULL when Helm has no such release. `why` is its description, fit to be shown. */
void sv_release_judge(const struct sv_summary *summary, const json_t *object, struct sv_ref ref,
		      const struct sv_release *stored, const char *why, struct sv_health *health);
