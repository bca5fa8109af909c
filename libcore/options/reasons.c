#include "options/reasons.h"

#include "base/text.h"

static const struct {
	const char *reason;
	unsigned traits;
} reasons[] = {
	{"ClusterDown", SV_CLUSTER_WIDE | SV_CLUSTER_DEAD | SV_CLUSTER_SILENT},
	{"ClusterNotReady", SV_CLUSTER_WIDE | SV_CLUSTER_DEAD | SV_CLUSTER_SILENT},
	{"NoHeartbeat", SV_CLUSTER_WIDE | SV_CLUSTER_DEAD | SV_CLUSTER_SILENT},
	{"ClusterMissing", SV_CLUSTER_WIDE | SV_CLUSTER_DEAD},
	{"Unreachable", SV_CLUSTER_WIDE | SV_READ_FAILED | SV_CLUSTER_SILENT},
	{"Unread", SV_CLUSTER_WIDE | SV_READ_FAILED},
	{"NoController", SV_CLUSTER_WIDE},
	{"Paused", SV_CLUSTER_WIDE},
	{"NotScheduled", SV_EDIT_UNDER_WAY},
	{"Outdated", SV_EDIT_UNDER_WAY},
	{"OverridePending", SV_EDIT_UNDER_WAY},
	{"PolicyPending", SV_EDIT_UNDER_WAY},
	{"Provisioning", SV_EDIT_UNDER_WAY},
	{"ReleaseOutdated", SV_EDIT_UNDER_WAY},
	{"ReleasePending", SV_EDIT_UNDER_WAY},
	{"Undeployed", SV_EDIT_UNDER_WAY},
};

bool sv_reason_has(const char *reason, enum sv_reason_trait trait)
{
	for (size_t i = 0; i < SV_COUNT(reasons); i++)
		if (sv_equal(reasons[i].reason, reason))
			return reasons[i].traits & trait;
	return false;
}
