/* What a reviewer must know besides the changed objects. */
#pragma once

#include "commands/diff/preview.h"

void sv_consequences_of_files(const struct sv_preview *preview, struct sv_scan *scan,
			      struct sv_findings *findings);
/* `baseline` is as for sv_publish(). */
void sv_consequences_of_plan(const struct sv_cluster_plan *cluster_plan,
			     const struct sv_plan *baseline, struct sv_diff_job *diff);
