/* `clusters`: each cluster's mode, scope and reachability. */
#pragma once

#include "scan/scan.h"

bool sv_clusters_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err);
