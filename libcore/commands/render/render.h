/* `render`: the objects that profiles give for clusters. */
#pragma once

#include "scan/scan.h"

bool sv_render_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err);
