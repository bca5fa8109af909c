/* Line diffs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct sv_unified_side {
	const char *label; /* follows "--- " or "+++ ", such as "deployed: Service web" */
	const char *text;
	bool is_yaml; /* a hunk then says, after its line numbers, under which keys it is */
};

/*
 * Unified text that `patch` applies, or "" when the texts are equal. The diff is minimal unless
 * that would take too much work; then it is longer, and still right.
 */
char *sv_unified_diff(struct sv_unified_side before, struct sv_unified_side after, size_t context);
