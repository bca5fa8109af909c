"""Without a dry run, an update is refused exactly where the API server refuses it."""

import copy

import yaml

from support.api import ref
from support.charts import Chart
from support.objects import config_map, deployment
from support.proposals import actions, edited, holding, propose

SAMPLES = yaml.safe_load("""
pod: &pod
  containers: [{name: c, image: "c:1", imagePullPolicy: IfNotPresent}]
  dnsPolicy: ClusterFirst
template: &template {metadata: {labels: {a: a, b: b}}, spec: *pod}
workload: &workload {selector: {matchLabels: {a: a}}, template: *template}
claim: &claim
  {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}, volumeMode: Filesystem}
job: &job
  template: {spec: {<<: *pod, restartPolicy: Never}}
  completionMode: NonIndexed
  completions: 2
binding: &binding
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
selects: &selects
  refused: [[spec.selector.matchLabels, {b: b}]]
  allowed: [[spec.template.metadata.labels.c, c]]
rebinds: &rebinds
  refused: [[roleRef.name, edit]]
  allowed: [[subjects, [{kind: User, name: u}]], [roleRef.apiGroup, null]]
version: &version
  {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}

# Each edit is a path and its new value, made to an object of its own.
kinds:
- {kind: apps/v1 Deployment, is: {spec: *workload}, <<: *selects}
- {kind: apps/v1 DaemonSet, is: {spec: *workload}, <<: *selects}
- {kind: apps/v1 ReplicaSet, is: {spec: *workload}, <<: *selects}
- kind: apps/v1 StatefulSet
  is:
    spec:
      <<: *workload
      serviceName: s
      podManagementPolicy: OrderedReady
      volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]
  refused:
  - [spec.selector.matchLabels, {b: b}]
  - [spec.serviceName, t]
  - [spec.podManagementPolicy, Parallel]
  - [spec.volumeClaimTemplates.0.spec.resources.requests.storage, 3Gi]
  - [spec.volumeClaimTemplates.0.metadata.labels, {a: a}]
  - [spec.volumeClaimTemplates, null]
  allowed:
  - [spec.replicas, 3]
  - [spec.podManagementPolicy, null]
  - [spec.volumeClaimTemplates.0.spec.resources.requests.storage, 2048Mi]
  - [spec.volumeClaimTemplates.0.spec.volumeMode, null]
  - [spec.template.spec.containers.0.image, "c:2"]
- kind: batch/v1 Job
  is: {spec: *job}
  refused:
  - [spec.template.spec.containers.0.image, "c:2"]
  - [spec.template.spec.nodeSelector, {a: a}]
  - [spec.template.metadata, {labels: {a: a}}]
  - [spec.completions, 3]
  - [spec.completionMode, Indexed]
  - [spec.managedBy, example.com/queue]
  - [spec.podFailurePolicy, {rules: [{action: FailJob, onExitCodes: {operator: In, values: [1]}}]}]
  allowed:
  - [spec.parallelism, 2]
  - [spec.completionMode, null]
  - [spec.template.spec.dnsPolicy, null]
  - [spec.template.spec.containers.0.imagePullPolicy, null]
  - [spec.template.spec.hostNetwork, false]
- kind: batch/v1 Job
  is: {spec: {<<: *job, suspend: true}}
  refused: [[spec.template.spec.containers.0.image, "c:2"]]
  allowed: [[spec.template.spec.nodeSelector, {a: a}], [spec.template.metadata, {labels: {a: a}}]]
- kind: batch/v1 Job
  is: {spec: {<<: *job, completionMode: Indexed, parallelism: 3}}
  refused:
  - [spec.backoffLimitPerIndex, 1]
  - [spec.successPolicy, {rules: [{succeededCount: 1}]}]
  allowed: [[spec.completions, 3]]
- kind: batch/v1 Job
  is:
    spec:
      <<: *workload
      manualSelector: true
      template: {<<: *template, spec: {<<: *pod, restartPolicy: Never}}
  refused: [[spec.selector.matchLabels, {b: b}]]
- kind: v1 Pod
  is: {spec: *pod}
  refused: [[spec.containers.0.args, [-v]], [spec.nodeSelector, {a: a}]]
  allowed:
  - [spec.containers.0.image, "c:2"]
  - [spec.activeDeadlineSeconds, 5]
  - [spec.dnsPolicy, null]
- kind: v1 Pod
  is: {spec: {<<: *pod, schedulingGates: [{name: g}]}}
  refused: [[spec.containers.0.args, [-v]]]
  allowed: [[spec.nodeSelector, {a: a}], [spec.schedulingGates, null]]
- kind: v1 Service
  is: {spec: {ports: [{port: 80}]}}
  refused: [[spec.clusterIP, None], [spec.ipFamilies, [IPv6]]]
  allowed: [[spec.type, NodePort], [spec, {type: ExternalName, externalName: example.com}]]
- kind: v1 Service
  is: {spec: {ports: [{port: 80}], clusterIP: None}}
  refused: [[spec.clusterIP, 10.0.0.77]]
  allowed: [[spec.clusterIP, null]]
- kind: v1 Service
  is: {spec: {ports: [{port: 80}], type: LoadBalancer, externalTrafficPolicy: Local}}
  refused: [[spec.loadBalancerClass, example.com/b], [spec.healthCheckNodePort, 30077]]
- kind: v1 PersistentVolumeClaim
  is: {spec: *claim}
  refused:
  - [spec.accessModes, [ReadWriteMany]]
  - [spec.volumeMode, Block]
  - [spec.selector, {matchLabels: {a: a}}]
  - [spec.resources.requests.storage, 3Gi]
  - [spec.resources.limits, {storage: 3Gi}]
  allowed: [[spec.storageClassName, fast], [spec.volumeName, v], [spec.volumeMode, null]]
- kind: v1 PersistentVolumeClaim
  is:
    spec:
      <<: *claim
      storageClassName: growing
      volumeName: v
      dataSource: {kind: PersistentVolumeClaim, name: a}
  status: {phase: Bound, capacity: {storage: 2Gi}}
  refused:
  - [spec.resources.requests.storage, 2G]
  - [spec.storageClassName, other]
  - [spec.volumeName, w]
  - [spec.dataSource.name, b]
  allowed: [[spec.resources.requests.storage, 3Gi]]
- kind: v1 PersistentVolume
  is:
    spec:
      accessModes: [ReadWriteOnce]
      capacity: {storage: 1Gi}
      nfs: {server: a, path: /a}
  refused: [[spec.nfs.path, /b], [spec.volumeMode, Block]]
  allowed:
  - [spec.capacity.storage, 2Gi]
  - [spec.persistentVolumeReclaimPolicy, Delete]
  - [spec.storageClassName, fast]
  - [spec.mountOptions, [ro]]
  - [spec.accessModes, [ReadWriteMany]]
- kind: v1 ConfigMap
  is: {data: {a: a}, immutable: true}
  refused: [[data.a, b], [data.b, ""], [binaryData, {c: Yw==}], [immutable, null]]
  allowed: [[metadata.labels, {a: a}]]
- kind: v1 Secret
  is: {stringData: {a: canary-1}, immutable: true}
  refused: [[stringData.a, canary-2], [immutable, false]]
  allowed: [[type, Opaque]]
- kind: v1 Secret
  is: {stringData: {a: canary-1}}
  refused: [[type, example.com/token]]
  allowed: [[stringData.a, canary-2], [immutable, true]]
- kind: v1 ResourceQuota
  is: {spec: {hard: {pods: "900"}}}
  refused: [[spec.scopes, [BestEffort]]]
  allowed: [[spec.hard.pods, "901"]]
  namespace: quota
- {kind: rbac.authorization.k8s.io/v1 RoleBinding, is: *binding, <<: *rebinds}
- {kind: rbac.authorization.k8s.io/v1 ClusterRoleBinding, is: *binding, <<: *rebinds}
- kind: storage.k8s.io/v1 StorageClass
  is: {provisioner: a.example.com, reclaimPolicy: Retain, volumeBindingMode: Immediate}
  refused:
  - [provisioner, b.example.com]
  - [parameters, {a: a}]
  - [reclaimPolicy, null]
  - [volumeBindingMode, WaitForFirstConsumer]
  allowed: [[allowVolumeExpansion, true], [volumeBindingMode, null]]
- kind: storage.k8s.io/v1 CSIDriver
  is: {spec: {attachRequired: true}}
  refused: [[spec.attachRequired, false], [spec.volumeLifecycleModes, [Ephemeral]]]
  allowed: [[spec.podInfoOnMount, true], [spec.attachRequired, null]]
- kind: scheduling.k8s.io/v1 PriorityClass
  is: {value: 1, preemptionPolicy: PreemptLowerPriority}
  refused: [[value, 2], [value, 0], [preemptionPolicy, Never]]
  allowed: [[description, d], [preemptionPolicy, null]]
- kind: networking.k8s.io/v1 IngressClass
  is: {spec: {controller: example.com/a}}
  refused: [[spec.controller, example.com/b]]
  allowed: [[spec.parameters, {kind: K, name: k}]]
- {kind: node.k8s.io/v1 RuntimeClass, is: {handler: a}, refused: [[handler, b]]}
- kind: discovery.k8s.io/v1 EndpointSlice
  is: {addressType: IPv4, endpoints: []}
  refused: [[addressType, IPv6]]
- kind: apiextensions.k8s.io/v1 CustomResourceDefinition
  is: {spec: {scope: Cluster, names: {kind: Thing, plural: things}, versions: [*version]}}
  refused:
  - [spec.scope, Namespaced]
  - [spec.names.kind, Other]
  - [spec.versions.0.name, v2]
  allowed: [[spec.names.shortNames, [t]]]
""")["kinds"]


