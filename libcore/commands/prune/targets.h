/* The servers that a prune deletes from, each with its share of the deletions. */
#pragma once

#include "change/deletion.h"
#include "scan/scan.h"

/* Rechecks and saves the open deletions everywhere, and only then sends any. */
bool sv_prune_delete(struct sv_scan *scan, struct sv_deletions deletions, struct sv_error *err);
/* Adds the live object, masked, for a closer look. */
void sv_prune_add_manifest(struct sv_scan *scan, const struct sv_finding *deletion, json_t *item);
