/* What a reviewer must know besides the changed objects. */
#pragma once

#include "commands/diff/preview.h"

/* Ahead of the clusters, and once all that is proposed is known. Sets preview->review. */
void sv_consequences_of_files(struct sv_preview *preview, struct sv_scan *scan,
			      struct sv_findings *findings);
/* After sv_publish(), and with its `baseline`. */
void sv_consequences_of_plan(const struct sv_cluster_plan *cluster_plan,
			     const struct sv_plan *baseline, struct sv_diff_job *diff);
/* After the clusters. */
void sv_consequences_of_all(struct sv_preview *preview, struct sv_findings *findings);
