#include "commands/diff/limits.h"

bool sv_limits_check_options(const struct sv_options *options, struct sv_error *err)
{
	(void)options, (void)err;
	return true;
}

bool sv_limits_apply(const struct sv_preview *preview, struct sv_scan *scan,
		     struct sv_findings *findings, struct sv_error *err)
{
	(void)preview, (void)scan, (void)findings, (void)err;
	return true;
}
