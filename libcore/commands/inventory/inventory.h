/* `inventory`: what is deployed where, what uses a source, and where an object came from. */
#pragma once

#include "scan/scan.h"

bool sv_inventory_find(struct sv_scan *scan, struct sv_findings *findings, struct sv_error *err);
