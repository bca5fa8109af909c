#include "judge/health/workload.h"

#include "base/clock.h"
#include "base/text.h"

#define SCHEDULING_GRACE_SECONDS 15

#define status_count(object, key) sv_integer_at(object, "status", key)

bool sv_kind_has_health(const char *group, const char *kind)
{
	if (!*group)
		return sv_one_of(kind, "Pod", "PersistentVolumeClaim", "Service",
				 "ReplicationController");
	if (sv_equal(group, "batch"))
		return sv_equal(kind, "Job");
	return !sv_one_of(group, "rbac.authorization.k8s.io", "admissionregistration.k8s.io",
			  "networking.k8s.io", "storage.k8s.io", "scheduling.k8s.io", "node.k8s.io",
			  "coordination.k8s.io", "discovery.k8s.io", "flowcontrol.apiserver.k8s.io",
			  "autoscaling", "policy");
}

static enum sv_verdict because(enum sv_verdict verdict, struct sv_buffer *why, const char *text)
{
	sv_buffer_add(why, text);
	return verdict;
}

static enum sv_verdict by_condition(enum sv_verdict verdict, struct sv_buffer *why,
				    const json_t *condition)
{
	sv_auto_free char *text = sv_condition_text(condition);
	return because(verdict, why, text);
}

static json_int_t wanted_replicas(const json_t *object)
{
	const json_t *replicas = sv_at(object, "spec", "replicas");
	return replicas ? sv_json_integer(replicas) : 1;
}

static bool lacks(const json_t *object, const char *key, json_int_t wanted, const char *state,
		  struct sv_buffer *why)
{
	json_int_t present = status_count(object, key);
	if (present < wanted)
		sv_buffer_format(why, "%lld of %lld pods %s", (long long)present, (long long)wanted,
				 state);
	return present < wanted;
}

static bool has_extra_pods(const json_t *object, struct sv_buffer *why)
{
	json_int_t present = status_count(object, "replicas");
	json_int_t wanted = wanted_replicas(object);
	if (present > wanted)
		sv_buffer_format(why, "%lld pods where %lld should be", (long long)present,
				 (long long)wanted);
	return present > wanted;
}

static bool cannot_make_pods(const json_t *object, struct sv_buffer *why)
{
	const json_t *failure = sv_object_condition_peek(object, "ReplicaFailure");
	if (sv_condition_holds(failure))
		by_condition(SV_PROGRESSING, why, failure);
	return sv_condition_holds(failure);
}

static enum sv_verdict judge_deployment(const json_t *object, struct sv_buffer *why)
{
	const json_t *progress = sv_object_condition_peek(object, "Progressing");
	if (sv_equal(sv_text_at(progress, "reason"), "ProgressDeadlineExceeded"))
		return because(SV_UNHEALTHY, why, "ProgressDeadlineExceeded");

	json_int_t wanted = wanted_replicas(object);
	if (status_count(object, "updatedReplicas") < wanted && cannot_make_pods(object, why))
		return SV_PROGRESSING;
	if (lacks(object, "replicas", wanted, "created", why) ||
	    lacks(object, "updatedReplicas", wanted, "updated", why) ||
	    has_extra_pods(object, why) ||
	    lacks(object, "availableReplicas", wanted, "available", why) ||
	    lacks(object, "readyReplicas", wanted, "ready", why))
		return SV_PROGRESSING;

	/* Without a deadline the controller sets no Progressing condition. */
	json_int_t deadline = sv_integer_at(object, "spec", "progressDeadlineSeconds");
	if (deadline && deadline != INT32_MAX &&
	    !(sv_condition_holds(progress) &&
	      sv_equal(sv_text_at(progress, "reason"), "NewReplicaSetAvailable")))
		return because(SV_PROGRESSING, why,
			       sv_true_at(object, "spec", "paused")
				       ? "its rollout is paused"
				       : "its new ReplicaSet is not available yet");
	if (!sv_condition_holds(sv_object_condition_peek(object, "Available")))
		return because(SV_PROGRESSING, why, "not available yet");
	return SV_HEALTHY;
}

static enum sv_verdict judge_stateful_set(const json_t *object, struct sv_buffer *why)
{
	const json_t *strategy = sv_at(object, "spec", "updateStrategy");
	if (sv_equal(sv_text_at(strategy, "type"), "OnDelete"))
		return SV_HEALTHY;
	json_int_t wanted = wanted_replicas(object);
	if (lacks(object, "replicas", wanted, "created", why) ||
	    lacks(object, "readyReplicas", wanted, "ready", why) || has_extra_pods(object, why))
		return SV_PROGRESSING;

