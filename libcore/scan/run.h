/* One request being carried out: what all of its scans share. */
#pragma once

#include "fleet/cluster_client.h"
#include "fleet/health_rules.h"
#include "report/report.h"
#include "scan/emitter.h"

struct sv_run {
	struct sv_options options;
	struct sv_emitter *emitter;
	const atomic_bool *cancelled;
	struct sv_report_rules rules;
	struct sv_health_rules health_rules;
	struct sv_access access;      /* without a cache, and with no more than the right to read */
	struct sv_secrets *collected; /* while a snapshot is taken: all secret values met */
	struct sv_insights *insights; /* likewise */
};

/* Reads the request and the files that it names, and contacts nothing. Close the run either way. */
bool sv_run_open(struct sv_run *run, const json_t *request, struct sv_emitter *emitter,
		 struct sv_error *err);
void sv_run_close(struct sv_run *run);

/* Finds the management cluster, or its part of the snapshot. NULL when it cannot. */
struct sv_endpoint *sv_run_management_peek(struct sv_run *run, struct sv_error *err);
/* What ages are measured from, in Unix seconds: now, or when the snapshot was taken. */
int64_t sv_run_now(const struct sv_run *run);
/* Whether the command writes, and --dry-run does not hold it back. */
bool sv_run_writes(const struct sv_run *run);
