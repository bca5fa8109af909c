#include "karmada/policy/forecast.h"

#include "base/text.h"
#include "karmada/policy/affinity.h"
#include "karmada/policy/dependencies.h"
#include "karmada/policy/interpreters.h"
#include "karmada/policy/placement.h"

static void release(void *plan)
{
	sv_template_plan_free(plan);
}

void sv_forecast_clear(struct sv_forecast *forecast)
{
	sv_map_clear(&forecast->plans, release);
}

const struct sv_template_plan *sv_forecast_peek(const struct sv_forecast *forecast, const char *key)
{
	static const struct sv_template_plan nothing;
	const struct sv_template_plan *plan = sv_map_get_peek(&forecast->plans, key);
	return plan ? plan : &nothing;
}

/* The versions of the edited override policies: `old` gains the server's, and `new` the others. */
static void gather_edited_overrides(const struct sv_karmada_inputs *inputs, struct sv_policies *old,
				    struct sv_policies *new)
{
	sv_json_each_member(key, policy, inputs->edited)
		if (sv_policy_role_of(sv_ref_of(policy)) == SV_OVERRIDE_POLICY)
			sv_policies_add(old, policy);
	sv_json_each_member(id, policy, inputs->policies.by_id) {
		sv_auto_free char *key = sv_ref_key(sv_ref_of(policy));
		if (sv_at(inputs->edited, key))
			sv_policies_add(new, policy);
	}
}

/* A policy without selectors applies to Namespaces too, but its edit does not wake them. */
static bool is_woken_by(const struct sv_policies *edited, const json_t *template)
{
	sv_auto_free struct sv_policy_match *matches =
		sv_policies_selecting(edited, SV_OVERRIDE_POLICY, template);
	for (const struct sv_policy_match *match = matches; match->policy; match++)
		if (!sv_object_is(template, "", "Namespace") ||
		    json_array_size(sv_at(match->policy, "spec", "resourceSelectors")))
			return true;
	return false;
}

static json_t *dependencies_of(const struct sv_forecast *forecast, struct sv_template_plan *plan)
{
	struct sv_ref ref = sv_ref_of(plan->template);
	bool interpreted = sv_kind_is_interpreted(forecast->premises.records->interpreters, ref,
						  SV_INTERPRETS_DEPENDENCIES);
	if (!interpreted && !plan->frozen && !sv_is_unread(plan->template))
		return sv_dependencies_of(plan->template);
	json_t *recorded = sv_dependencies_recorded(plan->binding);
	if (interpreted && !plan->frozen && (plan->edited || !recorded))
		plan->unknown_dependencies =
			sv_format("an interpreter may find the dependencies of a %s", ref.kind);
	return recorded;
}

static void take_along(struct sv_template_plan *needed, const struct sv_template_plan *dependent)
{
	if (!needed || !needed->template)
		return;
	if (!needed->binding)
		needed->binding = sv_binding_for(needed->template);
	json_t *spec = sv_at(needed->binding, "spec");
	json_array_append_new(
		sv_json_ensure_array_peek(spec, "requiredBy"),
		json_pack("{sO*}", "clusters", sv_at(dependent->binding, "spec", "clusters")));
	/* Without a policy of its own, it overwrites if any of its dependents does. */
	if (!sv_at(spec, "placement") &&
	    (!needed->dependent || sv_binding_overwrites(dependent->binding)))
		sv_json_mirror_member(spec, sv_at(dependent->binding, "spec"),
				      "conflictResolution");
	if (!needed->dependent)
		needed->dependent = dependent;
	/* Its binding then follows its edits, with a policy or without. */
	needed->frozen = false;
}

static void take_selected(const struct sv_forecast *forecast, const json_t *dependency,
			  const struct sv_template_plan *dependent)
{
	struct sv_ref wanted = sv_ref_from_json(dependency);
	for (size_t i = 0; i < forecast->plans.count; i++) {
		struct sv_template_plan *other = forecast->plans.values[i];
		if (sv_equal(sv_object_kind(other->template), wanted.kind) &&
		    sv_equal(sv_object_namespace(other->template), wanted.namespace) &&
		    sv_labels_selected(sv_at(dependency, "labelSelector"), other->template))
			take_along(other, dependent);
	}
}

static void take_dependencies(const struct sv_forecast *forecast, struct sv_template_plan *plan)
{
	json_auto_t *dependencies = dependencies_of(forecast, plan);
	sv_json_each(dependency, dependencies) {
		sv_auto_free char *key = sv_ref_key(sv_ref_from_json(dependency));
		if (sv_at(dependency, "labelSelector"))
			take_selected(forecast, dependency, plan);
		else
			take_along(sv_map_get_peek(&forecast->plans, key), plan);
	}
}

static void add_targets(json_t *targets, const json_t *holder)
{
	sv_json_each(cluster, sv_at(holder, "clusters")) {
		const json_t *known = json_object_get(targets, sv_text_at(cluster, "name"));
		if (!known || sv_at(known, "candidate"))
			json_object_set(targets, sv_text_at(cluster, "name"), cluster);
	}
}

struct sv_forecast sv_forecast_make(struct sv_premises premises)
{
	struct sv_forecast forecast = {premises};
	sv_auto(sv_policies_clear) struct sv_policies old = {0};
	sv_auto(sv_policies_clear) struct sv_policies new = {0};
	gather_edited_overrides(premises.inputs, &old, &new);
	sv_json_each_member(key, template, premises.inputs->templates) {
		bool woken = is_woken_by(&old, template) || is_woken_by(&new, template);
		sv_map_put(&forecast.plans, key, sv_template_plan_new(&premises, key, woken));
	}
	for (size_t i = 0; i < forecast.plans.count; i++) {
		struct sv_template_plan *plan = forecast.plans.values[i];
		if (*sv_object_namespace(plan->binding) &&
		    sv_true_at(plan->binding, "spec", "propagateDeps"))
			take_dependencies(&forecast, plan);
	}
	for (size_t i = 0; i < forecast.plans.count; i++) {
		struct sv_template_plan *plan = forecast.plans.values[i];
		add_targets(plan->targets, sv_at(plan->binding, "spec"));
		sv_json_each(dependent, sv_at(plan->binding, "spec", "requiredBy"))
			add_targets(plan->targets, dependent);
	}
	return forecast;
}
