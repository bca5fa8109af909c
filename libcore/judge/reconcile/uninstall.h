/* Keeps a redeploy from making an older controller uninstall a release. Pure. */
#pragma once

#include "desired/pass/wanted.h"
#include "report/finding.h"

/* Whether resetting this feature can make such a controller go over the summary's charts. */
bool sv_redeploy_risks_uninstall(const struct sv_fleet *fleet, const struct sv_summary *summary,
				 enum sv_feature feature);
/*
 * For an open repair of which that is true: lists under "mayUninstall" the releases in danger, and
 * refuses the repair if there are any, unless `force`. `charts` is the summary's Helm feature.
 */
void sv_redeploy_guard_releases(struct sv_finding *repair, const struct sv_desired *charts,
				bool force);
