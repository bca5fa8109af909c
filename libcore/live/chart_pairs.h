/* What can be settled about a chart's objects only once the live ones are known. */
#pragma once

#include "live/part.h"

/*
 * Drops the pairs in which there is nothing to compare. Under SV_HELM_RENDERED, a pull-mode chart's
 * regenerated values become the live ones, since Helm has stored none.
 */
void sv_chart_pairs_settle(struct sv_part *part, enum sv_helm_mode mode);
