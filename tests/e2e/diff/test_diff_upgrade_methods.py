"""Upgrades that are no plain apply. Real helm then makes each, and must do what `diff` said."""

import copy
from collections import Counter

import pytest
import yaml

from support import crds
from support.api import ref
from support.charts import Chart
from support.deploy import CONTROLLER, FIELD_MANAGER
from support.objects import config_map, deployment
from support.programs import require
from support.proposals import actions, changed_lines, edited, propose
from support.releases import run_version
from support.sources import notes

FORCE = {"upgradeOptions": {"force": True}}
WIDGET = ref("example.com/v1", "Widget", "widget", "shop")
KEYS = {
    **ref("v1", "Secret", "keys", "shop"),
    "stringData": {"kept": "canary-1", "dropped": "canary-2"},
}


def web(env, **spec):
    obj = deployment("web")
    obj["spec"] |= spec
    obj["spec"]["template"]["spec"]["containers"][0]["env"] = [
        {"name": name, "value": "x"} for name in env
    ]
    return obj


FIRST = [
    web("AB", minReadySeconds=5),
    config_map("conf", {"size": "small", "old": "x"}),
    {**WIDGET, "spec": {"size": "small", "colour": "red", "old": "x"}},
    KEYS,
]
SECOND = [
    web("CB"),
    config_map("conf", {"size": "large"}),
    {**WIDGET, "spec": {"size": "large", "colour": "red"}},
    {**KEYS, "stringData": {"kept": "canary-1"}},
]


class Upgrades:
    def __init__(self, fleet, server, sveltos, folder):
        self.fleet, self.sveltos = fleet, sveltos
        self.edge = fleet.cluster("edge")
        self.chart = Chart(fleet, server, sveltos, folder)
        require("helm3")
        crds.install(self.edge.api, [crds.crd("example.com/v1", "Widget")])
        self.publish("1.0.0", FIRST)
        self.publish("2.0.0", SECOND)

    def publish(self, version, objects):
        self.chart.publish(version, {"templates/all.yaml": yaml.dump_all(objects)})

    def deploy(self, version, patches=True, force=False, **spec):
        """Then gives helm's writes the name that they have when Sveltos makes them."""
        self.chart.program = "helm3" if patches else "helm"
        self.chart.flags = ["--force"] if force else []
        self.chart.deploy(self.edge, version, entry={"options": FORCE} if force else {}, **spec)
        api = self.edge.api
        for obj in [*FIRST, *api.items("v1", "Secret", "shop")]:
            obj = {"apiVersion": "v1", "kind": "Secret"} | obj
            writers = api.get(obj)["metadata"]["managedFields"]
            renamed = [
                w | {"manager": CONTROLLER} if w["manager"] == "helm" else w for w in writers
            ]
            api.patch(obj, {"metadata": {"managedFields": renamed}})

    def lines(self):
        """Each object's lines, as `diff` would show them."""
        shown = {}
        for obj in FIRST:
            live = self.edge.api.get(obj)
            live["metadata"] = {key: live["metadata"].get(key) for key in ("labels", "annotations")}
            shown[obj["metadata"]["name"]] = counted(yaml.dump(live).splitlines())
        return shown

    def check(self, result, **how):
        """Upgrades, and holds each object's change against the prediction."""
        before = self.lines()
        self.deploy("2.0.0", **how)
        for name, after in self.lines().items():
            items = [item for item in result.items if item["object"]["name"] == name]
            said = changed_lines(items[0]) if items else []
            added, removed = (counted(s[1:] for s in said if s[0] == sign) for sign in "+-")
            assert (added - removed, removed - added) == (
                after - before[name],
                before[name] - after,
            )

    def look_only(self):
        self.edge.api.grant(
            "tenant", [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}]
        )
        return f"--cluster-kubeconfig=fleet/edge={self.edge.api.kubeconfig_file('tenant')}"


def counted(lines):
    return Counter(
        line.strip().removeprefix("- ").replace('"', "").replace("'", "") for line in lines
    )


@pytest.fixture
def upgrades(fleet, server, sveltos, tmp_path):
    return Upgrades(fleet, server, sveltos, tmp_path / "chart")


def edit_by_hand(api):
    api.patch(FIRST[1], {"data": {"old": "edited", "added": "x"}}, "kubectl-edit")
    api.patch(WIDGET, {"spec": {"colour": "blue", "added": "x"}}, "kubectl-edit")
    variable = {"name": "HAND", "value": "x"}
    edits = [
        {"op": "add", "path": "/spec/template/spec/containers/0/env/1", "value": variable},
        {"op": "replace", "path": "/spec/replicas", "value": 7},
    ]
    api.patch(FIRST[0], edits, "kubectl-edit")


@pytest.mark.parametrize("basis", ["server", "local"])
@pytest.mark.parametrize(
    ("version", "force"), [("v1.6.1", False), ("v1.6.1", True), ("v1.13.0", True)]
)
def test_the_upgrade_does_what_was_predicted(fleet, sveltos, upgrades, version, force, basis):
    run_version(fleet, version)
    upgrades.deploy("1.0.0", force=force)
    flags = ["--show-secrets", *([upgrades.look_only()] if basis == "local" else [])]
    assert actions(sveltos.json("diff", *flags)) == []
    edit_by_hand(upgrades.edge.api)
    result = upgrades.chart.propose(*flags, chartVersion="2.0.0")
    assert {result.item(name)["basis"] for name in ("web", "conf", "widget")} == {basis}
    upgrades.check(result, force=force)