	const json_t *partition = sv_at(strategy, "rollingUpdate", "partition");
	if (partition) {
		json_int_t held = sv_json_integer(partition);
		json_int_t due = held >= 0 && held < wanted ? wanted - held : 0;
		return lacks(object, "updatedReplicas", due, "updated", why) ? SV_PROGRESSING
									     : SV_HEALTHY;
	}
	if (lacks(object, "currentReplicas", wanted, "at one revision", why))
		return SV_PROGRESSING;
	if (!sv_equal(sv_text_at(object, "status", "currentRevision"),
		      sv_text_at(object, "status", "updateRevision")))
		return because(SV_PROGRESSING, why, "its pods are not at the new revision yet");
	return SV_HEALTHY;
}

static enum sv_verdict judge_daemon_set(const json_t *object, struct sv_buffer *why)
{
	if (!sv_at(object, "status", "observedGeneration"))
		return because(SV_PROGRESSING, why, "its controller has not seen it yet");
	json_int_t wanted = status_count(object, "desiredNumberScheduled");
	bool short_of_pods = lacks(object, "currentNumberScheduled", wanted, "scheduled", why) ||
			     lacks(object, "updatedNumberScheduled", wanted, "updated", why) ||
			     lacks(object, "numberAvailable", wanted, "available", why) ||
			     lacks(object, "numberReady", wanted, "ready", why);
	return short_of_pods ? SV_PROGRESSING : SV_HEALTHY;
}

static enum sv_verdict judge_replica_set(const json_t *object, struct sv_buffer *why)
{
	json_int_t wanted = wanted_replicas(object);
	bool unfinished = cannot_make_pods(object, why) ||
			  lacks(object, "fullyLabeledReplicas", wanted, "created", why) ||
			  lacks(object, "availableReplicas", wanted, "available", why) ||
			  lacks(object, "readyReplicas", wanted, "ready", why) ||
			  has_extra_pods(object, why);
	return unfinished ? SV_PROGRESSING : SV_HEALTHY;
}

static enum sv_verdict judge_job(const json_t *object, struct sv_buffer *why)
{
	const json_t *failed = sv_object_condition_peek(object, "Failed");
	if (sv_condition_holds(failed))
		return by_condition(SV_UNHEALTHY, why, failed);
	if (sv_at(object, "status", "startTime") ||
	    sv_condition_holds(sv_object_condition_peek(object, "Complete")))
		return SV_HEALTHY;
	return because(SV_PROGRESSING, why, "not started yet");
}

static enum sv_verdict judge_claim(const json_t *object, struct sv_buffer *why)
{
	const char *phase = sv_text_at(object, "status", "phase");
	if (sv_equal(phase, "Bound"))
		return SV_HEALTHY;
	sv_buffer_format(why, "%s, not Bound", sv_or(phase, "Pending"));
	return SV_PROGRESSING;
}

static enum sv_verdict judge_service(const json_t *object, struct sv_buffer *why)
{
	if (sv_equal(sv_text_at(object, "spec", "type"), "LoadBalancer") &&
	    !*sv_text_at(object, "spec", "clusterIP"))
		return because(SV_PROGRESSING, why, "it has no cluster IP yet");
	return SV_HEALTHY;
}

static enum sv_verdict judge_definition(const json_t *object, struct sv_buffer *why)
{
	const json_t *names = sv_object_condition_peek(object, "NamesAccepted");
	const json_t *established = sv_object_condition_peek(object, "Established");
	if (sv_equal(sv_text_at(names, "status"), "False"))
		return by_condition(SV_UNHEALTHY, why, names);
	if (sv_condition_holds(established))
		return SV_HEALTHY;
	if (established && !sv_equal(sv_text_at(established, "reason"), "Installing"))
		return by_condition(SV_UNHEALTHY, why, established);
	return because(SV_PROGRESSING, why, "not established yet");
}

static enum sv_verdict judge_by_readiness(const json_t *object, struct sv_buffer *why)
{
	const json_t *ready = sv_object_condition_peek(object, "Ready");
	return ready && !sv_condition_holds(ready) ? by_condition(SV_PROGRESSING, why, ready)
						   : SV_HEALTHY;
}

static bool container_fails(const json_t *container, struct sv_buffer *why)
{
	const char *waiting = sv_text_at(container, "state", "waiting", "reason");
	const json_t *ended = sv_at(container, "state", "terminated");
	const char *name = sv_text_at(container, "name");
	if (sv_one_of(waiting, "ImagePullBackOff", "ErrImagePull", "ErrImageNeverPull",
		      "InvalidImageName")) {
		sv_buffer_format(why, "container %s is in %s (%s)", name, waiting,
				 sv_text_at(container, "image"));
	} else if (sv_one_of(waiting, "CreateContainerConfigError", "CreateContainerError",
			     "RunContainerError")) {
		sv_buffer_format(why, "container %s is in %s (%s)", name, waiting,
				 sv_text_at(container, "state", "waiting", "message"));
	} else if (sv_equal(waiting, "CrashLoopBackOff")) {
		sv_buffer_format(why, "container %s is in %s", name, waiting);
		ended = sv_at(container, "lastState", "terminated");
		if (ended)
			sv_buffer_format(why, " (%s, exit code %lld)", sv_text_at(ended, "reason"),
					 (long long)sv_integer_at(ended, "exitCode"));
	} else if (sv_integer_at(ended, "exitCode") && sv_integer_at(container, "restartCount")) {
		/* A crash loop looks like this between two back-offs. */
		sv_buffer_format(why, "container %s keeps exiting (%s, exit code %lld)", name,
				 sv_text_at(ended, "reason"),
				 (long long)sv_integer_at(ended, "exitCode"));
	} else {
		return false;
	}
	return true;
}

