/* What a workload's pods say about it. They are taken one by one, and few are kept. */
#pragma once

#include "doc/selector.h"
#include "judge/readiness/state.h"

struct sv_census;

/* For a workload that needs its pods; NULL if nothing selects them. It borrows the workload. */
struct sv_census *sv_census_new(const json_t *workload, int64_t now);
void sv_census_free(struct sv_census *census);
SV_DEFINE_CLEANUP(struct sv_census, sv_census_free)

/* A label selector that all its pods match. */
char *sv_census_selector(const struct sv_census *census);
/* Passes over the pods of others. */
void sv_census_add(struct sv_census *census, json_t *pod);
/* `whole`: all the pods could be read. */
void sv_readiness_weigh_pods(struct sv_readiness *state, const struct sv_census *census,
			     bool whole);
