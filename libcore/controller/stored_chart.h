/* What the record of a Helm release tells of its chart. Helm stores no files of subcharts. */
#pragma once

#include "doc/json.h"

/*
 * In the chart of a release that a snapshot has masked, and saved without its templates. It holds
 * what sv_stored_chart_may_lack_crds() would have said.
 */
#define SV_SAVED_CHART_MAY_LACK_CRDS "kubectl-sveltos/mayLackCrds"

/* Its templates and other files, each in base64. */
json_t *sv_stored_chart_files(const json_t *record);
/* The files of its crds/, each in base64. */
json_t *sv_stored_chart_crds(const json_t *record);
/* The names of the dependencies that it declares, and that its values leave enabled. */
json_t *sv_stored_chart_dependencies(const json_t *record);
/* Whether a subchart may have crds/ of its own. */
bool sv_stored_chart_may_lack_crds(const json_t *record);
/* Only a render can tell for sure, but a chart without the word and without subcharts cannot. */
bool sv_stored_chart_may_look_up(const json_t *record);
