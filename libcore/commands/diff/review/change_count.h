/* How many changes a proposal makes. */
#pragma once

#include <stdatomic.h>

#include "options/options.h"
#include "options/verdicts.h"

struct sv_change_count {
	atomic_size_t all;
	atomic_size_t failing; /* by --fail-on */
};

static inline void sv_change_count_add(struct sv_change_count *count,
				       const struct sv_options *options, enum sv_verdict action)
{
	count->all++;
	count->failing += sv_finding_fails(options->fail_on, sv_verdict_name_peek(action));
}
