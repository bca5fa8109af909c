"""What `health` makes of one deployed object, with its pods, Events and times."""

import copy
import json
from datetime import UTC, datetime, timedelta

import pytest
from test_verdicts import FLEET, MEMBERS, change, merged, save

from support.deploy import content_hash

WEEK = 7 * 24 * 60
LABELS = {"app": "web"}
TEMPLATE = {"spec": {"containers": [{"name": "app", "image": "app:2"}]}}


def ago(minutes):
    taken = datetime(2026, 3, 2, 9, 30, tzinfo=UTC)
    return (taken - timedelta(minutes=minutes)).strftime("%Y-%m-%dT%H:%M:%SZ")


def condition(text, minutes, message=""):
    kind, status, reason = (*text.replace("=", " ").split(), "")[:3]
    times = {"lastTransitionTime": ago(minutes), "lastUpdateTime": ago(minutes)}
    return {"type": kind, "status": status, "reason": reason, "message": message, **times}


def thing(api_version, kind, spec, *conditions, edited=None, written=None, **status):
    """Made five weeks ago. `edited` and `written` date its spec and its status."""
    writes = [{"time": ago(5 * WEEK if edited is None else edited), "fieldsV1": {"f:spec": {}}}]
    if written is not None:
        writes.append({"time": ago(written), "subresource": "status"})
    metadata = {"namespace": "shop", "name": "web", "uid": "web", "managedFields": writes}
    metadata |= {"creationTimestamp": ago(5 * WEEK), "generation": 1 if edited is None else 2}
    status |= {"conditions": list(conditions)} if conditions else {}
    identity = {"apiVersion": api_version, "kind": kind, "metadata": metadata}
    return identity | {"spec": spec, "status": status}


def workload(kind, ready, *conditions, spec=None, **more):
    """Three pods, all of them made and updated unless `more` says otherwise."""
    spec = {"selector": {"matchLabels": LABELS}, "template": TEMPLATE, **(spec or {})}
    if kind == "DaemonSet":
        counts = ("desiredNumberScheduled", "currentNumberScheduled", "updatedNumberScheduled")
        status = {"numberReady": ready, "numberAvailable": ready, "observedGeneration": 2}
    else:
        counts = ("replicas", "updatedReplicas", "currentReplicas")
        status = {"readyReplicas": ready, "availableReplicas": ready}
        spec["replicas"] = 3
    return thing("apps/v1", kind, spec, *conditions, **dict.fromkeys(counts, 3) | status | more)


def job(*conditions, spec=None, **status):
    spec = {"selector": {"matchLabels": LABELS}, **(spec or {})}
    return thing("batch/v1", "Job", spec, *conditions, **{"startTime": ago(WEEK), **status})


def cron_job(scheduled, succeeded, spec=None, **more):
    times = {"lastScheduleTime": ago(scheduled), "lastSuccessfulTime": ago(succeeded)}
    return thing("batch/v1", "CronJob", {"schedule": "0 2 * * *", **(spec or {})}, **times, **more)


def pod(owner, minutes, state="unready", made=None, image="app:2"):
    """It has been in that state for so long."""
    kind, name = owner.split("/")
    container = {"name": "app", "image": image, "state": {"running": {}}}
    status = {"phase": "Running", "conditions": [condition("Ready=False", minutes)]}
    if state == "ready":
        status["conditions"] = [condition("Ready=True", minutes)]
    elif state == "unschedulable":
        refusal = condition("PodScheduled=False Unschedulable", minutes, "Insufficient cpu")
        status = {"phase": "Pending", "conditions": [refusal]}
    elif state == "failed":
        status["phase"] = "Failed"
        container["state"] = {"terminated": {"reason": "Error", "exitCode": 3}}
    elif state != "unready":
        status["phase"] = "Running" if state == "CrashLoopBackOff" else "Pending"
        container["state"] = {"waiting": {"reason": state}}
    metadata = {"namespace": "shop", "name": f"{name}-{state.lower()}-{minutes}", "labels": LABELS}
    metadata["ownerReferences"] = [{"kind": kind, "name": name}]
    metadata["creationTimestamp"] = ago(minutes if made is None else made)
    spec = {"containers": [{"name": "app", "image": image}]}
    status["containerStatuses"] = [] if state == "unschedulable" else [container]
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec, "status": status}


