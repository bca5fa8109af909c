"""Many clusters share sources, templates, scripts and a release. CI's `races` stage runs this
under ThreadSanitizer, whose reports fail any run of the plugin."""

import json

import pytest

from support.model import Release
from support.objects import config_map, deployment, secret, service
from support.saved import EDITOR, deployed, write_snapshot
from support.sources import source

CLUSTERS = 24
WEB, OLD, TOKEN = deployment("web"), config_map("old"), secret("token", {"key": "a-long-value"})
CACHE = service("cache", "cache")
NAMED = json.dumps(config_map("named", {"name": "{{ .Cluster.metadata.name }}"}))
SCRIPT = f"function evaluate() return {{resources = [==[{json.dumps(config_map('made'))}]==]}} end"
CHECK = "function evaluate() return {healthy = obj.spec.replicas < 5, message = 'scaled'} end"
SPEC = {
    "driftExclusions": [{"paths": ["/spec/paused"], "target": {"kind": "Deploy.*"}}],
    "patches": [{"patch": '[{"op": "add", "path": "/a", "value": 1}]', "target": {"name": "no.*"}}],
    "validateHealths": [
        {"name": "small", "featureID": "Resources", "script": CHECK}
        | {"group": "apps", "version": "v1", "kind": "Deployment", "namespace": "shop"}
    ],
}
FINDINGS = {
    "drift": ("web", {"verdict": "Modified"}),
    "diff": ("web", {"action": "Update"}),
    "stale": ("old", {"verdict": "Unwanted"}),
    "health": (None, {"verdict": "Unhealthy"}),
    "inventory": ("named", {}),
    "render": ("cache", {}),
}


@pytest.fixture
def release(server):
    server.add_chart("cache", "1.0.0", {"templates/service.yaml": json.dumps(CACHE)})
    return Release("cache", "cache", [CACHE], repository=server.url)


def assert_found_everywhere(result, command, clusters):
    name, fields = FINDINGS[command]
    found = {
        item["cluster"]
        for item in result.items
        if name in (None, item["object"]["name"]) and fields.items() <= item.items()
    }
    assert (len(found), result.gaps) == (clusters, []), command


@pytest.mark.parametrize("command", FINDINGS)
def test_a_saved_fleet(offline, home, release, command):
    plain = source("plain", {"web": json.dumps(WEB)})
    hidden = source("hidden", {"token": json.dumps(TOKEN)}, kind="Secret")
    named, made = source("named", {"a": NAMED}, "template"), source("made", {"a": SCRIPT}, "lua")
    scaling = EDITOR | {"fieldsV1": {"f:spec": {"f:replicas": {}}}}

    def live(name):
        return [
            deployed(WEB, plain, scaling, spec=WEB["spec"] | {"replicas": 5}),
            deployed(OLD, plain),
            deployed(TOKEN, hidden),
            deployed(config_map("named", {"name": name}), named),
            deployed(config_map("made"), made),
        ]

    sources = [plain, hidden, named, made]
    write_snapshot(home / "saved", sources, live, CLUSTERS, [release], **SPEC)
    assert_found_everywhere(offline.json(command, "--from", "saved"), command, CLUSTERS)


def test_real_servers(fleet, sveltos, release):
    plain = fleet.source("plain", [WEB, OLD])
    hidden = fleet.source("hidden", [TOKEN], kind="Secret")
    named = fleet.source("named", [], text=NAMED, template=True)
    web = fleet.profile("web", plain, hidden, named, release, **SPEC)
    edges = [fleet.cluster("edge-1"), fleet.cluster("edge-2")]
    for edge in edges:
        named.objects = [config_map("named", {"name": edge.name})]
        fleet.deploy(web, edge)
        edge.api.patch(WEB, {"spec": {"replicas": 5}})
    fleet.edit(plain, [WEB])
    for command in FINDINGS:
        assert_found_everywhere(sveltos.json(command), command, len(edges))
    assert sveltos("snapshot", "saved").exit == 0