def test_helm_3_leaves_the_drift_of_a_custom_kind(fleet, sveltos, upgrades):
    upgrades.deploy("1.0.0")
    upgrades.edge.api.patch(WIDGET, {"spec": {"colour": "blue"}}, "kubectl-edit")
    run_version(fleet, "v1.6.1")
    result = sveltos.json("diff")
    assert actions(result) == [] and "only what the chart has changed" in notes(result)
    run_version(fleet, "v1.7.0")
    assert actions(sveltos.json("diff")) == ["Update widget"]


def test_but_not_that_of_a_crd(fleet, sveltos, upgrades):
    run_version(fleet, "v1.6.1")
    definition = crds.crd("example.com/v1", "Gadget")
    definition["spec"]["names"]["shortNames"] = ["g"]
    upgrades.publish("3.0.0", [*FIRST, definition])
    upgrades.deploy("3.0.0")
    upgrades.edge.api.patch(definition, {"spec": {"names": {"shortNames": ["h"]}}}, "kubectl-edit")
    assert actions(sveltos.json("diff")) == ["Update gadgets.example.com"]
    upgrades.deploy("3.0.0")
    assert upgrades.edge.api.get(definition)["spec"]["names"]["shortNames"] == ["g"]


def test_helm_3_can_change_a_strategy(fleet, upgrades):
    """An apply cannot: the defaulted rollingUpdate stays, which the server refuses."""
    run_version(fleet, "v1.6.1")
    upgrades.deploy("1.0.0")
    upgrades.publish("2.0.0", [web("AB", strategy={"type": "Recreate"}), *FIRST[1:]])
    upgrades.check(upgrades.chart.propose(chartVersion="2.0.0"))


@pytest.mark.parametrize("version", ["v1.7.0", "v1.12.0"])
def test_force_fails_beside_helm_4s_apply(fleet, sveltos, upgrades, version):
    run_version(fleet, version)
    upgrades.deploy("1.0.0", force=True)
    assert actions(sveltos.json("diff")) == []
    refused = upgrades.chart.propose(chartVersion="2.0.0").item("app", action="Error")
    assert "upgradeOptions.force fails" in refused["message"]


def apply_extras(api, labels):
    for wanted in FIRST:
        obj = copy.deepcopy(wanted)
        obj["metadata"]["labels"] = labels
        api.apply(obj, FIELD_MANAGER)


@pytest.mark.parametrize("basis", ["server", "local"])
@pytest.mark.parametrize("version", ["v1.1.1", "v1.11.1"])
def test_extras_reach_a_charts_objects_up_to_v1_11(fleet, sveltos, upgrades, version, basis):
    def verdicts():
        return {i["object"]["name"]: i["verdict"] for i in sveltos.json("drift").items}

    run_version(fleet, version)
    upgrades.deploy("1.0.0", patches=version == "v1.1.1", extraLabels={"team": "a"})
    flags = [upgrades.look_only()] if basis == "local" else []
    assert changed_lines(sveltos.json("diff", *flags).item("conf")) == ["+team: a"]
    assert verdicts() == dict.fromkeys(["web", "conf", "widget", "keys"], "Pending")
    apply_extras(upgrades.edge.api, {"team": "a"})
    assert actions(sveltos.json("diff", *flags)) == [] and verdicts() == {}
    renamed = propose(sveltos, [edited(upgrades.chart.profile, extraLabels={"unit": "b"})], *flags)
    assert changed_lines(renamed.item("conf")) == ["-team: a", "+unit: b"]
    upgraded = upgrades.chart.propose(*flags, chartVersion="2.0.0")
    assert sorted(changed_lines(upgraded.item("conf"))) == [
        "+size: large",
        "-old: x",
        "-size: small",
    ]
    upgrades.edge.api.patch(FIRST[1], {"metadata": {"labels": {"team": None}}}, "kubectl-label")
    assert verdicts() == {"conf": "Modified"}


def test_from_v1_12_they_do_not(fleet, sveltos, upgrades):
    run_version(fleet, "v1.12.0")
    upgrades.deploy("1.0.0", patches=False, extraLabels={"team": "a"})
    result = sveltos.json("diff")
    assert actions(result) == [] and "to the management cluster instead" in notes(result)
    assert sveltos.json("drift").exit == 0


@pytest.mark.parametrize(
    ("option", "flag"),
    [
        (None, None),
        ("resetValues", "--reset-values"),
        ("reuseValues", "--reuse-values"),
        ("resetThenReuseValues", "--reset-then-reuse-values"),
    ],
)
@pytest.mark.parametrize("values", [{}, {"given": {"new": "y"}}])
def test_earlier_values_are_reused_as_helm_does(
    fleet, server, sveltos, tmp_path, option, flag, values
):
    edge, chart = fleet.cluster("edge"), Chart(fleet, server, sveltos, tmp_path / "chart")
    seen = yaml.dump(ref("v1", "ConfigMap", "seen")) + "data: {all: {{ toJson .Values | quote }} }"
    for version, defaults in (("1.0.0", "{image: old}"), ("2.0.0", "{image: new, added: {a: b}}")):
        chart.publish(version, {"templates/seen.yaml": seen, "values.yaml": defaults})
    chart.deploy(edge, values={"given": {"old": "x"}})
    options = {"upgradeOptions": {option: True} if option else {}}
    result = chart.propose(chartVersion="2.0.0", values=yaml.dump(values), options=options)
    before = edge.api.get(config_map("seen"))["data"]["all"]
    chart.flags = [flag] if flag else []
    chart.deploy(edge, "2.0.0", values)
    after = edge.api.get(config_map("seen"))["data"]["all"]
    said = [changed_lines(i)[-1] for i in result.items if i["object"]["name"] == "seen"]
    assert said == ([f"+all: '{after}'"] if after != before else [])
    assert "image" not in result.item("app").get("diff", "")
