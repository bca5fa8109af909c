/* Replicas, as Karmada's built-in interpreter reads them from a template. */
#pragma once

#include "doc/object.h"

/* The pod spec of a built-in workload, a CronJob's included, or NULL. */
json_t *sv_workload_pod_peek(const json_t *template);
/* The member of `spec` that takes a member's share: "replicas", "parallelism" or NULL. */
const char *sv_workload_share_field_peek(const json_t *template);
/*
 * Sets the binding's `replicas`, and an empty `replicaRequirements` if the pods have any. False,
 * changing nothing, for a kind that has no replicas built in.
 */
bool sv_workload_measure(const json_t *template, json_t *binding);

/* Otherwise the scheduler counts no replicas, and the template goes to each member as it is. */
bool sv_binding_is_workload(const json_t *binding);
/* These two take a policy as well. */
bool sv_binding_divides(const json_t *binding);
bool sv_binding_divides_by_capacity(const json_t *binding);
