/* Objects to look up through one connection, and to judge on behalf of their summaries. */
#pragma once

#include "commands/health/subject.h"
#include "judge/readiness/readiness.h"

struct sv_probe {
	struct sv_subject *subject;
	json_t *reference; /* holds the texts of the lookup's ref */
	struct sv_lookup lookup;
	struct sv_readiness state;
};

struct sv_probes {
	struct sv_probe *all;
	size_t count;
};

/* Passes over kinds that have no health. */
void sv_probes_add(struct sv_probes *probes, struct sv_subject *subject, enum sv_feature feature,
		   struct sv_ref ref);
/* Reads and judges them. `locals` is for Local objects, and otherwise NULL. */
void sv_probes_judge(struct sv_probes *probes, struct sv_api *api, struct sv_locals *locals);
/* pods.c: lists the pods that workloads need, by namespace. A crash makes one Unhealthy. */
void sv_probes_explain_by_pods(struct sv_probes *probes, struct sv_api *api);
/* surroundings.c: reads the StorageClasses and Events that some need, after their pods. */
void sv_probes_explain_by_surroundings(struct sv_probes *probes, struct sv_api *api);
/* blame.c: gives its subject a cause for each that is not ready, and notes on the others. */
void sv_probes_blame(struct sv_probes *probes, bool local);
void sv_probes_clear(struct sv_probes *probes);
