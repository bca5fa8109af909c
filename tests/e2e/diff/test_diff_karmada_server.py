"""What a preview of Karmada's policies asks of a real control plane."""

import copy
import json

import pytest

from support import crds
from support.api import b64, ref, wait_until
from support.objects import config_map, deployment, secret
from support.plugin import Plugin
from support.propagation import Plane, on, override, policy
from support.proposals import actions, changed_lines, propose

KEY = secret("key", {"token": "hunter2-stored"})


def web(*variables, **container):
    template = deployment("web")
    container["env"] = [{"name": name, "value": "1"} for name in variables]
    container["resources"] = {"requests": {"cpu": 0.5}}
    container["envFrom"] = [{"secretRef": {"name": "key", "optional": False}}]
    template["spec"]["template"]["spec"]["containers"][0] |= container
    return template


@pytest.fixture
def plugin(home, karmada):
    return Plugin(home, karmada)


@pytest.fixture
def plane(karmada):
    """A Deployment in "one", which takes a Secret along."""
    plane = Plane(karmada)
    plane.propagate(web("A", "B"), policy(web(), on("one"), propagateDeps=True), {"one": 2})
    plane.propagate(KEY, None, {"one": 0}, requiredBy=[{"clusters": [{"name": "one"}]}])
    return plane


@pytest.mark.parametrize(("user", "basis"), [("admin", "server"), ("viewer", "local")])
def test_a_template_gets_the_servers_defaults(karmada, plane, plugin, user, basis):
    as_user = ("--kubeconfig", karmada.kubeconfig_file(user))
    karmada.clear_audit()
    assert propose(plugin, [web("A", "B"), KEY], *as_user).exit == 0
    (item,) = propose(plugin, [web("B", ports=[{"containerPort": 80}])], *as_user).items
    assert item["basis"] == basis
    removed, added = ["-- name: A", '-value: "1"'], ["+ports:", "+- containerPort: 80"]
    assert changed_lines(item) == [*removed, *added, "+protocol: TCP"]
    assert karmada.writes() == []


def test_a_node_port_that_is_yet_to_be_drawn_is_not_guessed(plane, plugin):
    ports = [{"name": "drawn", "port": 80}, {"name": "given", "port": 81, "nodePort": 30081}]
    door = {**ref("v1", "Service", "door", "shop"), "spec": {"type": "NodePort", "ports": ports}}
    (item,) = propose(plugin, [door, policy(door, on("one"))], "--full").items
    assert item["basis"] == "server"
    assert [line for line in changed_lines(item) if "nodePort" in line] == ["+nodePort: 30081"]


def test_what_the_server_refuses_is_an_error(plane, plugin):
    result = propose(plugin, [web("A", "B", imagePullPolicy="Sometimes")])
    assert actions(result) == ["Error web"] and "Sometimes" in result.items[0]["message"]


def test_what_cannot_be_listed_is_a_gap_where_it_matters(karmada, plane, plugin):
    def run(*objects):
        as_tenant = ("--kubeconfig", karmada.kubeconfig_file("tenant"))
        return propose(plugin, list(objects), "--only-proposed", *as_tenant)

    def grant(*groups):
        rule = {"apiGroups": list(groups), "resources": ["*"], "verbs": ["get", "list"]}
        karmada.grant("tenant", [rule], name=groups[0])

    grant("apps", "cluster.karmada.io", "policy.karmada.io")
    assert {gap["reason"] for gap in run(web("A")).gaps} == {"Forbidden"}

    grant("work.karmada.io")
    assert actions(run(web("A"))) == ["Update web"]
    moved = run(policy(web(), on("two"), propagateDeps=True))
    assert actions(moved) == ["Create key", "Create web", "Delete key", "Delete web"]
    (gap,) = run(override(KEY, "one", "add", "/data/extra", "")).gaps
    assert gap["reason"] == "Forbidden" and "secrets" in gap["message"]


def test_a_snapshot_answers_previews_and_holds_no_value_of_a_secret(karmada, plane, plugin, home):
    elsewhere = override(KEY, "three", "add", "/data/extra", b64("hunter2-elsewhere"))
    karmada.apply(elsewhere)
    earlier = copy.deepcopy(elsewhere["spec"]["overrideRules"])
    earlier[0]["overriders"]["plaintext"][0]["value"] = b64("hunter2-earlier")
    record = {"policy.karmada.io/applied-overrides": json.dumps(earlier)}
    karmada.patch(plane.works["key", "one"], {"metadata": {"annotations": record}})
    plugin("snapshot", "saved")
    saved = (home / "saved/management.json").read_text()
    assert "/data/extra" in saved and b64("hunter2-e") not in saved

    moved = [policy(web(), on("two"), propagateDeps=True)]
    result = propose(plugin, moved, "--only-proposed", "--from", "saved")
    assert actions(result) == ["Create key", "Create web", "Delete key", "Delete web"]
    assert [gap["reason"] for gap in plugin.json("diff", "--from=saved").gaps] == ["NotInSnapshot"]


def test_requests_do_not_grow_with_the_templates(karmada, plane, plugin):
    def requests():
        karmada.clear_audit()
        assert plugin("diff").exit == 0
        return len([event for event in karmada.audit() if event["verb"] in ("get", "list")])

    def add(numbers):
        for template in (config_map(f"c{number}") for number in numbers):
            plane.propagate(template, policy(template, on("two")), {"two": 0})

    add([0])
    few = requests()
    add(range(1, 5))
    assert requests() == few


@pytest.fixture
def with_karmada(fleet):
    crds.install(fleet.api, crds.KARMADA)
    yield
    for definition in crds.KARMADA:
        fleet.api.delete(definition)
    for definition in crds.KARMADA:
        wait_until(lambda each=definition: not fleet.api.find(each), "the CRD to go")


def test_one_report_covers_sveltos_and_karmada(fleet, with_karmada, sveltos):
    flags = config_map("flags")
    Plane(fleet.api).propagate(flags, policy(flags, on("one")), {"one": 0})
    edge = fleet.cluster("edge")
    fleet.deploy(fleet.profile("web", deployment("web")), edge)
    edge.api.delete(deployment("web"))

    edited = [config_map("flags", {"key": "other"})]
    result = propose(sveltos, edited)
    assert {item["clusterType"] for item in result.items} == {"Karmada", "Sveltos"}
    assert actions(propose(sveltos, edited, "-c", "one")) == ["Update flags"]
    assert actions(propose(sveltos, edited, "-p", "web")) == ["Create web"]
