"""The field comparison, against what a real server and a real kubectl leave in managedFields."""

import copy
import json
import time

import yaml

from support import crds
from support.api import ref
from support.model import DRIFT_MODE
from support.objects import config_map, deployment, secret, service

POD = "/spec/template/spec"

# Each of these comes back from the server spelt otherwise, filled in or with parts dropped.
ZOO = """
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop, creationTimestamp: null, annotations: {}}
spec:
  serviceName: db
  updateStrategy: {}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}, annotations: {}}
    spec:
      hostNetwork: false
      automountServiceAccountToken: false
      nodeSelector: {}
      imagePullSecrets: []
      tolerations: [{key: a, operator: Exists}, {key: b, operator: Exists, value: ""}]
      volumes:
      - {name: scratch, emptyDir: {}}
      - {name: token, projected: {sources: [{serviceAccountToken: {path: t}}]}}
      containers:
      - name: db
        image: db:1
        imagePullPolicy: ""
        args: []
        stdin: false
        ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]
        env:
        - {name: EMPTY, value: ""}
        - {name: SIZE, value: 1000m}
        - {name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        resources: {limits: {cpu: 1000m, memory: 3072Mi}, requests: {cpu: 0.5}}
      - {name: side, image: "side:1", stdin: false}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}
status: {replicas: 0}
---
apiVersion: v1
kind: Service
metadata: {name: dns, namespace: shop}
spec:
  clusterIP: ""
  selector: {app: db}
  ports: [{name: tcp, port: 53, targetPort: 0}, {name: udp, port: 53, protocol: UDP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: gate, namespace: shop}
spec:
  podSelector: {}
  egress: []
  ingress:
  - from: [{namespaceSelector: {}, podSelector: {matchLabels: {app: web}}}]
    ports: [{port: 80}, {port: 81}]
---
apiVersion: v1
kind: LimitRange
metadata: {name: bounds, namespace: shop}
spec: {limits: [{type: Container, max: {cpu: 2000m, memory: 1024Mi}}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: quota, namespace: shop}
spec: {hard: {requests.memory: 2048Mi, pods: 10}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: "a:b,c", namespace: shop}
roleRef: {kind: ClusterRole, name: view}
subjects:
- {kind: User, name: ann}
- {kind: ServiceAccount, name: bot, namespace: shop, apiGroup: ""}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: gathered, namespace: ignored}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {gather: "true"}}]}
rules: []
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: hook}
webhooks:
- name: hook.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Ignore
  clientConfig: {caBundle: "", service: {namespace: shop, name: hook}}
  rules: [{operations: [CREATE], apiGroups: [none.example.com], apiVersions: [v1], resources: [x]}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: once, namespace: shop}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}}}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: shop}
stringData: {user: canary-user-name, blank: ""}
data: {key: Y2FuYXJ5LWtleS1ieXRlcw==}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: notes, namespace: shop, finalizers: []}
data: {blank: "", size: 1000m}
"""


def zoo():
    objects = list(yaml.safe_load_all(ZOO))
    return objects, {each["kind"]: each for each in objects}


def deploy(fleet, *objects, text=None, **spec):
    edge = fleet.cluster("edge", user="viewer")
    plain = [{key: value for key, value in o.items() if key != "status"} for o in objects]
    source = fleet.source("app", plain, text=text)
    return edge.api, fleet.deploy(fleet.profile("app", source, **spec), edge)


def changes(result):
    """{name: {path: change}}, of a run that had no gap."""
    assert not result.gaps
    return {
        item["object"]["name"]: {field["path"]: field["change"] for field in item["fields"]}
        for item in result.items
    }


def kubectl_with(api, home, obj, *arguments):
    path = home / "manifest.json"
    path.write_text(json.dumps(obj))
    api.kubectl(*arguments, "-f", str(path))


def test_what_the_server_respells_fills_or_drops_is_no_drift(fleet, sveltos):
    objects, _ = zoo()
    api, _ = deploy(fleet, *objects)
    result = sveltos.json("drift", "--all", "--strict")
    assert [item["verdict"] for item in result.items] == ["InSync"] * len(objects)

    # The same must hold on the comparison's own knowledge of types, with no owners to go by.
    for obj in objects:
        api.patch(obj, {"metadata": {"managedFields": [{}]}})
    result = sveltos.json("drift")
    assert result.exit == 2
    assert result.items == []
    assert [gap["reason"] for gap in result.gaps] == ["NoManagedFields"] * len(objects)