def restarted(owner, restarts, ran, up, code=1):
    """Ready for `up` minutes, after a run of `ran` minutes."""
    ready = pod(owner, up, "ready", made=60)
    last = {"startedAt": ago(up + ran + 1), "finishedAt": ago(up + 1), "exitCode": code}
    ready["status"]["containerStatuses"][0] |= {
        **{"ready": True, "restartCount": restarts, "state": {"running": {"startedAt": ago(up)}}},
        "lastState": {"terminated": {"reason": "Error" if code else "Completed", **last}},
    }
    return ready


def scaled(live):
    """The server does not date a write to the scale subresource."""
    live["metadata"]["managedFields"].append({"subresource": "scale", "fieldsV1": {"f:spec": {}}})
    return live


def event(about, reason, message, first=50, last=1, **subject):
    kind, name = about.split("/")
    return {
        "apiVersion": "v1",
        "kind": "Event",
        "metadata": {"namespace": "shop", "name": f"{name}.{reason}"},
        "involvedObject": {"kind": kind, "name": name, **subject},
        **{"type": "Warning", "reason": reason, "message": message},
        **{"firstTimestamp": ago(first), "lastTimestamp": ago(last)},
    }


def storage_class(mode):
    identity = {"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass"}
    return identity | {"metadata": {"name": "disks"}, "volumeBindingMode": mode}


def widget(*conditions, **more):
    return thing("example.com/v1", "Widget", {}, *conditions, **more)


def scaler(reason, minutes):
    inactive = condition(f"ScalingActive=False {reason}", minutes)
    return thing("autoscaling/v2", "HorizontalPodAutoscaler", {}, inactive)


def api_service(reason):
    unavailable = condition(f"Available=False {reason}", 1)
    service = thing("apiregistration.k8s.io/v1", "APIService", {}, unavailable)
    return merged(service, {"metadata": {"namespace": None}})


REPLICA, MEMBER, DAEMON, RUN = "ReplicaSet/web-5d", "StatefulSet/web", "DaemonSet/web", "Job/web"
ROLLED = condition("Progressing=True NewReplicaSetAvailable", 4 * WEEK)
DOWN = condition("Available=False", WEEK)
UP = condition("Available=True", WEEK)
STIRRED = workload("Deployment", 3, ROLLED, UP, written=0)
ON_DELETE = {"updateStrategy": {"type": "OnDelete"}}
CLAIM = thing("v1", "PersistentVolumeClaim", {"storageClassName": "disks"}, phase="Pending")
BALANCED = thing("v1", "Service", {"type": "LoadBalancer"})
ACTIVE = {"active": [{"name": "web-29"}]}
DELETED = {"metadata": {"deletionTimestamp": ago(30)}}
STUCK = "Unhealthy WorkloadStuck"
BROKEN = "Unhealthy WorkloadUnhealthy"
GOING = "Progressing WorkloadProgressing"
RESTING = "Suspended WorkloadSuspended"

