/* What Karmada's scheduler does with a binding, as far as that follows without its estimates. */
#pragma once

#include "doc/object.h"

enum sv_schedule_outcome {
	SV_SCHEDULE_DECIDED,
	SV_SCHEDULE_OPEN,    /* capacity or chance decides a part: see `shares` and `candidates` */
	SV_SCHEDULE_NO_FIT,  /* no member is eligible, so the binding loses all that it has */
	SV_SCHEDULE_REFUSED, /* the attempt fails, and the binding keeps what it has */
};

struct sv_schedule {
	enum sv_schedule_outcome outcome;
	json_t *shares;     /* by each member that gets it: its replicas, or null if unknown */
	json_t *candidates; /* the names of those that may get it as well */
	bool needs_room;    /* nothing moves if the scheduler finds too little capacity for this */
	char *reason;       /* for people, unless it is decided */
	/* Where a new placement does less than it asks. */
	json_t *left_out;  /* sentences on the members that it names in vain, or NULL */
	bool keeps_shares; /* capacity is to divide the replicas, but all are placed already */
};

/*
 * `binding` has the placement and replicas that are to be scheduled, beside the `clusters`,
 * annotations and status that the last schedule left. `members` holds each Cluster by name. One
 * that is not ready counts only through its taints, as it does for the scheduler.
 */
struct sv_schedule sv_schedule_predict(const json_t *binding, const json_t *members);
void sv_schedule_clear(struct sv_schedule *schedule);

/* The replicas in a binding's spec.clusters, or in one of its requiredBy, by member. */
json_t *sv_schedule_recorded(const json_t *holder);
/* By the result of the last attempt. */
bool sv_binding_fails_to_schedule(const json_t *binding);
