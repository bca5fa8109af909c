/* Where a failure is reported, and which failures are no gap. */
#pragma once

#include "kube/lists.h"
#include "live/pairing.h"
#include "report/findings.h"

/*
 * Reports a failed read of the summary's cluster; `entered` says that connecting had worked. A
 * failure that shuts out the admin's credential affects every profile, so it is reported once, for
 * the cluster. Any other failure, and any of a tenant's, is reported at `place`.
 */
void sv_findings_read_gap(struct sv_findings *findings, const struct sv_summary *summary,
			  struct sv_place place, bool entered, const struct sv_error *err);
/* The same for a part's feature. */
void sv_findings_part_gap(struct sv_findings *findings, const struct sv_part *part,
			  const struct sv_error *err);
/* A gap for each list that failed. Says whether none did. */
bool sv_findings_list_gaps(struct sv_findings *findings, struct sv_place place,
			   const struct sv_lists *lists);
/* A gap for each source that could not be rendered. */
void sv_findings_render_gaps(struct sv_findings *findings, const struct sv_desired *desired);
/* A note for each mistake that Sveltos would pass over in silence. */
void sv_findings_render_notes(struct sv_findings *findings, const struct sv_desired *desired);

/*
 * For a read of something that no profile deployed: whether it failed only because the cluster's
 * watch-namespaces confine the credential, as they are meant to.
 */
bool sv_gap_is_out_of_scope(const struct sv_cluster *cluster, const struct sv_error *err);