# The objects, the first of which is deployed; the outcome; minutes since; what the report says.
CASES = {
    "down for a week": (
        [workload("Deployment", 0, ROLLED, DOWN), pod(REPLICA, WEEK)],
        *(STUCK, WEEK, "running but not ready; stuck, with no progress for 15m"),
    ),
    "down for a week, with new pods all the time": (
        [workload("Deployment", 0, ROLLED, DOWN), pod(REPLICA, 2)],
        *(STUCK, WEEK, "health --logs -c fleet/edge"),
    ),
    "down for a week, and just edited": (
        [workload("Deployment", 0, ROLLED, DOWN, edited=2), pod(REPLICA, WEEK)],
        *(GOING, 2, ""),
    ),
    "an old workload whose pod has just gone unready": (
        [workload("StatefulSet", 2), pod(MEMBER, 1, made=WEEK), pod(MEMBER, WEEK, "ready")],
        *(GOING, 1, ""),
    ),
    "an old workload whose pod has just gone": (
        [workload("StatefulSet", 2, replicas=2, written=0), pod(MEMBER, WEEK, "ready")],
        *(GOING, 0, ""),
    ),
    "a slow rollout that advances": (
        [
            workload("DaemonSet", 2, updatedNumberScheduled=2, edited=300),
            *(pod(DAEMON, 200), pod(DAEMON, 4, "ready")),
        ],
        *(GOING, 4, ""),
    ),
    "a rollout that only its condition shows to advance": (
        [workload("Deployment", 1, condition("Progressing=True ReplicaSetUpdated", 3), edited=90)],
        *(GOING, 3, ""),
    ),
    "pods that get ready one after another": (
        [workload("StatefulSet", 2), pod(MEMBER, 60), pod(MEMBER, 5, "ready", made=60)],
        *(GOING, 5, ""),
    ),
    "new nodes do not hide a pod that never gets ready": (
        [workload("DaemonSet", 2, written=1), pod(DAEMON, WEEK), pod(DAEMON, 2, "ready")],
        *(STUCK, WEEK, ""),
    ),
    "an edit that no controller sees": (
        [workload("Deployment", 3, observedGeneration=1, edited=20)],
        *(STUCK, 20, "has not seen the latest change"),
    ),
    "no node": (
        [workload("StatefulSet", 2), pod(MEMBER, WEEK, "unschedulable")],
        *(STUCK, WEEK, "kubectl describe pod/web-unschedulable-10080 -n shop"),
    ),
    "a volume": (
        [
            *(workload("StatefulSet", 2), pod(MEMBER, 5, "ContainerCreating")),
            event("Pod/web-containercreating-5", "FailedMount", "secret tls not found"),
        ],
        *(GOING, 5, "FailedMount: secret tls not found"),
    ),
    "Pod Security": (
        [
            workload("DaemonSet", 0, currentNumberScheduled=0, written=WEEK),
            event(DAEMON, "FailedCreate", "violates PodSecurity"),
        ],
        *(STUCK, WEEK, "violates PodSecurity"),
    ),
    "a quota for a Job": (
        [job(), event(RUN, "FailedCreate", "exceeded quota")],
        *(STUCK, WEEK, "exceeded quota"),
    ),
    "the Event of an earlier Job of that name": (
        [job(startTime=ago(0)), event(RUN, "FailedCreate", "exceeded quota", uid="other")],
        *(GOING, 0, 'it has no active pod"'),
    ),
    "a crash": (
        [workload("Deployment", 2), pod(REPLICA, 3, "CrashLoopBackOff")],
        *(BROKEN, 3, '"container": "app"'),
    ),
    "a crash loop, in a moment of being ready": (
        [STIRRED, restarted(REPLICA, 9, 0.2, 0.1)],
        *(BROKEN, 1.1, "container app keeps exiting (Error, exit code 1)"),
    ),
    "a slow loop that exits with 0": (
        [workload("DaemonSet", 3, written=4), restarted(DAEMON, 9, 5, 4, code=0)],
        *(BROKEN, 5, "health --logs"),
    ),
    "a first crash, and ready again": (
        [STIRRED, restarted(REPLICA, 1, 0.2, 0.1)],
        *(GOING, 0.1, "container app has just restarted"),
    ),
    "a crash loop that has ended": ([STIRRED, restarted(REPLICA, 9, 0.2, 2)], "Healthy", None, ""),
    "a restart after days": ([STIRRED, restarted(REPLICA, 9, WEEK, 0.1)], "Healthy", None, ""),
    "a crash that its workload does not show yet": (
        [STIRRED, pod(REPLICA, 0, "CrashLoopBackOff")],
        *(BROKEN, 0, "CrashLoopBackOff"),
    ),
    "pods that are left over, of a workload that has all it needs": (
        [STIRRED, pod(REPLICA, WEEK), pod(REPLICA, 5, "CrashLoopBackOff")],
        *("Healthy", None, ""),
    ),
    "a bare pod in a crash loop": (
        [merged(restarted(REPLICA, 9, 0.2, 0.1), {"metadata": {"ownerReferences": None}})],
        *(BROKEN, 1.1, "keeps exiting"),
    ),
    "an old workload that has just been scaled": (
        [scaled(workload("Deployment", 3, observedGeneration=1, edited=WEEK, written=90))],
        *(GOING, 90, "has not seen the latest change"),
    ),
    "pods that have not been ready for long enough": (
        [workload("StatefulSet", 3, spec={"minReadySeconds": 60}, availableReplicas=2, written=0)],
        *(GOING, 0, "2 of 3 pods available"),
    ),
    "the crash of a namesake, and an evicted pod": (
        [
            workload("Deployment", 2, written=1),
            pod("ReplicaSet/web-admin-5d", WEEK, "CrashLoopBackOff"),
            *(pod("Job/web-migrate", WEEK, "CrashLoopBackOff"), pod(REPLICA, WEEK, "failed")),
        ],
        *(GOING, 1, ""),
    ),
    "an invalid image name": (
        [workload("Deployment", 2), pod(REPLICA, 3, "InvalidImageName")],
        *(f"{BROKEN} final", 3, ""),
    ),
    "an invalid image name that has been mended": (
        [workload("Deployment", 2), pod(REPLICA, 3, "InvalidImageName", image="APP")],
        *(BROKEN, 3, ""),
    ),
    "a deadline that has passed": (
        [workload("Deployment", 2, condition("Progressing=False ProgressDeadlineExceeded", 9))],
        *(f"{BROKEN} final", 9, ""),
    ),
    "a paused rollout": (
        [workload("Deployment", 3, spec={"paused": True}, updatedReplicas=0, edited=WEEK)],
        *(RESTING, WEEK, "0 of 3 pods updated"),
    ),
    "a paused Deployment that is down": (
        [workload("Deployment", 0, DOWN, spec={"paused": True}), pod(REPLICA, WEEK)],
        *(STUCK, WEEK, ""),
    ),
    "OnDelete with old pods": (
        [workload("DaemonSet", 3, spec=ON_DELETE, updatedNumberScheduled=1)],
        *("Healthy", None, "2 of its pods will keep an older revision"),
    ),
    "OnDelete with a dead pod": (
        [workload("StatefulSet", 2, spec=ON_DELETE), pod(MEMBER, 3, "CrashLoopBackOff")],
        *(BROKEN, 3, ""),
    ),
    "a Job that runs, after a pod that failed": (
        [job(active=1, failed=1), pod(RUN, WEEK, "ready"), pod(RUN, WEEK + 1, "failed")],
        *(GOING, WEEK, "it is running, after 1 failed pod"),
    ),
    "a Job between two tries": ([job(failed=1), pod(RUN, 2, "failed")], GOING, 2, ""),
    "a Job with no node": ([job(active=1), pod(RUN, 60, "unschedulable")], STUCK, 60, "cpu"),
    "a Job that failed": (
        [job(condition("Failed=True BackoffLimitExceeded", 7)), pod(RUN, 8, "failed")],
        *(f"{BROKEN} final", 7, "container app failed (Error, exit code 3)"),
    ),
    "a finished Job that its TTL is deleting": (
        [merged(job(condition("Complete=True", 60)), DELETED), pod(RUN, 90, "failed")],
        *("Healthy", None, ""),
    ),
    "a suspended Job": (
        [job(condition("Suspended=True", WEEK), spec={"suspend": True})],
        *(RESTING, WEEK, ""),
    ),
    "a CronJob at rest": ([cron_job(450, 440)], "Healthy", None, ""),
    "a CronJob that runs": (
        [cron_job(450, WEEK, **ACTIVE), pod("Job/web-29", 450, "ready")],
        *("Healthy", None, ""),
    ),
    "a CronJob whose pod awaits a node": (
        [cron_job(2, WEEK, **ACTIVE), pod("Job/web-29", 2, "unschedulable")],
        *("Healthy", None, ""),
    ),
    "a CronJob whose pod never gets one": (
        [cron_job(450, WEEK, **ACTIVE), pod("Job/web-29", 450, "unschedulable")],
        *(STUCK, 450, "its Job cannot run"),
    ),
    "a CronJob with no image": (
        [cron_job(2, WEEK, **ACTIVE), pod("Job/web-29", 2, "ImagePullBackOff")],
        *(BROKEN, 2, "ImagePullBackOff"),
    ),
    "a CronJob over its quota": (
        [cron_job(450, WEEK, **ACTIVE), event("Job/web-29", "FailedCreate", "exceeded quota")],
        *(STUCK, 450, "exceeded quota"),
    ),
    "a CronJob whose last run failed": (
        [cron_job(450, WEEK), pod("Job/web-29", 449, "failed")],
        *(BROKEN, 450, "exit code 3"),
    ),
    "the same, while the next one runs": (
        [cron_job(1, WEEK, **ACTIVE), pod("Job/web-28", 60, "failed"), pod("Job/web-29", 1)],
        *(BROKEN, 60, "exit code 3"),
    ),
    "a CronJob whose run retries, long after one that failed": (
        [
            cron_job(5, 900, **ACTIVE),
            *(pod("Job/web-29", 4, "failed"), pod("Job/web-1", WEEK, "failed")),
        ],
        *("Healthy", None, ""),
    ),
    "a failed run, and an edit": ([cron_job(450, WEEK, edited=5)], "Healthy", None, "its edit"),
    "a CronJob whose Jobs go at once": (
        [cron_job(450, WEEK, {"jobTemplate": {"spec": {"ttlSecondsAfterFinished": 0}}})],
        *("Healthy", None, ""),
    ),
    "a CronJob that starts nothing": (
        [cron_job(WEEK + 450, WEEK), event("CronJob/web", "UnknownTimeZone", "no such zone")],
        *(STUCK, WEEK + 450 - 36 * 60, "no such zone"),
    ),
    "a CronJob whose long run made it skip the next": (
        [cron_job(210, 5, {"schedule": "0 * * * *", "concurrencyPolicy": "Forbid"})],
        *("Healthy", None, ""),
    ),
    "a suspended CronJob": ([cron_job(WEEK, 2 * WEEK, {"suspend": True})], "Healthy", None, "susp"),
    "a claim that awaits a consumer": (
        [CLAIM, storage_class("WaitForFirstConsumer")],
        *("Healthy", None, "once a pod uses it"),
    ),
    "a claim that gets no volume": (
        [
            *(CLAIM, storage_class("Immediate")),
            event("PersistentVolumeClaim/web", "ProvisioningFailed", "no capacity"),
        ],
        *(STUCK, 5 * WEEK, "no capacity"),
    ),
    "a claim of no class": ([CLAIM], STUCK, 5 * WEEK, "there is no StorageClass disks"),
    "a new load balancer": (
        [thing("v1", "Service", {"type": "LoadBalancer"}, edited=1)],
        *(GOING, 1, "no address"),
    ),
    "a load balancer that never comes": (
        [BALANCED, event("Service/web", "SyncLoadBalancerFailed", "no subnet")],
        *(STUCK, 5 * WEEK, "no subnet"),
    ),
    "a load balancer": (
        [merged(BALANCED, {"status": {"loadBalancer": {"ingress": [{"ip": "127.0.0.1"}]}}})],
        *("Healthy", None, ""),
    ),
    "an Ingress with no address": (
        [thing("networking.k8s.io/v1", "Ingress", {})],
        *("Healthy", None, "Ingress shop/web: it has no address"),
    ),
    "a new autoscaler": ([scaler("FailedGetResourceMetric", 1)], GOING, 1, ""),
    "an autoscaler with no metric": ([scaler("FailedGetPodsMetric", WEEK)], STUCK, WEEK, "Metric"),
    "an autoscaler at zero": ([scaler("ScalingDisabled", WEEK)], "Healthy", None, ""),
    "an APIService that starts": ([api_service("MissingEndpoints")], GOING, 1, ""),
    "an APIService that fails": ([api_service("FailedDiscoveryCheck")], BROKEN, 1, ""),
    "a custom resource that is not ready": ([widget(condition("Ready=False", 60))], STUCK, 60, ""),
    "the same, and just edited": ([widget(condition("Ready=False", 60), edited=1)], GOING, 1, ""),
    "the same, while its parts advance": (
        [widget(condition("Ready=False", 60), condition("DiskReady=True", 2))],
        *(GOING, 2, "kubectl describe widget.example.com/web -n shop"),
    ),
    "a stall before an edit": ([widget(condition("Stalled=True", 60), edited=1)], BROKEN, 60, ""),
    "a phase that is written again at each look": (
        [widget(phase="Pending", lastCheckedTime=ago(1), written=1)],
        *(STUCK, 5 * WEEK, "phase is Pending"),
    ),
    "the same, with the time of its start": (
        [widget(phase="Pending", lastCheckedTime=ago(1), startedAt=ago(5), written=1)],
        *(GOING, 5, ""),
    ),
    "the same, after an edit": (
        [widget(phase="Pending", lastCheckedTime=ago(1), written=1, edited=3)],
        *(GOING, 3, ""),
    ),
    "a first phase that is only ever updated": (
        [widget(phase="Creating", lastUpdateTime=ago(1), written=1)],
        *(STUCK, 5 * WEEK, ""),
    ),
    "a phase that may just have begun": (
        [widget(phase="Updating", lastUpdateTime=ago(1), written=1)],
        *(GOING, 1, "whether Widget shop/web is stuck"),
    ),
    "a phase that comes round at each look": (
        [widget(phase="Reconciling", lastReconcileTime=ago(1), written=1)],
        *(GOING, 1, "whether Widget shop/web is stuck"),
    ),
    "a phase that is newer than the last look": (
        [widget(phase="Pending", lastSyncTime=ago(60), written=1)],
        *(GOING, 1, ""),
    ),
    "a replica that restarts, where each look is recorded": (
        [widget(replicas=3, readyReplicas=2, lastSyncTime=ago(1), written=1)],
        *(GOING, 1, ""),
    ),
    "no status at all": (
        [widget() | {"spec": {"size": 1}}],
        *("Healthy", None, "the status of Widget shop/web, which no operator has written"),
    ),
    "a status that nothing explains": (
        [widget(mood="mellow")],
        *("Healthy", None, "the status of Widget shop/web, which no rule explains"),
    ),
}


