/*
 * A template of ours that helm runs before the chart's own. It sets what no flag of `helm template`
 * can, and reports what only helm knows. A chart can forge such a report, so it gets a decoy too.
 */
#pragma once

#include "desired/helm/steps.h"

#define SV_PREAMBLE_IGNORED                                                                        \
	"the chart's .helmignore drops a template that it does not know; narrow its patterns"

/* Sets .Release for this revision, of which the first is an install. */
char *sv_preamble_for_revision(long revision);
bool sv_preamble_has_run(const char *output);

/* Ends the render at once, and complains with the crds/ of the chart and its enabled subcharts. */
const char *sv_preamble_for_crds_peek(void);
/* An array of those files, each in base64; NULL if helm complained of something else. */
json_t *sv_preamble_read_crds(const char *complaint);

/* Writes the chart's source below `root`, with the preamble in the chart. */
bool sv_preamble_write_chart(const struct sv_chart_place *place, const char *preamble,
			     const char *root, struct sv_error *err);
