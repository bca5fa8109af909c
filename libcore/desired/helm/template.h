/* One run of `helm template`, shared by all the clusters that would get the same from it. */
#pragma once

#include "desired/helm/steps.h"

struct sv_template_order {
	const struct sv_wanted_release *release; /* with its recipe */
	const char *preamble;
	unsigned trial; /* past 0 it is a render of its own, to set beside the first */
	bool lax;       /* the values need not fit the chart's schema */
	bool afresh;    /* lookups do not find the release's own objects */
};

struct sv_template_outcome {
	char *output;    /* NULL if helm failed */
	char *complaint; /* if it did */
	int64_t ended_at;
	json_t *reads; /* what it looked up */
};

/* Helm's major version. One that is too old is SV_TOOL_MISSING. */
bool sv_helm_check_program(struct sv_pass *pass, uint64_t *major, struct sv_error *err);

/* Fails only if helm could not be run, or a lookup could not be answered. */
const struct sv_template_outcome *
sv_helm_template_peek(struct sv_pass *pass, struct sv_template_order order, struct sv_error *err);