def deploy(fleet, live):
    """Makes the object one that the profile has deployed."""
    group, _, version = live["apiVersion"].rpartition("/")
    names = {key: text for key, text in live["metadata"].items() if key in ("namespace", "name")}
    wanted = {key: live[key] for key in ("apiVersion", "kind", "spec")} | {"metadata": names}
    stamps = {key: fleet["edge"]["live"]["metadata"][key] for key in ("labels", "annotations")}
    stamps = merged(stamps, {"annotations": {"projectsveltos.io/hash": content_hash(wanted)}})
    fleet["edge"][live["kind"]] = merged(live, {"metadata": stamps})
    change(fleet, {"source": {"data": {f"{live['kind']}.json": json.dumps(wanted)}}})
    (record,) = fleet["management"]["record"]["status"]["clusterProfileResources"]
    entry = {"group": group, "version": version, "kind": live["kind"], **names}
    record["Features"][0]["resources"].append(entry)


def health(offline, deployed, others, *flags):
    fleet = {member: copy.deepcopy(FLEET[member]) for member in MEMBERS}
    for live in deployed:
        deploy(fleet, live)
    fleet["edge"] |= dict(enumerate(others))
    save(fleet, offline.home / "saved")
    result = offline.json("health", "--from", "saved", *flags)
    assert result.gaps == []
    return result


