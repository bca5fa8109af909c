/* Karmada's ResourceBindings, ClusterResourceBindings and Works, and how they name each other. */
#pragma once

#include <stdint.h>

#include "doc/object.h"

#define SV_BINDING_API "work.karmada.io/v1alpha2"
/* The group prefers v1alpha2, which has no Work. */
#define SV_WORK_API "work.karmada.io/v1alpha1"
/* On a template, its Works and their copies: "overwrite" or "abort". */
#define SV_CONFLICT_STAMP "work.karmada.io/conflict-resolution"

/* The name that Karmada gives the binding of a template. */
char *sv_binding_name(const char *kind, const char *name);
/* The label that a binding shares with its Works. */
const char *sv_binding_id_label_peek(const json_t *binding);
/* The template that it distributes. */
struct sv_ref sv_binding_template(const json_t *binding);
/* The clusters that should run it, by its own schedule or its dependents': sorted names. */
json_t *sv_binding_targets(const json_t *binding);
/* The task that keeps a copy in a cluster that it has failed over from, or NULL. */
json_t *sv_binding_eviction_peek(const json_t *binding, const char *cluster);
/* Whether a Work in this cluster belongs there: it is a target, or keeps an evicted copy. */
bool sv_binding_expects(const json_t *binding, const char *cluster);
/* Its entries of aggregatedStatus, by cluster. Shares them with `binding`. */
json_t *sv_binding_reports(const json_t *binding);
/* Also once that policy is gone. A dependency's, or a MultiClusterService's, was not. */
bool sv_binding_was_made_by_policy(const json_t *binding);
/* Whether the scheduler is yet to try its present spec. A dependency is never scheduled. */
bool sv_binding_awaits_scheduler(const json_t *binding);
/* Then a divided workload has no targets, and that is as it should be. */
bool sv_binding_is_scaled_to_zero(const json_t *binding);
/* An entry of requiredBy, as a reference to its binding. */
struct sv_ref sv_binding_dependent(const json_t *entry);
/* A stand-in, marked "unbound", for the binding that Karmada would make for a template. */
json_t *sv_binding_foreseen(struct sv_ref template);
/* Only what the functions above and the health verdict read. Shares values with `binding`. */
json_t *sv_binding_trim(const json_t *binding);
/* Of a trimmed binding: when it was last given a spec or a schedule, and last written at all. */
int64_t sv_binding_edited_at(const json_t *binding);
int64_t sv_binding_last_word(const json_t *binding);
/* The annotations that name the policy of a binding or a template. Shares values likewise. */
json_t *sv_claim_stamps(const json_t *object);

/* Where Karmada keeps a member's Works. */
char *sv_work_namespace(const char *cluster);
/* Karmada puts one object into a Work. */
const json_t *sv_work_manifest_peek(const json_t *work);
/* These two need only a Work's metadata. The name is "" for a Work that has no binding. */
struct sv_ref sv_work_binding(const json_t *work);
/* "" outside the namespaces that Karmada keeps for its members. */
const char *sv_work_cluster_peek(const json_t *work);
