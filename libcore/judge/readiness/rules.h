/* The rules for each kind. A rule gets a healthy state. */
#pragma once

#include "judge/readiness/state.h"

#define sv_status_count(object, key) sv_integer_at(object, "status", key)

/* replicas.c */
void sv_judge_deployment(const json_t *object, int64_t now, struct sv_readiness *state);
void sv_judge_stateful_set(const json_t *object, int64_t now, struct sv_readiness *state);
void sv_judge_daemon_set(const json_t *object, int64_t now, struct sv_readiness *state);
void sv_judge_replica_set(const json_t *object, int64_t now, struct sv_readiness *state);
/* Whether its controller has pods yet to make, replace or remove. */
bool sv_workload_is_rolling(const json_t *object);

/* jobs.c */
void sv_judge_job(const json_t *object, int64_t now, struct sv_readiness *state);
void sv_judge_cron_job(const json_t *object, int64_t now, struct sv_readiness *state);

/* pod.c */
/* The kubelet forgets a container's back-off once it has run for this long. */
#define SV_CRASH_MEMORY_SECONDS 600
/* What a pod adds to its workload's verdict: SV_UNHEALTHY if it crashes or cannot start. */
void sv_judge_pod(const json_t *pod, int64_t now, struct sv_readiness *state);
void sv_judge_bare_pod(const json_t *pod, int64_t now, struct sv_readiness *state);

/* storage.c */
void sv_judge_claim(const json_t *object, int64_t now, struct sv_readiness *state);

/* services.c */
void sv_judge_service(const json_t *object, int64_t now, struct sv_readiness *state);
void sv_judge_ingress(const json_t *object, int64_t now, struct sv_readiness *state);
void sv_judge_api_service(const json_t *object, int64_t now, struct sv_readiness *state);
void sv_judge_definition(const json_t *object, int64_t now, struct sv_readiness *state);
void sv_judge_autoscaler(const json_t *object, int64_t now, struct sv_readiness *state);

/* custom.c */
void sv_judge_custom(const json_t *object, int64_t now, struct sv_readiness *state);
