#include "support.h"

#include "base/text.h"
#include "judge/readiness/readiness.h"

#define APPS(kind) "apiVersion: apps/v1, kind: " kind ", "
#define CORE(kind) "apiVersion: v1, kind: " kind ", "
#define JOB "apiVersion: batch/v1, kind: Job, "
#define CUSTOM "apiVersion: example.com/v1, kind: Deployment, "
#define CRD "apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, "
#define ONE_POD "replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1, "
#define AVAILABLE "conditions: [{type: Available, status: 'True'}]"
#define WAITING(list, reason)                                                                      \
	"status: {" list ": [{name: app, state: {waiting: {reason: " reason "}}}]}"
#define UNSCHEDULABLE                                                                              \
	"status: {conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable}]}"

static const struct {
	const char *object;
	enum sv_verdict verdict;
	const char *says;
} rows[] = {
	{APPS("Deployment") "status: {" ONE_POD AVAILABLE "}", SV_HEALTHY, ""},
	{APPS("Deployment") "spec: {replicas: 0}, status: {" AVAILABLE "}", SV_HEALTHY, ""},
	{APPS("Deployment") "status: {}", SV_PROGRESSING, "0 of 1 pods created"},
	{APPS("Deployment") "status: {" ONE_POD "}", SV_PROGRESSING, "not available"},
	{APPS("Deployment") "status: {replicas: 2, updatedReplicas: 1, availableReplicas: 1}",
	 SV_PROGRESSING, "2 pods where 1"},
	{APPS("Deployment") "spec: {progressDeadlineSeconds: 9}, status: {" ONE_POD AVAILABLE "}",
	 SV_PROGRESSING, "new ReplicaSet"},
	{APPS("Deployment") "metadata: {generation: 2}, status: {observedGeneration: 1, " ONE_POD
		 AVAILABLE "}",
	 SV_PROGRESSING, "latest change"},
	{APPS("Deployment") "metadata: {deletionTimestamp: now}", SV_PROGRESSING, "being deleted"},
	{APPS("Deployment") "status: {conditions: [{type: Progressing, reason: "
			    "ProgressDeadlineExceeded}]}",
	 SV_UNHEALTHY, "ProgressDeadlineExceeded"},
	{APPS("Deployment") "status: {conditions: [{type: ReplicaFailure, status: 'True', message: "
			    "over quota}]}",
	 SV_PROGRESSING, "over quota"},
	{APPS("StatefulSet") "status: {" ONE_POD "currentReplicas: 1}", SV_HEALTHY, ""},
	{APPS("StatefulSet") "status: {" ONE_POD "currentReplicas: 1, updateRevision: b}",
	 SV_PROGRESSING, "new revision"},
	{APPS("StatefulSet") "spec: {updateStrategy: {type: OnDelete}}", SV_PROGRESSING, "0 of 1"},
	{APPS("StatefulSet") "spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}},"
			     "status: {replicas: 3, readyReplicas: 3, updatedReplicas: 1}",
	 SV_HEALTHY, ""},
	{APPS("StatefulSet") "spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 1}}},"
			     "status: {replicas: 3, readyReplicas: 3, updatedReplicas: 1}",
	 SV_PROGRESSING, "1 of 2 pods updated"},
	{APPS("DaemonSet") "status: {desiredNumberScheduled: 0}", SV_PROGRESSING, "not seen"},
	{APPS("DaemonSet") "status: {observedGeneration: 1}", SV_HEALTHY, ""},
	{APPS("DaemonSet") "status: {observedGeneration: 1, desiredNumberScheduled: 2, "
			   "currentNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: "
			   "1}",
	 SV_PROGRESSING, "1 of 2 pods available"},
	{APPS("ReplicaSet") "status: {" ONE_POD "fullyLabeledReplicas: 1}", SV_HEALTHY, ""},
	{APPS("ReplicaSet") "status: {fullyLabeledReplicas: 1}", SV_PROGRESSING, "available"},
	{JOB "status: {}", SV_PROGRESSING, "not started"},
	{JOB "status: {startTime: now, active: 1}", SV_PROGRESSING, "running"},
	{JOB "status: {startTime: now, conditions: [{type: Failed, status: 'True'}]}", SV_UNHEALTHY,
	 "Failed=True"},
	{CORE("PersistentVolumeClaim") "status: {phase: Bound}", SV_HEALTHY, ""},
	{CORE("PersistentVolumeClaim") "status: {phase: Lost}", SV_UNHEALTHY, "Lost"},
	{CORE("Service") "spec: {type: LoadBalancer, externalIPs: [x]}", SV_HEALTHY, ""},
	{CORE("Service") "spec: {type: LoadBalancer}", SV_PROGRESSING, "no address"},
	{CORE("Pod") "status: {phase: Succeeded}", SV_HEALTHY, ""},
	{CORE("Pod") "status: {phase: Failed, reason: Evicted}", SV_UNHEALTHY, "Evicted"},
	{CORE("Pod") "status: {phase: Running}", SV_PROGRESSING, "not ready"},
	{CORE("Pod") WAITING("containerStatuses", "CrashLoopBackOff"), SV_UNHEALTHY, "CrashLoop"},
	{CORE("Pod") WAITING("initContainerStatuses", "ErrImagePull"), SV_UNHEALTHY,
	 "ErrImagePull"},
	{CORE("Pod") WAITING("containerStatuses", "ContainerCreating"), SV_PROGRESSING, "Pending"},
	{CORE("Pod") "status: {containerStatuses: [{restartCount: 3, state: {terminated: "
		     "{reason: OOMKilled, exitCode: 137}}}]}",
	 SV_UNHEALTHY, "OOMKilled, exit code 137"},
	{CORE("Pod") UNSCHEDULABLE, SV_PROGRESSING, "Unschedulable"},
	{CRD "status: {conditions: [{type: Established, status: 'True'}]}", SV_HEALTHY, ""},
	{CRD "status: {conditions: [{type: NamesAccepted, status: 'False'}]}", SV_UNHEALTHY,
	 "Names"},
	{CRD "status: {}", SV_PROGRESSING, "not established"},
	{CUSTOM "spec: {}", SV_HEALTHY, ""},
	{CUSTOM "status: {conditions: [{type: Ready, status: 'False'}]}", SV_PROGRESSING, "Ready"},
	{CUSTOM "status: {conditions: [{type: Stalled, status: 'True'}]}", SV_UNHEALTHY, "Stalled"},
	{CUSTOM "status: {conditions: [{type: Reconciling, status: 'True'}]}", SV_PROGRESSING,
	 "Reconciling"},
	{CUSTOM "status: {conditions: 5, observedGeneration: x}", SV_HEALTHY, ""},
};

TEST(each_rule)
{
	for (size_t i = 0; i < SV_COUNT(rows); i++) {
		sv_auto_free char *text = sv_format("{%s}", rows[i].object);
		json_auto_t *object = document(text);
		sv_auto_readiness found = sv_readiness_of(object, 60);
		const char *why = sv_buffer_peek(&found.why);
		if (found.verdict != rows[i].verdict || !sv_contains(why, rows[i].says))
			fail_msg("%s is %s: %s", text, sv_verdict_name_peek(found.verdict), why);
	}
}

TEST(kinds_without_state_are_not_read)
{
	assert_false(sv_kind_has_health("", "Secret"));
	assert_false(sv_kind_has_health("policy", "PodDisruptionBudget"));
	assert_true(sv_kind_has_health("example.com", "Secret"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_rule),
		cmocka_unit_test(kinds_without_state_are_not_read),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
