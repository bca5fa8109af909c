/* The built-in kinds that offer something to others, and have no pods. */
#include "base/text.h"
#include "doc/json_text.h"
#include "judge/readiness/rules.h"

static bool is_false(const json_t *condition)
{
	return sv_equal(sv_text_at(condition, "status"), "False");
}

static bool has_address(const json_t *object)
{
	return json_array_size(sv_at(object, "status", "loadBalancer", "ingress"));
}

void sv_judge_service(const json_t *object, int64_t now, struct sv_readiness *state)
{
	(void)now;
	if (!sv_equal(sv_text_at(object, "spec", "type"), "LoadBalancer") || has_address(object) ||
	    json_array_size(sv_at(object, "spec", "externalIPs")))
		return;
	sv_readiness_set(state, SV_PROGRESSING, "its load balancer has no address");
	state->needs = SV_NEEDS_EVENTS;
}

/* Many ingress controllers serve an Ingress and never publish an address. */
void sv_judge_ingress(const json_t *object, int64_t now, struct sv_readiness *state)
{
	(void)now;
	if (!has_address(object))
		sv_readiness_set(state, SV_HEALTHY,
				 "it has no address, so perhaps no ingress controller serves it");
}

void sv_judge_api_service(const json_t *object, int64_t now, struct sv_readiness *state)
{
	(void)now;
	const json_t *available = sv_object_condition_peek(object, "Available");
	if (!available) {
		sv_readiness_set(state, SV_PROGRESSING, "not available yet");
	} else if (!sv_condition_holds(available)) {
		/* It lacks these while its server starts. */
		bool starting = sv_one_of(sv_text_at(available, "reason"), "MissingEndpoints",
					  "EndpointsNotFound", "ServiceNotFound");
		sv_readiness_by_condition(state, starting ? SV_PROGRESSING : SV_UNHEALTHY,
					  available);
	}
}

void sv_judge_definition(const json_t *object, int64_t now, struct sv_readiness *state)
{
	(void)now;
	const json_t *names = sv_object_condition_peek(object, "NamesAccepted");
	const json_t *established = sv_object_condition_peek(object, "Established");
	if (is_false(names))
		sv_readiness_by_condition(state, SV_UNHEALTHY, names);
	else if (sv_condition_holds(established))
		return;
	else if (established && !sv_equal(sv_text_at(established, "reason"), "Installing"))
		sv_readiness_by_condition(state, SV_UNHEALTHY, established);
	else
		sv_readiness_set(state, SV_PROGRESSING, "not established yet");
}

/* A new autoscaler has no metrics for its first minutes, so only time makes this a failure. */
void sv_judge_autoscaler(const json_t *object, int64_t now, struct sv_readiness *state)
{
	(void)now;
	/* autoscaling/v1 has no field for them. */
	const char *text =
		sv_object_annotation(object, "autoscaling.alpha.kubernetes.io/conditions");
	sv_auto_error ignored = {0};
	json_auto_t *annotated = *text ? sv_json_parse(text, strlen(text), &ignored) : NULL;
	sv_json_each(condition, annotated ? annotated : sv_at(object, "status", "conditions")) {
		const char *reason = sv_text_at(condition, "reason");
		bool rests = sv_equal(reason, "ScalingDisabled") || sv_starts(reason, "Backoff");
		if (sv_one_of(sv_text_at(condition, "type"), "AbleToScale", "ScalingActive") &&
		    is_false(condition) && !rests) {
			sv_readiness_by_condition(state, SV_PROGRESSING, condition);
			return;
		}
	}
}
