/* Which summaries -n and KIND/NAME select: those that they name, and those that deploy there. */
#pragma once

#include "desired/helm/releases.h"
#include "scan/jobs.h"

/* What one cluster's summaries share; each part is read when first needed. */
struct sv_health_selection {
	struct sv_job *job;
	struct sv_api *api;
	struct sv_releases *releases; /* on `api` */
};

/* A summary is selected too when what could be read does not rule out that it deploys there. */
bool sv_health_selects(struct sv_health_selection *selection, const struct sv_summary *summary);
void sv_health_selection_clear(struct sv_health_selection *selection);
