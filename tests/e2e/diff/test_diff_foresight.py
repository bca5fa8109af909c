"""Where no dry run answers, what the server is sure to refuse is an Error all the same."""

import copy

import pytest
import yaml

from support import crds
from support.api import ref
from support.charts import Chart
from support.objects import config_map, deployment, service
from support.proposals import actions, holding, propose
from support.releases import run_version

GROUP = "ops.example.com"
SPEC = yaml.safe_load("""
type: object
required: [target, mode]
properties:
  target: {type: string}
  mode: {type: string, enum: [full, quick], default: full}
  ratio: {type: number, maximum: 1}
  port: {x-kubernetes-int-or-string: true}
  anything: {type: object}
  free:
    type: object
    x-kubernetes-preserve-unknown-fields: true
    properties: {inner: {type: object, properties: {a: {type: string}}}}
""")


def definition(*versions, **fields):
    crd = crds.crd(f"{GROUP}/v1", "Backup")
    spec = SPEC | {"properties": {k: v for k, v in (SPEC["properties"] | fields).items() if v}}
    first = crd["spec"]["versions"][0]
    first["schema"] = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
    crd["spec"]["versions"] += [
        copy.deepcopy(first) | {"name": name, "storage": False} for name in versions
    ]
    return crd


def backup(name, version="v1", **spec):
    spec = {key: value for key, value in ({"target": "t"} | spec).items() if value is not None}
    return ref(f"{GROUP}/{version}", "Backup", name, "shop") | {"spec": spec}


def changed(obj, path, value):
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    holder = obj
    for step in steps:
        holder = holder[step]
    holder[last] = value
    return obj


def as_viewer(edge):
    return "--cluster-kubeconfig", f"{edge.id}={edge.api.kubeconfig_file('viewer')}"


def errors(result):
    assert not result.gaps, result.stdout
    failed = [item for item in result.items if item["action"] == "Error"]
    return {item["object"]["name"]: item["message"] for item in failed}


@pytest.fixture
def edge(fleet):
    cluster = fleet.cluster("edge")
    crds.install(cluster.api, [definition()])
    return cluster


def test_a_version_that_is_not_served(fleet, edge, sveltos):
    source = fleet.source("web", [deployment("web"), backup("b")])
    fleet.deploy(fleet.profile("web", source), edge)
    fleet.deploy(fleet.profile("other", config_map("other")), edge)
    moved = deployment("web") | {"apiVersion": "apps/v2"}, backup("b", "v2")
    for flags in (), ("--only-proposed",), as_viewer(edge):
        assert errors(propose(sveltos, [holding(source, *moved)], *flags)) == {
            "web": "the cluster does not serve apps/v2 Deployment; it has apps/v1",
            "b": f"the cluster does not serve {GROUP}/v2 Backup; it has {GROUP}/v1",
        }
    fleet.edit(source, list(moved))
    result = propose(sveltos, [holding(source, *moved, config_map("new"))], "--only-proposed")
    assert actions(result) == ["Create new"]


def test_the_local_verdict_is_the_servers(fleet, edge, sveltos):
    container = "spec.template.spec.containers.0"
    objects = [
        backup("bad-type", ratio="high"),
        backup("bad-field", ratoi=1),
        backup("bad-choice", mode="slow"),
        backup("bad-range", ratio=2),
        backup("bad-lack", target=None, ratio=1),
        backup("plain", ratio=1, port="http", free={"b": 1}),
        backup("open", free={"inner": {"b": 1}}, anything={"a": 1}),
        changed(deployment("bad-member"), "spec.replicsa", 1),
        changed(deployment("bad-count"), "spec.replicas", "one"),
        changed(deployment("bad-env"), f"{container}.env", [{"name": "A", "value": 1}]),
        changed(deployment("bad-selector"), "spec.template.metadata.labels", {"app": "b"}),
        changed(deployment("amounts"), f"{container}.resources", {"limits": {"cpu": 1}}),
        changed(deployment("nulls"), f"{container}.env", None),
        changed(service("ports"), "spec.ports.0.targetPort", 8080),
        changed(service("bad-label"), "metadata.labels", {"a": "b c"}),
        config_map("bad-number", {"days": 30}),
    ]
    makers = {"Backup": backup, "Deployment": deployment, "Service": service}
    deployed = [makers.get(obj["kind"], config_map)(obj["metadata"]["name"]) for obj in objects]
    source = fleet.source("all", deployed)
    fleet.deploy(fleet.profile("all", source), edge)
    for obj in copy.deepcopy(objects):
        objects.append(changed(obj, "metadata.name", obj["metadata"]["name"] + "-new"))
    role = ref("rbac.authorization.k8s.io/v1", "Role", "system:Fine", "shop")
    objects += [config_map("bad_a"), deployment("bad_b"), service("bad.c"), backup("bad_d"), role]
    names = {obj["metadata"]["name"] for obj in objects}
    for flags in (), as_viewer(edge):
        found = errors(propose(sveltos, [holding(source, *objects)], *flags))
        assert set(found) == {name for name in names if name.startswith("bad")}, flags
    assert found["bad-field"] == "unknown field spec.ratoi"


