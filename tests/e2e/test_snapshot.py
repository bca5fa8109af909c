"""A snapshot gives the findings that the live fleet gave, and gives away no secret."""

import base64
import json
import re

import pytest

from support.api import b64
from support.model import Release
from support.objects import config_map, deployment, secret, service

# Only the profile without a chart is diffed, as the chart has no repository to come from.
READERS = [["drift", "--all"], ["stale"], ["health"], ["inventory"], ["diff", "-p", "web"]]
CANARY = re.compile(r"canary|Y2FuYXJ5|test-token")


def saved_text(folder):
    """All that a snapshot holds, with Helm's two layers of base64 taken off."""
    text = "".join(path.read_text() for path in folder.rglob("*.json"))
    releases = re.findall(r'"data":\{"release":"([^"]+)"', text)
    return text + "".join(str(base64.b64decode(base64.b64decode(each))) for each in releases)


def findings(result):
    """Less what tells how it was found out: a snapshot cannot make dry runs."""
    told = ("cluster", "profile", "object", "verdict", "action", "fields", "prunable")
    return [{key: item.get(key) for key in told} for item in result.items]


def verdicts(result):
    return {item["object"]["name"]: item["verdict"] for item in result.items}


@pytest.fixture
def troubled(fleet):
    """Two profiles on one cluster, with an edit, a deletion and a leftover."""
    edge = fleet.cluster("edge", labels={"env": "prod"})
    web, old, cache = deployment("web"), config_map("old"), service("cache", "cache")
    source = fleet.source("web", [web, service("web"), config_map("settings"), old])
    fleet.deploy(fleet.profile("web", source), edge)
    fleet.deploy(fleet.profile("cache", Release("cache", "cache", [cache])), edge)
    fleet.edit(source, source.objects[:-1])
    edge.api.patch(web, {"spec": {"replicas": 5}})
    edge.api.patch(cache, {"spec": {"selector": {"app": "other"}}})
    edge.api.delete(config_map("settings"))
    return edge


def test_findings_are_the_same_as_live(troubled, fleet, sveltos, offline):
    fleet.api.clear_audit()
    troubled.api.clear_audit()
    taken = sveltos.json("snapshot", "saved")
    assert (taken.exit, taken.gaps) == (0, [])
    assert {event["verb"] for event in fleet.api.audit() + troubled.api.audit()} == {"get", "list"}
    for reader in READERS:
        live, saved = sveltos.json(*reader), offline.json(*reader, "--from", "saved")
        assert live.items and findings(saved) == findings(live), reader
        assert (saved.exit, saved.gaps) == (live.exit, live.gaps), reader


@pytest.mark.parametrize(
    "narrowing",
    [["-p", "web"], ["-c", "edge"], ["-l", "env=prod"], ["-n", "shop"], ["cm/settings"]],
)
def test_a_whole_snapshot_answers_narrower_questions(troubled, sveltos, offline, narrowing):
    sveltos("snapshot", "saved")
    live = sveltos.json("drift", *narrowing)
    saved = offline.json("drift", *narrowing, "--from", "saved")
    assert live.items and (saved.items, saved.gaps) == (live.items, [])


def test_gaps_are_saved_as_gaps(troubled, fleet, sveltos, offline):
    for name, fault in {"dead": {"reachable": False}, "locked": {"user": "tenant"}}.items():
        fleet.deploy(
            fleet.profile(name, config_map(name)), fleet.cluster(name, api=troubled.api, **fault)
        )
    taken = sveltos.json("snapshot", "saved")
    assert taken.exit == 2
    assert {gap["reason"] for gap in taken.gaps} == {"Unreachable", "Forbidden"}
    live, saved = sveltos.json("drift"), offline.json("drift", "--from", "saved")
    assert {gap["cluster"] for gap in saved.gaps} == {"fleet/dead", "fleet/locked"}
    assert saved.gaps == live.gaps


def test_part_of_the_fleet_is_not_taken_for_all_of_it(troubled, fleet, sveltos, offline):
    fleet.deploy(fleet.profile("other", config_map("other")), fleet.cluster("other", api=fleet.api))
    assert sveltos("snapshot", "saved", "-c", "edge").exit == 0
    assert offline.json("drift", "--from", "saved", "-c", "edge").exit == 1
    assert offline.json("drift", "--from", "saved").exit == 2


