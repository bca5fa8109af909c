#include "judge/health/liveness.h"

#include "base/clock.h"
#include "base/text.h"
#include "judge/health/suggest.h"

static void suggest_reports(json_t *cause, const struct sv_cluster *cluster)
{
	sv_auto_free char *namespace = sv_shell_word(cluster->namespace);
	sv_auto_free char *label =
		sv_format("healthcheckreport.projectsveltos.io/cluster-name=%s", cluster->name);
	sv_auto_free char *selector = sv_shell_word(label);
	/* Not whole: a report can hold the objects that it is about. */
	sv_cause_suggest(cause,
			 "kubectl get healthcheckreports.lib.projectsveltos.io -n %s -l %s -o "
			 "'custom-columns=CHECK:.spec.healthCheckName,"
			 "OBJECTS:.spec.resourceStatuses[*].objectRef.name,"
			 "HEALTH:.spec.resourceStatuses[*].healthStatus'",
			 namespace, selector);
}

static void blame_condition(const struct sv_cluster *cluster, const json_t *condition,
			    int64_t otherwise_since, struct sv_health *health)
{
	const char *type = sv_text_at(condition, "type");
	bool addons = sv_starts(type, "Addons");
	/* The summaries' own items say why, with their sources' Secrets scrubbed. */
	const char *message =
		addons ? "not every add-on is provisioned" : sv_text_at(condition, "message");
	bool failed = sv_equal(sv_text_at(condition, "status"), "False");
	json_t *cause = sv_health_cause_peek(
		health, failed ? SV_UNHEALTHY : SV_UNKNOWN, "LivenessCheck", "%s %s%s%s", type,
		failed ? "fails" : "has no verdict", *message ? ": " : "", message);
	/* Sveltos sets it at each evaluation, so the failure may be older. */
	sv_cause_since(cause, sv_time_or(sv_time_of(sv_text_at(condition, "lastTransitionTime")),
					 otherwise_since));
	if (addons)
		sv_suggest_for_cluster(cause, "health", cluster);
	else
		suggest_reports(cause, cluster);
}

void sv_liveness_judge(const struct sv_health_facts *facts, const json_t *check,
		       const struct sv_cluster *cluster, const json_t *result,
		       struct sv_health *health)
{
	/* The status is written for every cluster, and so tells nothing of this one. */
	int64_t asked_at = sv_later(sv_object_writes(check).edit, cluster->writes.edit);
	if (!cluster->pull)
		asked_at = sv_later(asked_at, cluster->writes.status);

	const json_t *deployment = sv_at(result, "clusterInfo");
	if (sv_starts(sv_text_at(deployment, "status"), "Failed")) {
		json_t *cause = sv_health_cause_peek(health, SV_FAILED, "DeployFailed",
						     "the check could not be set up: %s",
						     sv_text_at(deployment, "failureMessage"));
		sv_cause_since(cause, asked_at);
		sv_suggest_kubectl(cause, "describe", sv_ref_of(check));
	}
	if (!json_array_size(sv_at(result, "conditions"))) {
		bool expected =
			!cluster->paused && json_array_size(sv_at(check, "spec", "livenessChecks"));
		json_t *cause = sv_health_await_peek(health, facts, asked_at, expected, "NoStatus",
						     "it has no result yet");
		sv_suggest_kubectl(cause, "describe", sv_ref_of(check));
	}
	sv_json_each(condition, sv_at(result, "conditions"))
		if (!sv_condition_holds(condition))
			blame_condition(cluster, condition, asked_at, health);
}
