#include "judge/binding/policy.h"

#include "base/clock.h"
#include "base/text.h"
#include "controller/freshness.h"
#include "judge/binding/gaps.h"
#include "judge/health/suggest.h"
#include "karmada/binding.h"
#include "karmada/policy/claim.h"
#include "karmada/policy/placement.h"

static struct sv_ref recorded_policy(const struct sv_binding_evidence *evidence)
{
	struct sv_ref policy = sv_claim_recorded(evidence->outline);
	return *policy.name ? policy : sv_claim_recorded(evidence->binding);
}

static const struct sv_error *unread_peek(const struct sv_binding_evidence *evidence,
					  struct sv_ref policy)
{
	return *policy.namespace ? evidence->propagation_unread.namespaced
				 : evidence->propagation_unread.cluster_wide;
}

/* The one that has the template once Karmada has caught up, or NULL. */
static const json_t *policy_peek(const struct sv_binding_evidence *evidence)
{
	return evidence->outline ? sv_claim_decide(evidence->policies, evidence->outline).policy
				 : sv_policies_peek(evidence->policies, recorded_policy(evidence));
}

bool sv_edit_is_fresh(const struct sv_health_facts *facts, int64_t edited_at)
{
	return facts->now - edited_at < SV_SETTLE_SECONDS;
}

/* A Lazy policy binds only what is made or edited after it. A tie may be either. */
static bool binds_now(const struct sv_health_facts *facts,
		      const struct sv_binding_evidence *evidence, const json_t *policy)
{
	int64_t edited = sv_integer_at(evidence->template, "editedAt");
	int64_t policy_edited = sv_integer_at(policy, "editedAt");
	return !sv_policy_is_lazy(policy) || edited > policy_edited ||
	       (edited == policy_edited && sv_edit_is_fresh(facts, edited));
}

bool sv_binding_is_due(const struct sv_health_facts *facts,
		       const struct sv_binding_evidence *evidence)
{
	const json_t *binding = evidence->binding;
	if (!sv_at(binding, "unbound") || sv_true_at(binding, "named"))
		return true;
	const json_t *policy = policy_peek(evidence);
	int64_t edited = sv_later(sv_integer_at(evidence->template, "writtenAt"),
				  sv_integer_at(policy, "editedAt"));
	return binds_now(facts, evidence, policy) &&
	       (!sv_true_at(binding, "maybeSkipped") || sv_edit_is_fresh(facts, edited));
}

static void suggest_policies(json_t *cause, const json_t *binding)
{
	sv_auto_free char *namespace = sv_shell_word(sv_object_namespace(binding));
	if (*sv_object_namespace(binding))
		sv_cause_suggest(cause,
				 "kubectl get propagationpolicies,clusterpropagationpolicies -n %s",
				 namespace);
	else
		sv_cause_suggest(cause, "kubectl get clusterpropagationpolicies");
}

/* Karmada leaves the binding and its Works as they are, and reschedules nothing. */
static enum sv_activation judge_orphan(const struct sv_binding_evidence *evidence,
				       struct sv_health *health)
{
	const json_t *binding = evidence->binding;
	struct sv_ref recorded = recorded_policy(evidence);
	const json_t *holder = sv_policies_peek(evidence->policies, recorded);
	bool exists = holder && !sv_object_is_deleting(holder);
	sv_auto_free char *name = sv_ref_describe(recorded);
	sv_auto_free char *loss = *recorded.name
					  ? sv_format("its policy, %s, %s", name,
						      exists ? "no longer selects it" : "is gone")
					  : sv_copy("its policy is gone, or no longer selects it");
	if (json_array_size(sv_at(binding, "spec", "requiredBy"))) {
		sv_health_note(health, "%s; it is still delivered as a dependency", loss);
		return SV_ACTIVATION_LAZY;
	}
	json_t *cause =
		sv_health_cause_peek(health, SV_SUSPENDED, "NoPolicy",
				     "%s, so it keeps running but no edit of it arrives", loss);
	sv_cause_advise(cause, "give it a policy that selects it, or delete the template to "
			       "withdraw it from the members");
	sv_cause_since(cause, sv_later(sv_integer_at(evidence->template, "writtenAt"),
				       sv_binding_edited_at(binding)));
	suggest_policies(cause, binding);
	return SV_ACTIVATION_NEVER;
}

/* That is what Lazy is for, so it counts only where the question is whether it has arrived. */
static json_t *hold_lazily(const struct sv_binding_evidence *evidence, const char *lack,
			   struct sv_health *health)
{
	sv_auto_free char *text = sv_format(
		"%s; under Lazy activation that waits for the next edit of the template", lack);
	if (evidence->asked != SV_ASKED_BY_POLICY && !sv_at(evidence->binding, "unbound")) {
		sv_health_note(health, "%s", text);
		return NULL;
	}
	json_t *cause = sv_health_cause_peek(health, SV_SUSPENDED, "LazyActivation", "%s", text);
	sv_cause_advise(cause, "edit the template, or remove activationPreference from the policy");
	return cause;
}

static json_t *await_override(const struct sv_binding_evidence *evidence, const json_t *policy,
			      const char *lack, struct sv_health *health)
{
	const char *awaited = sv_policy_awaited_peek(evidence->policies, policy);
	if (!awaited ||
	    sv_policies_error_peek(evidence->overrides_unread, sv_object_namespace(policy)))
		return NULL;
	json_t *cause = sv_health_cause_peek(health, SV_BLOCKED, "OverrideMissing",
					     "%s; the policy waits for the override %s, which does "
					     "not exist",
					     lack, awaited);
	sv_cause_advise(cause, "create it, or take it out of the policy's dependentOverrides");
	return cause;
}

