/* What the record of a Helm release tells of its chart. Helm stores no files of subcharts. */
#pragma once

#include "doc/json.h"

/* In the chart of a release that a snapshot has saved without its templates. */
#define SV_RELEASE_LOOKS_UP "kubectl-sveltos/looksUp"

/* The files of its crds/, each in base64. */
json_t *sv_stored_chart_crds(const json_t *record);
/* The names of the dependencies that it declares, and that its values leave enabled. */
json_t *sv_stored_chart_dependencies(const json_t *record);
/* Only a render can tell for sure, but a chart without the word and without subcharts cannot. */
bool sv_stored_chart_may_look_up(const json_t *record);
