/* Whether what a member was given works, by Karmada's word and by the status beside that word. */
#include "karmada/policy/workload.h"
#include "base/clock.h"
#include "base/text.h"
#include "desired/pass/disguise.h"
#include "judge/binding/target.h"
#include "judge/health/rule.h"
#include "judge/readiness/readiness.h"
#include "judge/readiness/times.h"
#include "judge/readiness/words.h"
#include "karmada/evidence/revision.h"

/* The status of a custom kind may be about the revision before the one just applied. */
static void give_up(const struct sv_binding_target *target, json_t *cause, int64_t failed_at)
{
	int64_t asked = sv_target_asked_at(target);
	if (failed_at >= asked || !sv_edit_is_fresh(&target->context->facts, asked))
		sv_cause_final(cause);
}

static void add_counts(struct sv_buffer *detail, const json_t *status, const char *total,
		       const char *updated, const char *available)
{
	if (sv_at(status, total))
		sv_buffer_format(detail, ": of %lld pods, %lld updated and %lld available",
				 (long long)sv_integer_at(status, total),
				 (long long)sv_integer_at(status, updated),
				 (long long)sv_integer_at(status, available));
}

/* Karmada gives no reason, so say what the status has. */
static char *unhealthy_detail(const struct sv_binding_target *target)
{
	struct sv_buffer detail = {0};
	if (sv_target_is_kind(target, "apps", NULL)) {
		add_counts(&detail, target->status, "replicas", "updatedReplicas",
			   "availableReplicas");
		add_counts(&detail, target->status, "desiredNumberScheduled",
			   "updatedNumberScheduled", "numberAvailable");
	} else if (sv_target_is_kind(target, "", "Service") ||
		   sv_target_is_kind(target, "networking.k8s.io", "Ingress")) {
		sv_buffer_add(&detail, ": the load balancer has no address");
	}
	sv_json_each(condition, sv_at(target->status, "conditions")) {
		if (detail.length || sv_condition_holds(condition))
			continue;
		sv_auto_free char *text = sv_condition_text(condition);
		sv_buffer_format(&detail, ": %s", text);
	}
	if (!detail.length && *sv_text_at(target->status, "phase"))
		sv_buffer_format(&detail, ": its phase is %s", sv_text_at(target->status, "phase"));
	return sv_buffer_take(&detail);
}

static json_t *check_reported_health(const struct sv_binding_target *target)
{
	const char *reported = sv_text_at(target->item, "health");
	if (sv_equal(reported, "Healthy"))
		return NULL;
	if (!sv_equal(reported, "Unhealthy")) {
		json_t *cause = sv_health_cause_peek(
			target->health, SV_UNKNOWN, "HealthUnknown",
			"applied, but Karmada has not collected its health, or its rule failed");
		sv_cause_advise(cause,
				"if this lasts, see the Work's events, and check that the kind "
				"has a health rule in a ResourceInterpreterCustomization");
		return cause;
	}
	sv_auto_free char *detail = unhealthy_detail(target);
	return sv_health_cause_peek(target->health, SV_UNHEALTHY, "WorkloadUnhealthy",
				    "applied but unhealthy%s", detail);
}

/* An older Karmada, or a rule of the user's own, may take updated pods for working ones. */
static json_t *check_counts(const struct sv_binding_target *target)
{
	static const struct {
		const char *kind;
		const char *needed;
		const char *working;
	} counts[] = {
		{"Deployment", "updatedReplicas", "availableReplicas"},
		{"StatefulSet", "replicas", "readyReplicas"},
		{"ReplicaSet", "replicas", "availableReplicas"},
		{"DaemonSet", "desiredNumberScheduled", "numberAvailable"},
		{"DaemonSet", "updatedNumberScheduled", "numberAvailable"},
	};
	for (size_t i = 0; i < SV_COUNT(counts); i++) {
		long long needed = sv_integer_at(target->status, counts[i].needed);
		long long working = sv_integer_at(target->status, counts[i].working);
		if (working < needed && sv_target_is_kind(target, "apps", counts[i].kind))
			return sv_health_cause_peek(target->health, SV_UNHEALTHY,
						    "WorkloadUnhealthy",
						    "Karmada calls it Healthy, but only %lld of "
						    "%lld pods are available",
						    working, needed);
	}
	return NULL;
}

/* Karmada counts old pods as available, so a rollout that never starts is Healthy to it. */
static json_t *check_rollout(const struct sv_binding_target *target)
{
	long long total = sv_integer_at(target->status, "replicas");
	long long updated = sv_integer_at(target->status, "updatedReplicas");
	if (!sv_target_is_kind(target, "apps", "Deployment") || total <= updated)
		return NULL;
	return sv_health_await_peek(target->health, &target->context->facts,
				    sv_target_changed_at(target), true, "WorkloadProgressing",
				    "the rollout is unfinished: only %lld of %lld pods updated",
				    updated, total);
}

/* Karmada has no rule for Jobs: a failed one is Healthy to it. */
static json_t *check_job(const struct sv_binding_target *target)
{
	if (!sv_target_is_kind(target, "batch", "Job"))
		return NULL;
	const json_t *failed = sv_object_condition_peek(target->item, "Failed");
	if (sv_condition_holds(failed)) {
		json_t *cause = sv_target_blame_peek(target, SV_FAILED, "WorkloadFailed",
						     "the Job has ", failed);
		give_up(target, cause, sv_condition_since(failed));
		return cause;
	}
	if (sv_condition_holds(sv_object_condition_peek(target->item, "Complete")))
		return NULL;
	bool runs = sv_integer_at(target->status, "active") > 0;
	bool suspended = sv_condition_holds(sv_object_condition_peek(target->item, "Suspended"));
	int64_t started = runs ? sv_time_of(sv_text_at(target->status, "startTime")) : 0;
	return sv_health_await_peek(target->health, &target->context->facts,
				    sv_time_or(started, sv_target_changed_at(target)),
				    !runs && !suspended, "WorkloadProgressing",
				    "the Job has not completed");
}