static json_t *unschedulable_peek(const json_t *pod)
{
	json_t *scheduled = sv_object_condition_peek(pod, "PodScheduled");
	return sv_equal(sv_text_at(scheduled, "reason"), "Unschedulable") ? scheduled : NULL;
}

enum sv_verdict sv_pod_judge(const json_t *pod, struct sv_buffer *why)
{
	const char *phase = sv_text_at(pod, "status", "phase");
	if (sv_equal(phase, "Succeeded") ||
	    (sv_equal(phase, "Running") &&
	     sv_condition_holds(sv_object_condition_peek(pod, "Ready"))))
		return SV_HEALTHY;
	static const char *const lists[] = {"initContainerStatuses", "containerStatuses"};
	for (size_t i = 0; i < SV_COUNT(lists); i++) {
		sv_json_each(container, sv_at(pod, "status", lists[i]))
			if (container_fails(container, why))
				return SV_UNHEALTHY;
	}
	if (unschedulable_peek(pod))
		return by_condition(SV_PROGRESSING, why, unschedulable_peek(pod));
	if (sv_equal(phase, "Running"))
		return because(SV_PROGRESSING, why, "running but not ready");
	sv_buffer_format(why, "in phase %s", sv_or(phase, "Pending"));
	if (*sv_text_at(pod, "status", "reason"))
		sv_buffer_format(why, " (%s)", sv_text_at(pod, "status", "reason"));
	return SV_PROGRESSING;
}

/* Nothing replaces a pod that has no controller. kstatus passes one that failed; we do not. */
static enum sv_verdict judge_bare_pod(const json_t *pod, int64_t now, struct sv_buffer *why)
{
	enum sv_verdict verdict = sv_pod_judge(pod, why);
	int64_t created = 0;
	sv_time_parse(sv_text_at(pod, "metadata", "creationTimestamp"), &created);
	if (sv_equal(sv_text_at(pod, "status", "phase"), "Failed") ||
	    (unschedulable_peek(pod) && now - created > SCHEDULING_GRACE_SECONDS))
		return SV_UNHEALTHY;
	return verdict;
}

static const struct kind_rule {
	const char *group;
	const char *kind;
	enum sv_verdict (*judge)(const json_t *object, struct sv_buffer *why);
	bool has_pods;
} rules[] = {
	{"apps", "Deployment", judge_deployment, true},
	{"apps", "StatefulSet", judge_stateful_set, true},
	{"apps", "DaemonSet", judge_daemon_set, true},
	{"apps", "ReplicaSet", judge_replica_set, true},
	{"batch", "Job", judge_job, true},
	{"", "ReplicationController", judge_replica_set, false},
	{"", "PersistentVolumeClaim", judge_claim, false},
	{"", "Service", judge_service, false},
	{"apiextensions.k8s.io", "CustomResourceDefinition", judge_definition, false},
};

static const struct kind_rule *rule_for(const json_t *object)
{
	static const struct kind_rule fallback = {.judge = judge_by_readiness};
	for (size_t i = 0; i < SV_COUNT(rules); i++)
		if (sv_object_is(object, rules[i].group, rules[i].kind))
			return &rules[i];
	return &fallback;
}

enum sv_verdict sv_workload_judge(const json_t *object, int64_t now, struct sv_buffer *why)
{
	if (sv_object_is_deleting(object))
		return because(SV_PROGRESSING, why, "it is being deleted");
	const json_t *observed = sv_at(object, "status", "observedGeneration");
	const json_t *generation = sv_at(object, "metadata", "generation");
	if (json_is_number(observed) && generation && !sv_json_equal(observed, generation))
		return because(SV_PROGRESSING, why,
			       "its controller has not seen the latest change");

	sv_json_each(condition, sv_at(object, "status", "conditions")) {
		const char *type = sv_text_at(condition, "type");
		if (sv_condition_holds(condition) && sv_one_of(type, "Reconciling", "Stalled"))
			return by_condition(sv_equal(type, "Stalled") ? SV_UNHEALTHY
								      : SV_PROGRESSING,
					    why, condition);
	}
	if (sv_object_is(object, "", "Pod"))
		return judge_bare_pod(object, now, why);
	return rule_for(object)->judge(object, why);
}

json_t *sv_workload_selector_peek(const json_t *object)
{
	return rule_for(object)->has_pods ? sv_at(object, "spec", "selector") : NULL;
}
