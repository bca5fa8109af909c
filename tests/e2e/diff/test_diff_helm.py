"""Releases: their action, and their objects against the chart's next render."""

import pytest
import yaml

from support.api import ref
from support.crds import CONFIG
from support.model import Release
from support.objects import config_map, secret
from support.programs import require
from support.proposals import actions, changed_lines, edited, propose
from support.sources import notes

TEMPLATE = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: conf}\ndata: {{ toJson .Values }}\n"
KEPT = config_map("kept")
KEPT["metadata"]["annotations"] = {"helm.sh/resource-policy": "keep"}


@pytest.fixture
def installed(fleet, server):
    require("helm")
    rest = [config_map("legacy"), KEPT]
    first = {"templates/a.yaml": TEMPLATE, "templates/b.yaml": yaml.dump_all(rest)}
    server.add_chart("cache", "1.0.0", first)
    server.add_chart("cache", "2.0.0", {**first, "templates/b.yaml": yaml.dump(config_map("new"))})
    values = {"size": "small", "dsn": "canary-old"}
    objects = [config_map("conf", values), *rest]
    edge = fleet.cluster("edge")
    hidden = secret("values", {"values": "dsn: canary-old"}, "addons")
    fleet.api.apply({**hidden, "type": "addons.projectsveltos.io/cluster-profile"})
    entry = {
        "values": "size: small",
        "valuesFrom": [{"kind": "Secret", "namespace": "addons", "name": "values"}],
    }
    release = Release("cache", "shop", objects, values=values, repository=server.url, entry=entry)
    profile = fleet.profile("cache", release)
    fleet.deploy(profile, edge)
    return edge, fleet.api.get(profile.object)


def with_chart(profile, **fields):
    return edited(profile, helmCharts=[profile["spec"]["helmCharts"][0] | fields])


def test_an_upgrade_creates_and_deletes(sveltos, installed):
    edge, profile = installed
    assert sveltos.json("diff").exit == 0
    upgrade = [with_chart(profile, chartVersion="2.0.0")]
    result = propose(sveltos, upgrade)
    assert actions(result) == ["Create new", "Delete legacy", "Update cache"]
    assert result.item("cache")["release"]["action"] == "upgrade"
    assert "resource-policy keeps it" in notes(result)
    edge.api.apply(config_map("new"))
    assert actions(propose(sveltos, upgrade)) == ["Error new", "Update cache"]


def test_values_show_without_helm_and_without_secrets(sveltos, installed):
    _, profile = installed
    files = [with_chart(profile, values="size: large", valuesFrom=[])]
    result = propose(sveltos, files)
    assert actions(result) == ["Update cache", "Update conf"] and "canary" not in result.stdout
    assert result.item("cache")["release"]["action"] == "values"
    sveltos.env["PATH"] = "/nonexistent"
    result = propose(sveltos, files)
    assert [gap["reason"] for gap in result.gaps] == ["ToolMissing"] and len(result.items) == 1
    assert changed_lines(result.item("cache")) == ["-dsn: '***'", "-size: small", "+size: large"]


def test_uninstall_conflict_and_handover(sveltos, installed):
    edge, profile = installed
    edge.api.delete(config_map("legacy"))
    for change in (
        edited(profile, helmCharts=[]),
        with_chart(profile, helmChartAction="Uninstall"),
    ):
        assert actions(propose(sveltos, [change])) == ["Delete cache", "Delete conf"]
    rival = {**edited(profile), **ref(CONFIG, "ClusterProfile", "rival")}
    result = propose(sveltos, [rival], "-p", "rival")
    assert actions(result) == ["Conflict cache"]
    assert "ClusterProfile/cache holds it" in result.item("cache")["message"]
    handover = propose(sveltos, [rival], "--delete", "clusterprofile/cache")
    assert actions(handover) == ["Create legacy"] and "handed over" in notes(handover)