@pytest.fixture
def secretive(fleet):
    """Secret values in each place that they travel to, beside drift that can still be judged."""
    edge = fleet.cluster("edge")
    copy, web = config_map("copy", {"url": "db://u:canary-copied@db"}), deployment("web")
    origin = fleet.api.apply(secret("origin", {"password": "canary-copied"}, "fleet"))
    template = json.dumps(copy).replace(
        "canary-copied", "{{ (getResource `Origin`).data.password | b64dec }}"
    )
    resource = {"apiVersion": "v1", "kind": "Secret", "namespace": "fleet", "name": "origin"}
    references = [{"identifier": "Origin", "resource": resource}]
    templated = fleet.source("templated", [copy], text=template, template=True)
    fleet.deploy(fleet.profile("templated", templated, templateResourceRefs=references), edge)

    fleet.deploy(fleet.profile("mixed", web, secret("embedded", {"k": "canary-embedded"})), edge)
    edge.api.patch(web, {"spec": {"replicas": 5}})

    hidden = fleet.source("hidden", [config_map("hidden", {"k": "canary-source"})], kind="Secret")
    failing = fleet.deploy(fleet.profile("hidden", hidden), edge)
    failing.set_feature("Resources", status="Failed", failureMessage="bad value canary-source")

    chart = [secret("auth", {"k": "canary-chart"}, "db"), service("db", "db")]
    hooks = [secret("hook", {"k": "canary-hook"}, "db")]
    fleet.deploy(fleet.profile("chart", Release("db", "db", chart, hooks=hooks)), edge)
    edge.api.patch(chart[1], {"spec": {"selector": {"app": "other"}}})

    inline = Release("mq", "mq", [service("mq", "mq")], values={"password": "canary-inline"})
    fleet.deploy(fleet.profile("inline", inline), edge)

    applied = json.dumps({"kind": "Secret", "apiVersion": "v1", "data": {"k": b64("canary-old")}})
    annotations = {"kubectl.kubernetes.io/last-applied-configuration": applied, "x": "canary-note"}
    fleet.api.patch(origin, {"metadata": {"annotations": annotations}})


def test_secrets_are_withheld_and_the_rest_is_judged(secretive, sveltos, offline, home):
    assert sveltos("snapshot", "saved").exit == 0
    assert not CANARY.findall(saved_text(home / "saved"))
    saved = offline.json("drift", "--all", "--from", "saved")
    assert verdicts(saved) == {"web": "Modified", "db": "Modified"}
    assert {(gap["profile"].split("/")[1], gap["reason"]) for gap in saved.gaps} == {
        (name, "NotInSnapshot") for name in ("templated", "mixed", "hidden", "chart", "inline")
    }
    assert not offline.json("stale", "--from", "saved").items


def test_show_secrets_saves_all(secretive, sveltos, offline, home):
    assert "do not share" in sveltos("snapshot", "saved", "--show-secrets").stdout
    assert "canary-copied" in saved_text(home / "saved")
    live, saved = sveltos.json("drift", "--all"), offline.json("drift", "--all", "--from", "saved")
    assert (saved.items, saved.gaps) == (live.items, [])


def test_the_directory_appears_whole_or_not_at_all(fleet, sveltos, home):
    (home / "used").mkdir()
    (home / "used/notes").write_text("mine")
    assert "not empty" in sveltos("snapshot", "used").stderr
    assert sveltos("snapshot", "refused", "--token", "wrong-token").exit == 2
    assert sorted(path.name for path in home.rglob("*")) == ["notes", "used"]
    assert sveltos("snapshot", "new/deep/").exit == 0
    assert not any(path.stat().st_mode & 0o077 for path in (home / "new").rglob("*"))


def test_a_damaged_snapshot_is_no_all_clear(troubled, sveltos, offline, home):
    sveltos("snapshot", "saved")
    objects = home / "saved/clusters/Sveltos/fleet/edge.json"
    for damaged in ("", objects.read_text()[:-9], '{"apiVersion":"v1","kind":"List","items":[]}'):
        objects.write_text(damaged)
        result = offline.json("drift", "--from", "saved")
        assert (result.items, {gap["reason"] for gap in result.gaps}) == ([], {"NotInSnapshot"})
    index = home / "saved/index.json"
    index.write_text(json.dumps(json.loads(index.read_text()) | {"version": 2}))
    assert "upgrade" in offline("drift", "--from", "saved").stderr
    assert "index.json" in offline("drift", "--from", "nowhere").stderr
