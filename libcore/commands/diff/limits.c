#include "commands/diff/limits.h"

#include <limits.h>

#include "commands/diff/review/protect.h"
#include "commands/diff/review/reach.h"
#include "doc/prose/phrases.h"

#define CLUSTERS_NAMED 5

bool sv_limits_check_options(const struct sv_options *options, struct sv_error *err)
{
	if (options->reported &&
	    (options->max_clusters != INT_MAX || json_array_size(options->protect)))
		return sv_fail(err, SV_INVALID,
			       "Sveltos' reports miss too much for --max-clusters and --protect; "
			       "leave out --reported");
	return sv_protect_check_options(options, err);
}

static void apply_max_clusters(const struct sv_review *review, struct sv_findings *findings)
{
	size_t allowed = (size_t)review->scan->options.max_clusters;
	json_auto_t *reached = sv_review_reached(review);
	if (json_array_size(reached) <= allowed)
		return;
	json_auto_t *ids = json_array();
	sv_json_each(cluster, reached)
		json_array_append(ids, sv_at(cluster, "cluster"));
	sv_auto_free char *count = sv_phrase_count(json_array_size(ids), "cluster");
	sv_auto_free char *some = sv_phrase_some(ids, CLUSTERS_NAMED, ", ");
	sv_findings_limit(findings, "max-clusters",
			  "the change reaches %s, and --max-clusters allows %zu: %s", count,
			  allowed, some);
}

bool sv_limits_apply(const struct sv_preview *preview, struct sv_findings *findings,
		     struct sv_error *err)
{
	if (!preview->review)
		return true;
	apply_max_clusters(preview->review, findings);
	return sv_protect_conclude(preview->review, findings, err);
}
