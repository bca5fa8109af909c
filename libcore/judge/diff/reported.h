/* What the ClusterReports of DryRun profiles say. Pure. */
#pragma once

#include "fleet/fleet.h"
#include "judge/diff/reported_mask.h"
#include "report/findings.h"

/* "TYPE/NAMESPACE/NAME PROFILE": equal for a ClusterReport and for the summary that it is of. */
char *sv_reported_key(const json_t *cluster_report);
char *sv_reported_key_of(const struct sv_cluster *cluster, const struct sv_profile *profile);

/* What is known of the Secrets behind one report. */
struct sv_reported_secrecy {
	struct sv_secrets *secrets; /* NULL masks nothing */
	enum sv_exposure exposure;
	/* By sv_ref_key(): what sv_mask_register() gave for each object that has a decoy. */
	json_t *explained;
};

/* The report's entries, from all four lists. */
struct sv_findings sv_reported_findings(const json_t *cluster_report,
					const struct sv_summary *summary,
					const struct sv_reported_secrecy *secrecy);
/* Fails when the feature's part of the report is missing, partial or left from an earlier pass. */
bool sv_reported_check(const json_t *cluster_report, const struct sv_summary *summary,
		       enum sv_feature feature, struct sv_error *err);