def test_objects_made_again_by_hand_differ_only_in_the_label(fleet, sveltos, home):
    objects, _ = zoo()
    api, _ = deploy(fleet, *objects)
    for verb, chosen in (("create", objects[::2]), ("apply", objects[1::2])):
        for obj in chosen:
            api.delete(obj)
        kubectl_with(
            api,
            home,
            {"apiVersion": "v1", "kind": "List", "items": chosen},
            verb,
            "--validate=false",
        )
    lost = {"/metadata/labels/projectsveltos.io~1reason": "removed"}
    assert changes(sveltos.json("drift")) == {o["metadata"]["name"]: lost for o in objects}


def test_an_edit_within_an_atomic_list_is_told_from_the_defaults_beside_it(fleet, sveltos):
    objects, kinds = zoo()
    api, _ = deploy(fleet, *objects)
    edits = {
        "StatefulSet": [
            {"op": "add", "path": f"{POD}/tolerations/0", "value": {"operator": "Exists"}},
            {
                "op": "replace",
                "path": f"{POD}/volumes/1/projected/sources/0/serviceAccountToken/path",
                "value": "u",
            },
            {
                "op": "replace",
                "path": f"{POD}/containers/0/env/2/valueFrom/fieldRef/fieldPath",
                "value": "metadata.name",
            },
        ],
        "NetworkPolicy": [{"op": "remove", "path": "/spec/ingress/0/from/0/namespaceSelector"}],
        "LimitRange": [{"op": "replace", "path": "/spec/limits/0/max/cpu", "value": "3"}],
        "RoleBinding": [
            {"op": "add", "path": "/subjects/2", "value": {"kind": "User", "name": "eve"}}
        ],
        "ValidatingWebhookConfiguration": [
            {"op": "replace", "path": "/webhooks/0/rules/0/operations", "value": ["DELETE"]}
        ],
        "Service": [{"op": "add", "path": "/spec/selector/canary", "value": "yes"}],
    }
    for kind, patch in edits.items():
        api.patch(kinds[kind], patch)
    words = {"add": "added", "remove": "removed", "replace": "changed"}
    result = sveltos.json("drift")
    assert changes(result) == {
        kinds[kind]["metadata"]["name"]: {edit["path"]: words[edit["op"]] for edit in patch}
        for kind, patch in edits.items()
    }
    assert "survivesRedeploy" not in json.dumps(result.items)


def test_removals_have_no_writer_and_empty_values_can_be_removed(fleet, sveltos):
    objects, kinds = zoo()
    api, _ = deploy(fleet, *objects)
    gone = {
        "StatefulSet": [f"{POD}/containers/1", f"{POD}/automountServiceAccountToken"],
        "Service": ["/spec/ports/1"],
        "Secret": ["/data/user", "/data/blank"],
        "ConfigMap": ["/data/blank"],
    }
    for kind, paths in gone.items():
        api.patch(kinds[kind], [{"op": "remove", "path": path} for path in paths])
    result = sveltos.json("drift")
    assert changes(result) == {
        kinds[kind]["metadata"]["name"]: dict.fromkeys(paths, "removed")
        for kind, paths in gone.items()
    }
    assert "canary" not in result.stdout


def test_quantities_are_equal_only_in_quantity_fields(fleet, sveltos):
    objects, kinds = zoo()
    api, _ = deploy(fleet, *objects)
    api.patch(kinds["ConfigMap"], {"data": {"size": "1"}})
    api.kubectl("-n", "shop", "set", "env", "sts/db", "-c", "db", "SIZE=1")
    for cpu in ("2", "1"):
        api.kubectl("-n", "shop", "set", "resources", "sts/db", "-c", "db", f"--limits=cpu={cpu}")
    assert changes(sveltos.json("drift")) == {
        "notes": {"/data/size": "changed"},
        "db": {f"{POD}/containers/0/env/1/value": "changed"},
    }


