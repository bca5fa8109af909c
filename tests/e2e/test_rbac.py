"""Each row of docs/rbac.md: exactly those roles give what an administrator gets."""

import json
import re

import pytest
import yaml

from support.api import ref, wait_until
from support.manual import links, prose
from support.members import Copy, Member
from support.model import DRIFT_MODE, Release
from support.objects import config_map, deployment, owned, secret, service
from support.plugin import ROOT, Plugin
from support.programs import require

DOCS = ROOT / "docs"
RBAC = "rbac.authorization.k8s.io"
ROW = re.compile(r"^\| `([^`]+)` \|(.*rbac/.*)\|(.*)\|$", re.MULTILINE)
ROWS, KARMADA_ROWS = map(ROW.findall, prose(DOCS / "rbac.md").split("## Karmada"))
# What the table's placeholders stand for, and what makes a writer go ahead.
TYPED = {
    "inventory pod/NAME": "inventory pod/web-1-a",
    "snapshot DIR": "snapshot {user}",
    "reconcile": "reconcile --yes --no-wait",
    "prune": "prune --yes",
}


def bind(api, user, manifests):
    for manifest in manifests:
        role = yaml.safe_load((DOCS / manifest).read_text())
        name, namespace = role["metadata"]["name"], role["metadata"].get("namespace")
        api.apply(role)
        binding = ref(f"{RBAC}/v1", f"{role['kind']}Binding", f"{name}-{user}", namespace)
        binding["roleRef"] = {"apiGroup": RBAC, "kind": role["kind"], "name": name}
        api.apply({**binding, "subjects": [{"apiGroup": RBAC, "kind": "User", "name": user}]})
        rule = role["rules"][0]
        attributes = {"namespace": namespace, "verb": rule["verbs"][0]}
        attributes |= {"group": rule["apiGroups"][0], "resource": rule["resources"][0]}
        await_right(api, {"spec": {"user": user, "resourceAttributes": attributes}})


def await_right(api, review):
    path = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
    wait_until(lambda: api.request("POST", path, review)["status"]["allowed"], "a binding", 30)


def way_in(api, user, home, cluster="fleet/edge"):
    kubeconfig = api.kubeconfig()
    kubeconfig["users"][0]["user"]["as"] = user
    (home / f"{user}.json").write_text(json.dumps(kubeconfig))
    return f"--cluster-kubeconfig={cluster}={user}.json"


@pytest.fixture
def cache(server):
    require("helm")
    content = service("cache", "cache")
    server.add_chart("cache", "1.0.0", {"templates/service.yaml": yaml.dump(content)})
    return Release("cache", "cache", [content], repository=server.url)


@pytest.fixture
def edge(fleet, cache):
    """Drift, a missing object, a leftover and a workload that is not ready."""
    edge, web = fleet.cluster("edge"), deployment("web")
    source = fleet.source("web", [web, config_map("settings"), config_map("old")])
    private = fleet.source("private", [secret("login", {"key": "canary-value"})], kind="Secret")
    profile = fleet.profile("web", source, private, syncMode=DRIFT_MODE)
    fleet.deploy(profile, edge)
    fleet.edit(source, source.objects[:-1])
    fleet.deploy(profile, edge)
    fleet.deploy(fleet.profile("gone", config_map("gone")), edge)
    fleet.deploy(fleet.profile("cache", cache), edge)
    edge.api.delete(config_map("gone"))
    live = edge.api.patch(web, {"spec": {"replicas": 5}})
    replicas = owned("apps/v1", "ReplicaSet", "web-1", live, {"app": "web"})
    replicas["spec"] = {key: live["spec"][key] for key in ("selector", "template")}
    pod = owned("v1", "Pod", "web-1-a", edge.api.apply(replicas), {"app": "web"})
    edge.api.apply({**pod, "spec": live["spec"]["template"]["spec"]})
    return edge


def findings(result):
    told = ("cluster", "profile", "object", "verdict", "action", "source", "prunable")
    return [{key: item.get(key) for key in told} for item in result.items]


def test_each_commands_roles_suffice(edge, fleet, sveltos, home):
    assert len(ROWS) == 13
    for number, (command, management, managed) in enumerate(ROWS):
        user = f"user-{number}"
        bind(fleet.api, user, links(management))
        bind(edge.api, user, links(managed))
        typed = TYPED.get(command, command)
        limited = sveltos.json(
            *typed.format(user=user).split(), "--as", user, way_in(edge.api, user, home)
        )
        assert limited.gaps == [] and limited.items, command
        if "--yes" in typed:
            assert limited.exit == 0, limited.stdout
        else:
            admin = sveltos.json(*typed.format(user="admin").split())
            assert (findings(limited), limited.exit) == (findings(admin), admin.exit), command
    assert not edge.api.find(config_map("old"))


def test_the_kubeconfigs_stand_in_for_roles_in_managed_clusters(edge, fleet, sveltos):
    bind(fleet.api, "dana", ["rbac/fleet.yaml"])
    assert sveltos.json("health", "--as", "dana").gaps
    bind(fleet.api, "dana", ["rbac/kubeconfigs.yaml"])
    assert sveltos.json("health", "--as", "dana").gaps == []


def test_each_commands_roles_suffice_on_karmada(servers, home):
    west = Member(servers)
    for name in ("edited", "behind"):
        Copy(west, config_map(name))
    Copy(west, config_map("old")).orphan()
    west.api.patch(config_map("edited"), {"data": {"key": "by hand"}})
    west.plane.apply(config_map("behind", {"key": "newer"}))
    plugin = Plugin(home, west.plane)
    assert len(KARMADA_ROWS) == 7
    for number, (command, plane, member) in enumerate(KARMADA_ROWS):
        user, typed = f"user-{number}", TYPED.get(command, command).split()
        bind(west.plane, user, links(plane))
        bind(west.api, user, links(member))
        limited = plugin.json(*typed, "--as", user, way_in(west.api, user, home, "Karmada/west"))
        assert limited.gaps == [] and limited.items, command
        if "--yes" not in typed:
            assert findings(limited) == findings(plugin.json(*typed, west.way_in)), command
    assert not west.api.find(config_map("old"))
