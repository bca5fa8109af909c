/* Helm releases that Sveltos installed and that no profile asks for any more. */
#pragma once

#include "controller/gate.h"
#include "fleet/fleet.h"
#include "judge/stale/leftover.h"

/* From the metadata of Helm's Secrets: each installed release's newest, by sv_ref_key(). */
json_t *sv_newest_revisions(const json_t *secrets);

/*
 * The item for a release that nothing wants, or NULL when nothing ties it to Sveltos. `record` is
 * the cluster's, as sv_record_read() gives it; `gate` that of the summary that manages it, or NULL.
 */
struct sv_leftover *sv_judge_release(const json_t *secret, const struct sv_fleet *fleet,
				     const struct sv_cluster *cluster, const json_t *record,
				     const struct sv_gate *gate);
