/* Whether a live object has reached the state that it asks for, by the rules of kstatus. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "judge/health/verdict.h"

/* False for the built-in kinds that are ready as soon as they exist, which need not be read. */
bool sv_kind_has_health(const char *group, const char *kind);

/* SV_HEALTHY, SV_PROGRESSING or SV_UNHEALTHY. Unless healthy, it adds the reason to `why`. */
enum sv_verdict sv_workload_judge(const json_t *object, int64_t now, struct sv_buffer *why);

/* What a pod adds to its workload's verdict: SV_UNHEALTHY if it crashes or cannot start. */
enum sv_verdict sv_pod_judge(const json_t *pod, struct sv_buffer *why);

/* The label selector of the workload's pods, or NULL for a kind that has none. */
json_t *sv_workload_selector_peek(const json_t *object);