static json_t *await_controller(const struct sv_health_facts *facts,
				const struct sv_binding_evidence *evidence, const json_t *policy,
				const char *lack, struct sv_health *health)
{
	bool unbound = sv_at(evidence->binding, "unbound");
	int64_t edited = sv_integer_at(policy, "editedAt");
	int64_t followed = sv_binding_edited_at(evidence->binding);
	int64_t since = sv_later(sv_later(edited, followed),
				 sv_integer_at(evidence->template, "writtenAt"));
	/* Removing a field leaves no time, so an edit that is not seen may be fresh. */
	json_t *cause = sv_health_await_peek(health, facts, since, edited > followed,
					     unbound ? "NotBound" : "PolicyPending", "%s", lack);
	sv_cause_advise(cause,
			"if this lasts, see the template's events, and check that "
			"karmada-controller-manager runs%s",
			unbound ? " and is not set to skip this kind or namespace" : "");
	sv_suggest_kubectl(cause, "describe", sv_binding_template(evidence->binding));
	return cause;
}

/* The policy has today's defaults. What an older Karmada wrote may lack them, and acts by them. */
static json_t *with_defaults(const json_t *binding, const json_t *policy)
{
	json_t *defaulted = json_object();
	sv_json_copy_member(defaulted, policy, "apiVersion");
	sv_json_copy_member(defaulted, policy, "kind");
	sv_json_copy_member(defaulted, binding, "metadata");
	sv_json_copy_member(defaulted, binding, "spec");
	sv_policy_default(defaulted);
	return defaulted;
}

/* What the binding lacks of the policy, as a clause, or NULL. */
static char *describe_lack(const json_t *binding, const json_t *policy)
{
	sv_auto_free char *name = sv_ref_describe(sv_ref_of(policy));
	if (sv_at(binding, "unbound"))
		return sv_format("%s selects it, but has made no binding", name);
	json_auto_t *defaulted = with_defaults(binding, policy);
	json_auto_t *lag = sv_binding_lag(defaulted, policy);
	sv_auto_free char *fields = sv_json_join(lag, ", ");
	return *fields ? sv_format("the binding does not have the %s of %s yet", fields, name)
		       : NULL;
}

/* Whether the controller preempts cannot be read, so it gets a minute to do so. */
static json_t *await_preemption(const struct sv_health_facts *facts,
				const struct sv_binding_evidence *evidence,
				struct sv_health *health)
{
	const json_t *preemptor =
		evidence->outline ? sv_claim_decide(evidence->policies, evidence->outline).preemptor
				  : NULL;
	if (!preemptor)
		return NULL;
	sv_auto_free char *name = sv_ref_describe(sv_ref_of(preemptor));
	if (!sv_edit_is_fresh(facts, sv_integer_at(preemptor, "editedAt"))) {
		sv_health_note(
			health,
			"%s has not taken it over, which needs the feature gate PolicyPreemption",
			name);
		return NULL;
	}
	sv_auto_free char *lack = sv_format(
		"%s is about to take it over, if Karmada has the feature gate PolicyPreemption",
		name);
	return await_controller(facts, evidence, preemptor, lack, health);
}

static enum sv_activation judge_claimed(const struct sv_health_facts *facts,
					const struct sv_binding_evidence *evidence,
					const json_t *policy, struct sv_health *health)
{
	bool lazy = sv_policy_is_lazy(policy);
	sv_auto_free char *lack = describe_lack(evidence->binding, policy);
	json_t *cause = lack ? await_override(evidence, policy, lack, health) : NULL;
	bool held =
		sv_at(evidence->binding, "unbound") ? !binds_now(facts, evidence, policy) : lazy;
	if (lack && !cause)
		cause = held ? hold_lazily(evidence, lack, health)
			     : await_controller(facts, evidence, policy, lack, health);
	if (!cause)
		cause = await_preemption(facts, evidence, health);
	if (cause && !sv_at(cause, "command")) {
		sv_cause_since(cause, sv_integer_at(policy, "editedAt"));
		sv_suggest_kubectl(cause, "describe", sv_ref_of(policy));
	}
	health->unapplied |= cause != NULL;
	return lazy ? SV_ACTIVATION_LAZY : SV_ACTIVATION_PROMPT;
}

enum sv_activation sv_policy_judge(const struct sv_health_facts *facts,
				   const struct sv_binding_evidence *evidence,
				   struct sv_health *health)
{
	struct sv_ref recorded = recorded_policy(evidence);
	const struct sv_error *unread = *recorded.name ? unread_peek(evidence, recorded) : NULL;
	if (unread) {
		sv_binding_admit_unread_policies(health, evidence->binding, unread,
						 "whether an edit of its policy has arrived");
		return SV_ACTIVATION_UNKNOWN;
	}
	const json_t *policy = policy_peek(evidence);
	if (policy)
		return judge_claimed(facts, evidence, policy, health);
	/* A MultiClusterService takes its Service over from any policy. */
	if (!sv_binding_was_made_by_policy(evidence->binding) ||
	    (evidence->outline && !sv_template_is_claimable(evidence->outline)))
		return SV_ACTIVATION_UNKNOWN;
	return judge_orphan(evidence, health);
}