@pytest.mark.parametrize("name", CASES)
def test_live_object(offline, name):
    objects, outcome, minutes, says = CASES[name]
    (item,) = health(offline, objects[:1], objects[1:]).items
    final = ["final" for cause in item.get("causes", []) if cause.get("final")]
    assert " ".join([item["verdict"], item.get("reason", ""), *final]).strip() == outcome, item
    assert item.get("since") == (None if minutes is None else ago(minutes))
    assert says in json.dumps(item)


def test_stuck_after_sets_the_limit(offline):
    for limit, verdict in (("0", "Progressing"), ("2h", "Progressing"), ("1h", "Unhealthy")):
        result = health(offline, [widget(condition("Ready=False", 60))], [], "--stuck-after", limit)
        assert result.items[0]["verdict"] == verdict


def test_a_suspended_part_does_not_hide_one_that_is_unfinished(offline):
    parts = [job(spec={"suspend": True}), widget(condition("Ready=False", 1))]
    for deployed in (parts, parts[::-1]):
        result = health(offline, deployed, [], "--skip", "Suspended")
        assert (result.exit, result.items[0]["verdict"]) == (1, "Progressing")


def test_a_snapshot_has_no_logs(offline):
    crash = [pod(REPLICA, 3, "CrashLoopBackOff")]
    result = health(offline, [workload("Deployment", 2)], crash, "--logs")
    assert result.exit == 1 and "a snapshot holds none" in result.stdout
