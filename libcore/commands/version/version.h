/* `version`: which release of Sveltos is installed. It contacts no managed cluster. */
#pragma once

#include "scan/scan.h"

bool sv_version_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err);
