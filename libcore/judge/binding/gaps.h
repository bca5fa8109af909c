/* What could not be read of a Karmada control plane. */
#pragma once

#include "judge/health/verdict.h"
#include "karmada/plane.h"
#include "report/findings.h"

/*
 * A gap for each list that failed. That the caller's rights, or a snapshot, leave out the policies
 * is one only if the command `needs_policies`; the items say so either way.
 */
void sv_plane_report_gaps(const struct sv_plane *plane, bool needs_policies,
			  struct sv_findings *findings);
/*
 * Says that `what` went unchecked, if there is an error. Rights that a tenant lacks for good leave
 * the verdict alone; a failed read makes it Unknown.
 */
void sv_binding_admit_unread(struct sv_health *health, const json_t *binding,
			     const struct sv_error *err, const char *what);
/* The same, but a snapshot from before policies were saved keeps its verdicts too. */
void sv_binding_admit_unread_policies(struct sv_health *health, const json_t *binding,
				      const struct sv_error *err, const char *what);
