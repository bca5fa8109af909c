/* One member of a Karmada binding, while it is judged. */
#pragma once

#include "fleet/health_rules.h"
#include "judge/binding/policy.h"
#include "karmada/evidence/overrides.h"

#define SV_CHECK_CONTROLLER                                                                        \
	"if this lasts, see the binding's events, and check karmada-controller-manager"
#define SV_CHECK_EXECUTOR                                                                          \
	"if this lasts, check karmada-controller-manager or, in pull mode, the member's "          \
	"karmada-agent"

/* What the verdicts on all bindings share. */
struct sv_binding_context {
	struct sv_health_facts facts;
	const struct sv_health_rules *rules; /* of the config file; may be NULL */
	/* Why one of those could not be run. No other is tried after it, as each may take long. */
	struct sv_error rule_failure;
};

struct sv_binding_target {
	struct sv_binding_context *context;
	const struct sv_binding_evidence *evidence;
	enum sv_activation activation;
	const char *cluster;
	const json_t *item; /* its entry of aggregatedStatus, or NULL */
	const json_t *status;
	const json_t *work;
	const json_t *member;
	struct sv_ref template;
	struct sv_health *health;
};

/* NULL stands for any kind of the group. */
bool sv_target_is_kind(const struct sv_binding_target *target, const char *group, const char *kind);
/* When the member was last given something to do, or came back to do it. */
int64_t sv_target_asked_at(const struct sv_binding_target *target);
/* That, or when its status last changed. */
int64_t sv_target_changed_at(const struct sv_binding_target *target);
/* Adds a cause that quotes a condition after `lead`, and dates from it. */
json_t *sv_target_blame_peek(const struct sv_binding_target *target, enum sv_verdict verdict,
			     const char *reason, const char *lead, const json_t *condition);

/* Each adds at most one cause, and gives it. */
/* delivery.c: whether the member is alive, and has been given all that it should have. */
json_t *sv_target_check_delivery(const struct sv_binding_target *target);
/* revision.c: the part of that which is about the template. */
json_t *sv_target_check_revision(const struct sv_binding_target *target,
				 const struct sv_override_check *overrides);
/* workload.c: whether what it was given works. */
json_t *sv_target_check_workload(const struct sv_binding_target *target);
