#include "karmada/policy/template_plan.h"

#include "base/text.h"
#include "karmada/binding.h"
#include "karmada/policy/claim.h"
#include "karmada/policy/interpreters.h"
#include "karmada/policy/placement.h"
#include "karmada/policy/schedule.h"
#include "karmada/policy/workload.h"

#define SKIP_LABEL "namespace.karmada.io/skip-auto-propagation"

struct binder {
	struct sv_template_plan *plan;
	const struct sv_premises *premises;
	const json_t *recorded; /* its present binding, or NULL */
	const json_t *stored;   /* the template as the server has it, or NULL */
};

json_t *sv_binding_for(const json_t *template)
{
	json_t *binding = sv_binding_foreseen(sv_ref_of(template));
	sv_json_copy_member(sv_at(binding, "spec", "resource"), sv_at(template, "metadata"), "uid");
	return binding;
}

static const json_t *earlier_peek(const struct binder *binder, const json_t *policy)
{
	sv_auto_free char *key = sv_ref_key(sv_ref_of(policy));
	return sv_at(binder->premises->inputs->edited, key);
}

/* Takes over `why`. Says whether the forecast has to wait for that. */
static bool hold(const struct binder *binder, char *why)
{
	free(binder->plan->hold);
	binder->plan->hold = why;
	return !binder->premises->ignores_holds;
}

static bool may_preempt(const struct binder *binder, struct sv_claim claim)
{
	const json_t *was = earlier_peek(binder, claim.holder);
	return claim.preemptor &&
	       (earlier_peek(binder, claim.preemptor) ||
		(was && sv_integer_at(was, "spec", "priority") >
				sv_integer_at(claim.preemptor, "spec", "priority")));
}

/* Whether the policy's spec reaches the binding. */
static bool is_active(const struct binder *binder, struct sv_claim claim)
{
	const struct sv_template_plan *plan = binder->plan;
	sv_auto_free char *id = sv_policy_id(sv_ref_of(plan->policy));
	const char *awaited =
		sv_policy_awaited_peek(&binder->premises->inputs->policies, plan->policy);
	if (awaited)
		return !hold(binder, sv_format("%s waits for the override policy %s, which its "
					       "dependentOverrides name",
					       id, awaited));
	/* One that another policy lets go is taken up at once. */
	bool passed_on = *sv_claim_recorded(plan->template).name && claim.holder != claim.policy;
	return !sv_policy_is_lazy(plan->policy) || plan->edited || passed_on ||
	       !hold(binder,
		     sv_format("%s is Lazy, so this comes with the next edit of the template", id));
}

/* Sets the policy, and says whether Karmada writes the binding from it. */
static bool follow_claim(const struct binder *binder)
{
	struct sv_template_plan *plan = binder->plan;
	struct sv_claim claim =
		sv_claim_decide(&binder->premises->inputs->policies, plan->template);
	sv_auto_free char *holder = sv_policy_id(sv_ref_of(claim.holder));
	plan->policy = claim.holder;
	bool lets_go = claim.holder && claim.holder != claim.policy;
	if (lets_go && !earlier_peek(binder, claim.holder) &&
	    hold(binder, sv_format("%s no longer selects the template, but lets go of it only with "
				   "its own next edit",
				   holder)))
		return false;
	/* If it is applied first, it still finds the template's old labels. */
	if (lets_go && earlier_peek(binder, claim.holder) && binder->stored &&
	    sv_policy_selects(claim.holder, binder->stored) &&
	    hold(binder, sv_format("%s lets go of it at once only if it is applied after the "
				   "template; otherwise with its own next edit",
				   holder)))
		return true;
	plan->policy = claim.policy;
	if (may_preempt(binder, claim) &&
	    !hold(binder, sv_format("it is taken from %s only if Karmada runs with the feature "
				    "gate PolicyPreemption, which is off by default",
				    holder)))
		plan->policy = claim.preemptor;
	if (plan->policy)
		return is_active(binder, claim);
	if (sv_at(binder->recorded, "spec", "placement") &&
	    sv_template_is_claimable(plan->template))
		hold(binder, sv_copy("no policy selects the template, so its edits do not arrive"));
	return false;
}

/* Most interpreters use spec.replicas, which the present binding and Works then bear out. */
static bool shows_share_in_spec(const struct binder *binder)
{
	const json_t *spec = sv_at(binder->recorded, "spec");
	if (!sv_integer_at(spec, "replicas") || !json_array_size(sv_at(spec, "clusters")) ||
	    !sv_json_equal(sv_at(spec, "replicas"), sv_at(binder->stored, "spec", "replicas")))
		return false;
	sv_json_each(cluster, sv_at(spec, "clusters")) {
		json_auto_t *manifest = sv_work_record_manifest(
			sv_at(binder->plan->works, sv_text_at(cluster, "name")));
		if (!sv_json_equal(sv_at(manifest, "spec", "replicas"), sv_at(cluster, "replicas")))
			return false;
	}
	return true;
}

static void measure(const struct binder *binder)
{
	struct sv_template_plan *plan = binder->plan;
	const json_t *template = plan->template;
	json_t *spec = sv_at(plan->binding, "spec");
	if (sv_is_unread(template))
		return;
	if (!sv_kind_is_interpreted(binder->premises->records->interpreters, sv_ref_of(template),
				    SV_INTERPRETS_REPLICAS) &&
	    (sv_workload_measure(template, plan->binding) ||
	     !sv_binding_is_workload(plan->binding)))
		return;
	plan->share_in_spec = shows_share_in_spec(binder);
	if (plan->share_in_spec)
		sv_json_copy_member(spec, sv_at(template, "spec"), "replicas");
	else if (!binder->recorded)
		json_object_set_new(spec, "replicas", json_integer(1)); /* any, but some */
	bool undivided = !sv_binding_divides(plan->binding) ||
			 json_array_size(sv_at(spec, "components")) > 1 ||
			 (!plan->edited && !sv_binding_is_workload(plan->binding));
	if (!plan->share_in_spec && !undivided)
		plan->doubt = sv_format("an interpreter may divide the replicas of a %s",
					sv_object_kind(template));
}

