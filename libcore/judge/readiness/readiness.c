#include "judge/readiness/readiness.h"

#include "base/text.h"
#include "judge/readiness/rules.h"
#include "judge/readiness/times.h"

static const struct kind_rule {
	const char *group;
	const char *kind;
	void (*judge)(const json_t *object, int64_t now, struct sv_readiness *state);
	bool observes; /* its status.observedGeneration follows each edit */
} rules[] = {
	{"apps", "Deployment", sv_judge_deployment, true},
	{"apps", "StatefulSet", sv_judge_stateful_set, true},
	{"apps", "DaemonSet", sv_judge_daemon_set, true},
	{"apps", "ReplicaSet", sv_judge_replica_set, true},
	{"batch", "Job", sv_judge_job},
	{"batch", "CronJob", sv_judge_cron_job},
	{"", "ReplicationController", sv_judge_replica_set, true},
	{"", "Pod", sv_judge_bare_pod},
	{"", "PersistentVolumeClaim", sv_judge_claim},
	{"", "Service", sv_judge_service},
	{"networking.k8s.io", "Ingress", sv_judge_ingress},
	{"autoscaling", "HorizontalPodAutoscaler", sv_judge_autoscaler},
	{"apiregistration.k8s.io", "APIService", sv_judge_api_service},
	{"apiextensions.k8s.io", "CustomResourceDefinition", sv_judge_definition},
};

static const struct kind_rule *rule_peek(const char *group, const char *kind)
{
	for (size_t i = 0; i < SV_COUNT(rules); i++)
		if (sv_equal(group, rules[i].group) && sv_equal(kind, rules[i].kind))
			return &rules[i];
	return NULL;
}

bool sv_kind_has_health(const char *group, const char *kind)
{
	return rule_peek(group, kind) ||
	       !sv_one_of(group, "", "batch", "rbac.authorization.k8s.io",
			  "admissionregistration.k8s.io", "networking.k8s.io", "storage.k8s.io",
			  "scheduling.k8s.io", "node.k8s.io", "coordination.k8s.io",
			  "discovery.k8s.io", "flowcontrol.apiserver.k8s.io", "autoscaling",
			  "policy");
}

bool sv_kind_only_notes(const char *group, const char *kind)
{
	const struct kind_rule *rule = rule_peek(group, kind);
	return rule && rule->judge == sv_judge_ingress;
}

static void judge_deletion(const json_t *object, struct sv_readiness *state)
{
	sv_auto_free char *finalizers = sv_json_join(sv_at(object, "metadata", "finalizers"), ", ");
	sv_readiness_set(state, SV_PROGRESSING, "it is being deleted%s%s",
			 *finalizers ? ", and waits for " : "", finalizers);
	state->since = sv_instant_at(object, "metadata", "deletionTimestamp");
}

/* Finished Jobs come and go: their TTL deletes them, and an Ingress never gives a verdict. */
static bool may_go(const json_t *object, const struct kind_rule *rule)
{
	if (rule && rule->judge == sv_judge_job)
		return sv_condition_holds(sv_object_condition_peek(object, "Complete"));
	return rule && rule->judge == sv_judge_ingress;
}

static bool is_unseen(const json_t *object)
{
	const json_t *observed = sv_at(object, "status", "observedGeneration");
	return json_is_number(observed) &&
	       sv_json_integer(observed) < sv_integer_at(object, "metadata", "generation");
}

struct sv_readiness sv_readiness_of(const json_t *object, int64_t now)
{
	struct sv_readiness state = {SV_HEALTHY};
	sv_auto_free char *group = sv_group_of(sv_text_at(object, "apiVersion"));
	const struct kind_rule *rule = rule_peek(group, sv_object_kind(object));
	if (sv_object_is_deleting(object) && !may_go(object, rule))
		judge_deletion(object, &state);
	else if (!rule)
		sv_judge_custom(object, now, &state);
	else if (rule->observes && is_unseen(object))
		sv_readiness_unseen(&state, object);
	else
		rule->judge(object, now, &state);
	return state;
}
