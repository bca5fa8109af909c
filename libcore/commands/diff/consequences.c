#include "commands/diff/consequences.h"

void sv_consequences_of_files(const struct sv_preview *preview, struct sv_scan *scan,
			      struct sv_findings *findings)
{
	(void)preview, (void)scan, (void)findings;
}

void sv_consequences_of_plan(const struct sv_cluster_plan *cluster_plan,
			     const struct sv_plan *baseline, struct sv_diff_job *diff)
{
	(void)cluster_plan, (void)baseline, (void)diff;
}
