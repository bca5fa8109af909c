#include "commands/diff/limits.h"

#include <limits.h>

#include "commands/diff/review/protect.h"
#include "commands/diff/review/reach.h"

bool sv_limits_check_options(const struct sv_options *options, struct sv_error *err)
{
	if (options->reported &&
	    (options->max_clusters != INT_MAX || json_array_size(options->protect)))
		return sv_fail(err, SV_INVALID,
			       "Sveltos' reports miss too much for --max-clusters and --protect; "
			       "leave out --reported");
	return sv_protect_check_options(options, err);
}

bool sv_limits_apply(const struct sv_preview *preview, struct sv_findings *findings,
		     struct sv_error *err)
{
	if (!preview->review)
		return true;
	sv_review_max_clusters(preview->review, findings);
	return sv_protect_conclude(preview->review, findings, err);
}
