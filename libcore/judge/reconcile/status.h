/* The status writes that ask for a deploy, and the status that answers them. Pure. */
#pragma once

#include <stdint.h>

#include "fleet/fleet.h"

/* What the controller, and the CRD that came with it, are not known to understand. */
struct sv_reset_form {
	bool lacks_needs_redeploy;
	bool lacks_retrigger;
};

struct sv_reset_form sv_reset_form(const struct sv_install *install,
				   const struct sv_cluster *cluster);
/* Whether a release is marked by a valuesHash that cannot match. */
bool sv_reset_spoils_values(struct sv_reset_form form, const json_t *spec);
/* Whether an entry of helmReleaseSummaries has a mark that makes the next deploy upgrade it. */
bool sv_release_is_marked(const json_t *entry, const json_t *spec);
/* Whether an entry of featureSummaries is as a reset left it. */
bool sv_reset_is_untaken(const json_t *entry);

/* What one write asks of one ClusterSummary. */
struct sv_reset {
	bool features[SV_FEATURE_COUNT];
	json_t *releases;     /* array of "NAMESPACE/NAME" */
	bool risks_uninstall; /* if a release has failed since the summary was judged */
	struct sv_reset_form form;
};

/* JSON Patch operations for the whole summary as just read; none when it is reset already. */
json_t *sv_reset_operations(const struct sv_reset *reset, const json_t *summary);
/* Whether the reset risks an uninstall, because a Helm deploy has failed since `judged`. */
bool sv_reset_is_unsafe(const struct sv_reset *reset, const json_t *judged, const json_t *summary);
/* Whether the write wakes the controller, which watches only the features' hashes. */
bool sv_reset_wakes(const struct sv_reset *reset, const json_t *summary);
/* Operations that lower those flags of a ResourceSummary whose features `summary` has reset. */
json_t *sv_reset_clear_flags(const struct sv_reset *reset, const json_t *summary,
			     const json_t *report);

/* The lastAppliedTime that a result must be newer than. `summary` is as the reset left it. */
int64_t sv_reset_baseline(const json_t *summary, enum sv_feature feature);

/* How long the Jobs of a feature's checks may run, one after another, before Sveltos fails them. */
int64_t sv_job_checks_allowance_ms(const json_t *spec, enum sv_feature feature);

enum sv_result {
	SV_RESULT_NONE,
	SV_RESULT_PROVISIONED,
	SV_RESULT_FAILING, /* in a way that a retry often cures, as with a health check */
	SV_RESULT_GATED,   /* its preDeployChecks fail, so nothing was applied */
	SV_RESULT_FAILED,
};

/* What the controller has made of a feature since `baseline`. `*message` is a failure's. */
enum sv_result sv_result_since(const json_t *summary, enum sv_feature feature, int64_t baseline,
			       const char **message);