def with_edit(obj, path, value):
    result = copy.deepcopy(obj)
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    holder = result
    for step in steps:
        holder = holder[step]
    holder[last] = value
    if value is None:
        del holder[last]
    return result


def samples(api):
    """Each object, its edited version, and what the case says of it."""
    edits = [
        (case, verdict, edit)
        for case in SAMPLES
        for verdict in ("refused", "allowed")
        for edit in case.get(verdict, [])
    ]
    for number, (case, verdict, edit) in enumerate(edits):
        obj = ref(*case["kind"].split(), f"n{number}") | yaml.safe_load(yaml.dump(case["is"]))
        if api.is_namespaced(obj):
            obj["metadata"]["namespace"] = case.get("namespace", "shop")
        if obj["kind"] == "CustomResourceDefinition":
            obj["spec"]["group"] = f"n{number}.example.com"
            obj["metadata"]["name"] = f"things.n{number}.example.com"
        yield obj, with_edit(obj, *edit), case, verdict, edit


def as_viewer(edge):
    return "--cluster-kubeconfig", f"{edge.id}={edge.api.kubeconfig_file('viewer')}"


def refused(result):
    assert not result.gaps and "canary" not in result.stdout
    return {item["object"]["name"] for item in result.items if item["action"] == "Error"}


