/* --max-clusters and --protect. */
#pragma once

#include "commands/diff/preview.h"

bool sv_limits_check_options(const struct sv_options *options, struct sv_error *err);
/* Once all is found. */
bool sv_limits_apply(const struct sv_preview *preview, struct sv_findings *findings,
		     struct sv_error *err);
