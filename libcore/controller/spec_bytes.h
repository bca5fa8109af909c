/* Parts of a ClusterSummary's spec, byte for byte as the controller writes them to hash them. */
#pragma once

#include "fleet/fleet.h"

/* The SHA-256, in hex, of a member of the spec such as "policyRefs", or of one of its entries. */
char *sv_spec_part_digest(const struct sv_cluster *cluster, const char *member, const json_t *part);