def test_the_local_verdict_is_the_servers(fleet, sveltos):
    edge = fleet.cluster("edge")
    growing = {"provisioner": "a.example.com", "allowVolumeExpansion": True}
    edge.api.apply(ref("storage.k8s.io/v1", "StorageClass", "growing") | growing)
    every = list(samples(edge.api))
    source = fleet.source("all", [sample[0] for sample in every])
    fleet.deploy(fleet.profile("all", source), edge)
    for obj, _, case, *_ in every:
        if "status" in case:
            edge.api.set_status(obj, case["status"])
    files = [holding(source, *(sample[1] for sample in every))]
    by_server = refused(propose(sveltos, files))
    locally = refused(propose(sveltos, files, *as_viewer(edge)))
    wrong = [
        (case["kind"], edit, verdict, {"server": name in by_server, "local": name in locally})
        for obj, _, case, verdict, edit in every
        if (name := obj["metadata"]["name"])
        and not (verdict == "refused") == (name in by_server) == (name in locally)
    ]
    assert not wrong, "\n".join(map(str, wrong))


def reselected():
    obj = deployment("web")
    obj["spec"]["selector"]["matchLabels"]["tier"] = "front"
    obj["spec"]["template"]["metadata"]["labels"]["tier"] = "front"
    return obj


def test_it_stops_the_pruning_unless_force_gets_past_it(fleet, sveltos):
    edge = fleet.cluster("edge")
    source = fleet.source("web", [deployment("web"), config_map("old")])
    profile = fleet.profile("web", source)
    fleet.deploy(profile, edge)
    files = [holding(source, reselected())]
    result = propose(sveltos, files, *as_viewer(edge))
    assert actions(result) == ["Error web"]
    assert result.item("web", basis="local")["message"] == "spec.selector is immutable"
    forced = edited(fleet.api.get(profile.object), policyRefs=[source.reference | {"force": True}])
    result = propose(sveltos, [*files, forced], *as_viewer(edge))
    assert actions(result) == ["Delete old", "Update web"]
    assert "deleted and created again, by force" in result.item("web")["message"]
    assert result.item("web")["recreated"]


def test_a_refusal_that_is_older_than_the_proposal_is_a_gap(fleet, sveltos):
    edge = fleet.cluster("edge")
    source = fleet.source("web", [deployment("web")])
    fleet.deploy(fleet.profile("web", source), edge)
    fleet.edit(source, [reselected()])
    files = [holding(source, with_edit(reselected(), "spec.replicas", 5))]
    for way in (), as_viewer(edge):
        result = propose(sveltos, files, "--only-proposed", *way)
        assert (result.exit, result.items) == (2, [])
        assert "shop/web fails without the proposal too" in result.gaps[0]["message"]


def test_no_force_gets_a_charts_object_past_it(fleet, server, sveltos, tmp_path):
    edge = fleet.cluster("edge")
    chart = Chart(fleet, server, sveltos, tmp_path / "helm")
    for version, obj in ("1.0.0", deployment("web")), ("2.0.0", reselected()):
        obj["metadata"]["annotations"] = {"projectsveltos.io/forceRecreate": "ok"}
        chart.publish(version, {"templates/web.yaml": yaml.dump(obj)})
    chart.deploy(edge)
    for options in {}, {"upgradeOptions": {"force": True}}:
        result = chart.propose(*as_viewer(edge), chartVersion="2.0.0", options=options)
        assert actions(result) == ["Error web", "Update app"]