/* The member's copy, as far as the control plane knows it. Its generations are the member's own. */
static json_t *copy_of(const struct sv_binding_target *target)
{
	json_t *copy = target->evidence->outline ? json_deep_copy(target->evidence->outline)
						 : sv_ref_to_json(target->template);
	json_object_set_new(sv_json_ensure_object_peek(copy, "metadata"), "generation",
			    json_integer(sv_status_generation(target->status)));
	json_object_set_new(copy, "spec", sv_digest_unpack(sv_at(target->work, "spec")));
	sv_json_copy_member(copy, target->item, "status");
	return copy;
}

static json_t *blame_state(const struct sv_binding_target *target, const struct sv_readiness *state)
{
	sv_auto_free char *why =
		sv_secrets_scrub_text(target->evidence->secrets, sv_buffer_peek(&state->why));
	if (state->verdict == SV_PROGRESSING) {
		int64_t since = sv_later(sv_time_or(state->since, sv_target_changed_at(target)),
					 sv_target_asked_at(target));
		if (state->patience == SV_HEALTHY_TILL_STUCK &&
		    !sv_is_stuck(&target->context->facts, since))
			return NULL;
		return sv_health_await_peek(target->health, &target->context->facts, since,
					    state->patience != SV_NEVER_STUCK,
					    "WorkloadProgressing", "%s", why);
	}
	json_t *cause = NULL;
	if (state->verdict == SV_SUSPENDED) {
		cause = sv_health_resting_peek(target->health, "WorkloadSuspended", why);
		sv_cause_advise(cause, "resume it in the template, unless that is meant");
	} else {
		cause = sv_health_cause_peek(
			target->health, state->final ? SV_FAILED : state->verdict,
			state->final ? "WorkloadFailed" : "WorkloadUnhealthy", "%s", why);
	}
	if (state->final)
		give_up(target, cause, state->since);
	sv_cause_since(cause, state->since);
	return cause;
}

static json_t *check_by_rule(const struct sv_binding_target *target,
			     const struct sv_health_rule *rule, const json_t *copy)
{
	struct sv_error *failure = &target->context->rule_failure;
	bool secret = target->evidence->secrets && sv_kind_holds_secrets(target->template.kind);
	sv_auto_readiness state = {SV_UNKNOWN};
	if (!failure->code) {
		state.verdict = sv_rule_judge(rule, copy, &state.why, failure);
		sv_auto_free char *cause =
			sv_secrets_scrub_text(target->evidence->secrets, sv_or(failure->text, ""));
		if (failure->code)
			sv_error_set(failure, failure->code,
				     "the config file's rule for %s cannot be run%s%s", rule->kind,
				     secret ? "" : ": ", secret ? "" : cause);
	}
	if (failure->code) {
		json_t *cause =
			sv_health_cause_peek(target->health, SV_UNKNOWN, "Unread",
					     "could not check it by the config file's rule");
		sv_cause_advise(cause, "mend the rule that the gap names");
		return cause;
	}
	if (secret)
		sv_readiness_set(&state, state.verdict,
				 "its rule's message may quote a Secret; --show-secrets shows it");
	return state.verdict == SV_HEALTHY ? NULL : blame_state(target, &state);
}

/* Karmada's own rules call what is not ready Unhealthy; so does this, unless work is going on. */
static bool is_idly_unready(const struct sv_binding_target *target)
{
	const json_t *ready = sv_object_condition_peek(target->item, "Ready");
	return sv_equal(sv_text_at(ready, "status"), "False") &&
	       sv_tone_of(sv_text_at(ready, "reason")) == SV_TONE_NONE &&
	       !sv_condition_holds(sv_object_condition_peek(target->item, "Reconciling"));
}

/* Karmada takes a kind that it has no rule for to be Healthy, whatever its status says. */
static json_t *check_custom(const struct sv_binding_target *target)
{
	if (!sv_kind_is_custom(target->template))
		return NULL;
	json_auto_t *copy = copy_of(target);
	const struct sv_health_rules *rules = target->context->rules;
	const struct sv_health_rule *rule =
		rules ? sv_health_rule_peek(rules, target->template) : NULL;
	if (rule)
		return check_by_rule(target, rule, copy);
	sv_auto_readiness state = sv_readiness_of(copy, target->context->facts.now);
	if (state.verdict == SV_PROGRESSING && is_idly_unready(target))
		state.verdict = SV_UNHEALTHY;
	return state.verdict == SV_HEALTHY ? NULL : blame_state(target, &state);
}

static void advise(const struct sv_binding_target *target, json_t *cause)
{
	if (sv_kind_has_pods(target->template))
		sv_cause_advise(cause, "its pods in the member say why; --logs reads them");
	else if (sv_target_is_kind(target, "", "Service") ||
		 sv_target_is_kind(target, "networking.k8s.io", "Ingress"))
		sv_cause_advise(cause,
				"check the controller that gives it an address in the member");
	else
		sv_cause_advise(cause, "the Work has its whole status; its events and its "
				       "controller are in the member");
}

json_t *sv_target_check_workload(const struct sv_binding_target *target)
{
	static json_t *(*const checks[])(const struct sv_binding_target *target) = {
		check_reported_health, check_counts, check_rollout, check_job, check_custom,
	};
	json_t *cause = NULL;
	for (size_t i = 0; !cause && i < SV_COUNT(checks); i++)
		cause = checks[i](target);
	if (cause && !sv_at(cause, "next"))
		advise(target, cause);
	return cause;
}
