/* What the `reason` of a cause in a HealthReport implies, for all that branch on it. */
#pragma once

#include <stdbool.h>

enum sv_reason_trait {
	SV_CLUSTER_WIDE = 1 << 0,   /* it is the same for every profile on the cluster */
	SV_CLUSTER_DEAD = 1 << 1,   /* by its record, which explains a read that fails */
	SV_CLUSTER_SILENT = 1 << 2, /* what --skip Unreachable stands for */
	SV_READ_FAILED = 1 << 3,    /* its `since` is only when there was last word of it */
	SV_EDIT_UNDER_WAY = 1 << 4, /* which may be the fix for a failure beside it */
};

bool sv_reason_has(const char *reason, enum sv_reason_trait trait);
