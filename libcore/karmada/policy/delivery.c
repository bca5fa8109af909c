#include "karmada/policy/delivery.h"

#include "base/text.h"
#include "karmada/binding.h"
#include "karmada/policy/claim.h"
#include "karmada/policy/manifest.h"
#include "karmada/policy/placement.h"

struct sv_delivery sv_delivery_recorded(const json_t *record)
{
	return (struct sv_delivery){record ? SV_DELIVERED : SV_NOT_DELIVERED,
				    sv_work_record_manifest(record),
				    .suspended = sv_true_at(record, "suspended"),
				    .overwrites = sv_true_at(record, "overwrites")};
}

/* The template's own word goes before its binding's. */
static bool overwrites(const struct sv_template_plan *plan)
{
	const char *own = sv_object_annotation(plan->template, SV_CONFLICT_STAMP);
	return sv_equal(own, "overwrite") ||
	       (!sv_equal(own, "abort") && sv_binding_overwrites(plan->binding));
}

static json_t *predict(const struct sv_forecast *forecast, const struct sv_template_plan *plan,
		       const char *member, json_t *overrides, struct sv_error *err)
{
	json_auto_t *template = json_deep_copy(plan->template);
	/* An override may add to the labels and annotations that only the claim brings. */
	if (plan->policy)
		sv_claim_record(template, plan->policy);
	if (plan->share_in_spec)
		sv_manifest_set_count(template, "replicas",
				      sv_at(plan->targets, member, "replicas"));
	return sv_manifest_predict(
		(struct sv_manifest_inputs){template, plan->binding,
					    sv_at(forecast->premises.records->members, member),
					    &forecast->premises.inputs->policies},
		overrides, err);
}

struct sv_delivery sv_delivery_forecast(const struct sv_forecast *forecast, const char *key,
					const char *member)
{
	const struct sv_template_plan *plan = sv_forecast_peek(forecast, key);
	const json_t *work = sv_at(plan->works, member);
	const json_t *target = sv_at(plan->targets, member);
	/* Karmada writes no Work for a member that is gone, nor for one that it has left. */
	if (plan->frozen || (target ? !sv_at(forecast->premises.records->members, member)
				    : sv_binding_eviction_peek(plan->binding, member) != NULL))
		return sv_delivery_recorded(work);
	if (!target)
		return (struct sv_delivery){SV_NOT_DELIVERED};
	struct sv_delivery delivery = {
		sv_at(target, "candidate") ? SV_PERHAPS_DELIVERED : SV_DELIVERED,
		.overrides = json_array(), .suspended = sv_binding_suspends(plan->binding, member),
		.overwrites = overwrites(plan)};
	if (plan->doubt || sv_is_unread(plan->template))
		return delivery;
	sv_auto_error err = {0};
	delivery.manifest = predict(forecast, plan, member, delivery.overrides, &err);
	if (delivery.manifest)
		return delivery;
	struct sv_delivery stuck = sv_delivery_recorded(work);
	stuck.overrides = delivery.overrides;
	sv_error_copy(&stuck.failure, &err);
	return stuck;
}

void sv_delivery_clear(struct sv_delivery *delivery)
{
	json_decref(delivery->manifest);
	json_decref(delivery->overrides);
	sv_error_clear(&delivery->failure);
}