def test_a_field_that_someone_else_may_supply(fleet, edge, sveltos):
    source = fleet.source("all", [backup("shared")])
    fleet.deploy(fleet.profile("all", source), edge)
    edge.api.apply(backup("shared"), manager="someone")
    rule = {"apiGroups": [GROUP], "apiVersions": ["*"], "resources": ["*"], "operations": ["*"]}
    webhook = {
        "name": "defaults.example.com",
        "rules": [rule],
        "clientConfig": {"service": {"namespace": "shop", "name": "absent"}},
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "failurePolicy": "Ignore",
    }
    files = [holding(source, backup("shared", target=None, ratio=1), backup("new", target=None))]
    assert errors(propose(sveltos, files, *as_viewer(edge))) == {"new": "spec.target is required"}
    hooks = ref("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "defaults")
    edge.api.apply(hooks | {"webhooks": [webhook]})
    result = propose(sveltos, files, *as_viewer(edge))
    assert actions(result) == ["Create new", "Update shared"]
    assert "unless a webhook mends it" in result.item("new")["notes"][0]


def test_a_crd_that_changes_too(fleet, edge, sveltos):
    old = backup("b", ratio=0.5)
    source = fleet.source("all", [definition(), old])
    fleet.deploy(fleet.profile("all", source), edge)
    unserved = changed(definition("v2"), "spec.versions.0.served", False)
    zoned = definition(zone={"type": "string"})
    for crd, obj, message in [
        (definition("v2"), backup("b", "v2", ratio=0.5), None),
        (zoned, backup("b", zone="a"), None),
        (definition(ratio={"type": "number", "maximum": 0.1}), old, None),
        (zoned, backup("b", zone=1), "spec.zone must be a string; quote it, or start it with |"),
        (zoned, backup("b", "v2"), f"its CRD would not serve {GROUP}/v2"),
        (unserved, old, f"its CRD would not serve {GROUP}/v1"),
        (definition(ratio={"type": "boolean"}), old, "spec.ratio must be true or false"),
        (definition(ratio=None), old, "unknown field spec.ratio"),
    ]:
        result = propose(sveltos, [holding(source, crd, obj)], "--only-proposed")
        assert errors(result) == ({"b": message} if message else {})


def test_nothing_of_a_secret_is_quoted(fleet, edge, sveltos):
    source = fleet.source("all", [backup("a"), backup("b")], kind="Secret")
    fleet.deploy(fleet.profile("all", source), edge)
    files = [holding(source, backup("a", mode="canary"), backup("b", canary=1))]
    result = propose(sveltos, files, *as_viewer(edge))
    assert set(errors(result)) == {"a", "b"}
    assert "canary" not in "".join(errors(result).values())
    shown = errors(propose(sveltos, files, "--show-secrets", *as_viewer(edge)))
    assert shown["b"] == "unknown field spec.canary"


@pytest.mark.parametrize(("release", "refused"), [("v1.6.1", set()), ("v1.13.0", {"b"})])
def test_only_an_apply_refuses_unknown_fields(
    fleet, edge, server, sveltos, tmp_path, release, refused
):
    run_version(fleet, release)
    chart = Chart(fleet, server, sveltos, tmp_path / "helm")
    for version, obj in ("1.0.0", backup("b")), ("2.0.0", backup("b", ratoi=1)):
        chart.publish(version, {"templates/b.yaml": yaml.dump(obj)})
    chart.deploy(edge)
    assert set(errors(chart.propose(*as_viewer(edge), chartVersion="2.0.0"))) == refused
