/* The checks of a profile that Sveltos waits for before it deploys a feature, or removes it. */
#pragma once

#include <stdbool.h>

#include "base/memory.h"

enum sv_gate_kind {
	SV_GATE_DEPLOY, /* preDeployChecks */
	SV_GATE_DELETE, /* preDeleteChecks */
};

/* `{0}` is open. */
struct sv_gate {
	bool closed;
	char *clause; /* which check fails or, unless `closed`, could not be run */
};

static inline void sv_gate_clear(struct sv_gate *gate)
{
	free(gate->clause);
}

#define sv_auto_gate sv_auto(sv_gate_clear) struct sv_gate