def test_each_kubectl_verb_is_traced_to_its_manager(fleet, sveltos, home, monkeypatch):
    names = "scale image label annotate edit replace client server restart reorder".split()
    apps = {name: deployment(name) for name in names}
    apps["reorder"]["spec"]["template"]["spec"]["containers"].append({"name": "b", "image": "b"})
    api, _ = deploy(fleet, *apps.values())
    time.sleep(1)  # an entry as old as its object is taken for the creator's

    def kubectl(*arguments):
        api.kubectl("-n", "shop", *arguments)

    kubectl("scale", "deploy/scale", "--replicas=5")
    kubectl("set", "image", "deploy/image", "image=other:2")
    kubectl("label", "deploy/label", "a.b/c=d")
    kubectl("annotate", "deploy/annotate", "why=because")
    kubectl("rollout", "restart", "deploy/restart")
    monkeypatch.setenv("KUBE_EDITOR", "perl -pi -e s/edit:1.0.0/edit:2/")
    kubectl("edit", "deploy/edit")
    replaced = api.get(apps["replace"])
    replaced["spec"]["paused"] = True
    kubectl_with(api, home, replaced, "replace")
    for name, flags in (("client", []), ("server", ["--server-side", "--force-conflicts"])):
        applied = copy.deepcopy(apps[name])
        applied["spec"]["replicas"] = 3
        applied["spec"]["template"]["spec"]["containers"].append({"name": "x", "image": "x:1"})
        kubectl_with(api, home, applied, "apply", *flags)
    move = {"op": "move", "from": f"{POD}/containers/0", "path": f"{POD}/containers/1"}
    api.patch(apps["reorder"], [move])

    result = sveltos.json("drift")
    applied = {"/spec/replicas": "changed", f"{POD}/containers/1": "added"}
    assert changes(result) == {
        "scale": {"/spec/replicas": "changed"},
        "image": {f"{POD}/containers/0/image": "changed"},
        "label": {"/metadata/labels/a.b~1c": "added"},
        "annotate": {"/metadata/annotations/why": "added"},
        "edit": {f"{POD}/containers/0/image": "changed"},
        "replace": {"/spec/paused": "added"},
        "client": applied,
        "server": applied,
    }
    managers = {i["object"]["name"]: {f["manager"] for f in i["fields"]} for i in result.items}
    assert managers == {
        "scale": {"kubectl"},
        "image": {"kubectl-set"},
        "label": {"kubectl-label"},
        "annotate": {"kubectl-annotate"},
        "edit": {"kubectl-edit"},
        "replace": {"kubectl-replace"},
        "client": {"kubectl-client-side-apply"},
        "server": {"kubectl"},
    }
    assert "driftExclusions" in result.item("scale")["notes"][0]
    image = result.item("image")["fields"][0]
    assert image["label"] == "spec.template.spec.containers[name=image].image"
    assert image["time"]


def test_a_webhooks_change_is_no_drift_but_secret_bytes_are_always_compared(fleet, sveltos):
    web, login = deployment("web"), secret("login", {"key": "canary-first-value"})
    api, _ = deploy(fleet, web, login)
    # A mutating webhook changes what is stored, and leaves managedFields as the apply made them.
    live = api.get(web)
    pod = live["spec"]["template"]["spec"]
    pod["containers"][0]["image"] = "mirror.example.com/web:1.0.0"
    pod["containers"].insert(0, {**pod["containers"][0], "name": "proxy"})
    fleet.servers.overwrite(api, live)
    other = secret("login", {"key": "canary-other-value"})
    fleet.servers.overwrite(api, {**api.get(login), "data": other["data"]})
    assert changes(sveltos.json("drift", "--strict")) == {"login": {"/data/key": "changed"}}