static void add_cluster(json_t *binding, const char *name, const json_t *replicas, bool candidate)
{
	json_array_append_new(sv_json_ensure_array_peek(sv_at(binding, "spec"), "clusters"),
			      json_pack("{ss so* so*}", "name", name, "replicas",
					json_deep_copy(replicas), "candidate",
					candidate ? json_true() : NULL));
}

static void schedule(const struct binder *binder)
{
	struct sv_template_plan *plan = binder->plan;
	json_t *binding = plan->binding;
	sv_auto(sv_schedule_clear) struct sv_schedule result =
		sv_schedule_predict(binding, binder->premises->records->members);
	json_object_del(sv_at(binding, "spec"), "clusters");
	sv_json_each_member(member, share, result.shares)
		add_cluster(binding, member, share, false);
	sv_json_each(member, result.candidates)
		add_cluster(binding, json_string_value(member),
			    sv_binding_divides(binding) ? json_null()
							: sv_at(binding, "spec", "replicas"),
			    true);
	plan->needs_room = result.needs_room;
	plan->keeps_shares = result.keeps_shares;
	plan->left_out = json_incref(result.left_out);
	*(result.outcome == SV_SCHEDULE_OPEN ? &plan->open : &plan->fault) = sv_copy(result.reason);
}

/* Unless the binding changes, the scheduler has had its say, even if that was a failure. */
static bool is_due_for_scheduling(const struct binder *binder)
{
	const struct sv_template_plan *plan = binder->plan;
	const json_t *recorded = binder->recorded;
	json_auto_t *lag = sv_binding_lag(recorded, plan->policy);
	return json_array_size(lag) || plan->edited || sv_binding_awaits_scheduler(recorded) ||
	       sv_integer_at(plan->binding, "spec", "replicas") !=
		       sv_integer_at(recorded, "spec", "replicas");
}

static bool opts_out(const json_t *namespace)
{
	sv_auto_free char *skip = sv_lower(sv_object_label(namespace, SKIP_LABEL));
	return sv_equal(skip, "true");
}

/* A Namespace goes to every member, with no policy. */
static void spread_namespace(const struct binder *binder)
{
	struct sv_template_plan *plan = binder->plan;
	const char *name = sv_object_name(plan->template);
	/* Karmada's flags can name further Namespaces to leave alone. */
	bool left_alone = binder->stored && !opts_out(binder->stored) && !plan->works;
	if (left_alone || opts_out(plan->template) || sv_equal(name, "default") ||
	    sv_namespace_is_skipped(name)) {
		plan->frozen = true;
		return;
	}
	plan->binding = sv_binding_for(plan->template);
	sv_json_each_member(member, cluster, binder->premises->records->members)
		if (!sv_object_is_deleting(cluster))
			add_cluster(plan->binding, member, NULL, false);
	plan->frozen =
		!plan->edited && !plan->overridden_anew &&
		hold(binder, sv_copy("Karmada writes a Namespace again only when it is edited, or "
				     "an override policy that names its kind"));
}

static void follow_policy(const struct binder *binder)
{
	struct sv_template_plan *plan = binder->plan;
	bool active = follow_claim(binder);
	if (!active && !binder->recorded && sv_object_is(plan->template, "", "Namespace")) {
		spread_namespace(binder);
		return;
	}
	plan->binding = json_deep_copy(binder->recorded);
	json_object_del(sv_at(plan->binding, "spec"), "requiredBy");
	if (!active) {
		plan->frozen =
			plan->hold && !binder->premises->ignores_holds && !plan->overridden_anew;
		return;
	}
	if (!plan->binding)
		plan->binding = sv_binding_for(plan->template);
	sv_binding_follow(plan->binding, plan->policy);
	measure(binder);
	const char *served = sv_binding_template(plan->binding).api_version;
	if (!plan->doubt && !sv_equal(served, sv_text_at(plan->template, "apiVersion")))
		plan->doubt = sv_format("Karmada reads it as %s; write that version", served);
	if (is_due_for_scheduling(binder))
		schedule(binder);
}

struct sv_template_plan *sv_template_plan_new(const struct sv_premises *premises, const char *key,
					      bool overridden_anew)
{
	const json_t *template = sv_at(premises->inputs->templates, key);
	const json_t *earlier = sv_at(premises->inputs->edited, key);
	const json_t *stored = earlier ? earlier : template;
	struct sv_template_plan *plan = sv_alloc(1, sizeof(*plan));
	*plan = (struct sv_template_plan){template, sv_at(premises->records->works, key),
					  .targets = json_object(), .edited = earlier != NULL,
					  .overridden_anew = overridden_anew};
	follow_policy(&(struct binder){plan, premises, sv_at(premises->records->bindings, key),
				       json_is_null(stored) ? NULL : stored});
	return plan;
}

void sv_template_plan_free(struct sv_template_plan *plan)
{
	json_decref(plan->binding);
	json_decref(plan->targets);
	json_decref(plan->left_out);
	free(plan->hold);
	free(plan->open);
	free(plan->fault);
	free(plan->doubt);
	free(plan->unknown_dependencies);
	free(plan);
}

const json_t *sv_template_plan_policy_peek(const struct sv_template_plan *plan)
{
	return plan->policy || !plan->dependent ? plan->policy : plan->dependent->policy;
}
