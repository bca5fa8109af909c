/* Names what a redeploy does to a summary's Helm releases, and refuses the harm in that. Pure. */
#pragma once

#include "judge/drift/chart_pass.h"
#include "options/options.h"
#include "report/finding.h"

struct sv_charts_case {
	struct sv_chart_pass pass;
	enum sv_feature feature;      /* that is reset */
	struct sv_finding_list drift; /* of the Helm feature */
	bool is_management;           /* the summary's cluster is the management cluster itself */
	bool stopped;                 /* its controller has no pod */
	bool force;
};

/* Whether resetting this feature can make the controller go over the summary's charts. */
bool sv_redeploy_reaches_charts(const struct sv_summary *summary, enum sv_feature feature);
/* Whether it can, and the controller may be one that uninstalls a release to retry it. */
bool sv_redeploy_risks_uninstall(const struct sv_fleet *fleet, const struct sv_summary *summary,
				 enum sv_feature feature);

/*
 * For an open repair that reaches the charts. Its "releases" gains those that go along. Gives, of
 * each stored one that is upgraded, {"NAMESPACE/NAME": {namespace, name, revision, fragile}}; a
 * fragile one is uninstalled if that upgrade fails.
 */
json_t *sv_redeploy_weigh_charts(struct sv_finding *repair, const struct sv_charts_case *facts);
/* For one that is still open once `diff` has given the `changes` of the Helm feature. */
void sv_redeploy_weigh_upgrades(struct sv_finding *repair, const json_t *upgrades,
				struct sv_finding_list changes, const struct sv_options *options);
/* Those of a repair's "releases" that only a mark in the status gets upgraded. */
json_t *sv_redeploy_marked_releases(const struct sv_finding *repair);
