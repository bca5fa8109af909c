#include "commands/diff/consequences.h"

#include "commands/diff/review/contents.h"
#include "commands/diff/review/hand_edits.h"
#include "commands/diff/review/protect.h"
#include "commands/diff/review/reach.h"
#include "commands/diff/review/registrations.h"
#include "commands/diff/review/rollouts.h"
#include "commands/diff/review/settings.h"
#include "commands/diff/unready.h"

void sv_consequences_of_files(struct sv_preview *preview, struct sv_scan *scan,
			      struct sv_findings *findings)
{
	preview->review = sv_review_new(&preview->changes, scan, preview->baseline);
	sv_protect_begin(preview->review);
	sv_review_settings(preview->review, findings);
	sv_review_management_contents(preview->review, findings);
	sv_review_registrations(preview->review, findings);
}

void sv_consequences_of_plan(const struct sv_cluster_plan *cluster_plan,
			     const struct sv_plan *baseline, struct sv_diff_job *diff)
{
	struct sv_cluster_review cluster = {diff->preview->review, diff->job, &cluster_plan->plan,
					    baseline};
	sv_review_reach(&cluster, sv_review_hand_edits(&cluster));
	sv_review_readiness(&cluster);
	sv_review_contents(&cluster);
	sv_protect_plan(&cluster);
}

void sv_consequences_of_all(struct sv_preview *preview, struct sv_findings *findings)
{
	sv_review_unready(preview, findings);
	sv_review_rollouts(preview->review, findings);
	json_auto_t *reached = sv_review_reached(preview->review);
	if (json_array_size(reached))
		sv_findings_set(findings, "reached", json_incref(reached));
}