def test_other_controllers_additions_are_notes_unless_strict(fleet, sveltos):
    objects, kinds = zoo()
    api, _ = deploy(fleet, *objects)
    bundle = "/webhooks/0/clientConfig/caBundle"
    inject = [{"op": "add", "path": bundle, "value": "Y2VydA=="}]
    api.patch(kinds["ValidatingWebhookConfiguration"], inject, "cainjector")
    rules = [{"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}]
    api.patch(kinds["ClusterRole"], {"rules": rules}, "aggregator")
    api.patch(kinds["Secret"], {"stringData": {"tls.key": "canary-key-value"}}, "operator")

    assert sveltos.json("drift").exit == 0
    assert "cainjector filled in" in sveltos.json("drift", "--all").item("hook")["notes"][0]
    strict = sveltos.json("drift", "--strict", "--ignore-manager", "aggreg*")
    assert changes(strict) == {"hook": {bundle: "changed"}, "login": {"/data/tls.key": "added"}}
    assert "canary" not in strict.stdout


def test_an_addition_is_drift_until_its_writer_shows_itself_a_controller(fleet, sveltos):
    web = deployment("web")
    api, _ = deploy(fleet, web)
    added = {"metadata": {"labels": {"seen": "yes"}}, "spec": {"minReadySeconds": 5}}
    api.patch(web, added, "tuner")
    api.patch(web, {"metadata": {"labels": {"team": "a"}}}, "Mozilla")
    by_hand = {"/metadata/labels/team": "added"}
    assert changes(sveltos.json("drift")) == {"web": by_hand | {"/spec/minReadySeconds": "added"}}
    status = f"{api.path(web)}/status?fieldManager=tuner"
    api.request("PATCH", status, {"status": {"replicas": 7}}, "application/merge-patch+json")
    assert changes(sveltos.json("drift")) == {"web": by_hand}


def test_custom_resources_and_their_definition(fleet, sveltos):
    definition = crds.crd("ops.example.com/v1", "Route")
    backend = {"name": {"type": "string"}, "weight": {"type": "integer", "default": 1}}
    port = {"port": {"type": "integer"}, "side": {"type": "string", "default": "in"}}
    spec = {
        "backends": {"type": "array", "items": {"type": "object", "properties": backend}},
        "ports": {
            "type": "array",
            "x-kubernetes-list-type": "map",
            "x-kubernetes-list-map-keys": ["port", "side"],
            "items": {"type": "object", "required": ["port"], "properties": port},
        },
        "free": {"type": "object", "x-kubernetes-preserve-unknown-fields": True},
    }
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = {
        "type": "object",
        "nullable": False,
        "properties": {"spec": {"type": "object", "properties": spec}},
    }
    content = {
        "backends": [{"name": "a"}, {"name": "b"}],
        "ports": [{"port": 1}, {"port": 2, "side": "out"}],
        "free": {"only": {"enabled": False}},
    }
    routes = {
        name: {**ref("ops.example.com/v1", "Route", name, "shop"), "spec": content}
        for name in ("kept", "renamed", "emptied")
    }
    api, _ = deploy(fleet, definition, *routes.values())
    assert sveltos.json("drift").exit == 0

    api.patch(routes["kept"], {"spec": {"ports": [{"port": 2, "side": "out"}, {"port": 1}]}})
    api.patch(routes["renamed"], [{"op": "replace", "path": "/spec/backends/1/name", "value": "c"}])
    api.patch(routes["emptied"], [{"op": "remove", "path": "/spec/free/only/enabled"}])
    schema = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties"
    weight = f"{schema}/backends/items/properties/weight/default"
    api.patch(definition, [{"op": "replace", "path": weight, "value": 2}])
    assert changes(sveltos.json("drift")) == {
        "renamed": {"/spec/backends/1/name": "changed"},
        "emptied": {"/spec/free/only/enabled": "removed"},
        "routes.ops.example.com": {weight: "changed"},
    }


def test_exclusions_and_the_ignore_annotation(fleet, sveltos):
    web, front, flags = deployment("web"), service("front"), config_map("flags")
    flags["metadata"]["annotations"] = {"projectsveltos.io/driftDetectionIgnore": "ok"}
    exclusions = [{"paths": ["/spec/replicas"], "target": {"kind": "Deployment"}}]
    api, _ = deploy(fleet, web, front, flags, syncMode=DRIFT_MODE, driftExclusions=exclusions)
    api.patch(web, {"spec": {"replicas": 9}})
    api.patch(flags, {"data": {"key": "other"}})
    result = sveltos.json("drift", "--all")
    assert result.exit == 0
    assert [result.item(name)["verdict"] for name in ("web", "flags", "front")] == [
        "Excluded",
        "Excluded",
        "InSync",
    ]

    # On the live object alone the annotation does nothing.
    api.patch(front, {"metadata": {"annotations": flags["metadata"]["annotations"]}})
    assert sveltos.json("drift").item("front")["verdict"] == "Modified"
