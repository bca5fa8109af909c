"""The ways into Karmada's members, `clusters`, and what the other readers make of members."""

import json
from contextlib import closing

import pytest

from support.api import ref
from support.karmada import join
from support.members import Copy, Member
from support.objects import config_map, deployment, secret
from support.plugin import Plugin
from support.proxy import TO_MEMBER, Proxy
from support.terminal import Terminal


@pytest.fixture
def west(servers):
    return Member(servers)


def through(proxy, home):
    plugin = Plugin(home)
    plugin.env["KUBECONFIG"] = str(proxy.kubeconfig_file())
    return plugin


def test_members_are_reached_through_the_proxy_and_no_secret_is_read(west, home):
    Copy(west, config_map("settings"))
    west.api.patch(config_map("settings"), {"data": {"key": "edited"}})
    with Proxy(west.plane, lambda _: False, {"west": west.api}) as proxy:
        (member,) = through(proxy, home).json("clusters").items
        drift = through(proxy, home).json("drift")
    assert (member["access"], member["verdict"]) == ("proxy", "Reachable")
    assert member["server"].endswith("/clusters/west/proxy")
    assert drift.item("settings", cluster="west")["verdict"] == "Modified"
    assert not [event for event in west.plane.audit() if "/secrets" in event["requestURI"]]


@pytest.mark.parametrize(
    ("status", "said", "reason"),
    [
        (403, "forbidden", "Forbidden"),
        (404, "not found", "NoAccess"),
        (500, "dial tcp 127.0.0.1:1: connect: connection refused", "Unreachable"),
        (500, "the impersonatorSecretRef of cluster west is nil", "ServerError"),
        (503, "error trying to reach service", "Unreachable"),
    ],
)
def test_a_member_that_the_proxy_does_not_reach_is_a_gap(west, home, status, said, reason):
    Copy(west, config_map("settings"))

    def refuse(request):
        if relayed := TO_MEMBER.fullmatch(request.path):
            request.reply(status, json.dumps({"kind": "Status", "message": said}).encode())
        return relayed

    with Proxy(west.plane, refuse) as proxy:
        for command in ("clusters", "drift", "stale"):
            result = through(proxy, home).json(command)
            (gap,) = result.gaps
            assert (result.exit, gap["cluster"], gap["reason"]) == (2, "west", reason)
            assert "--cluster-context Karmada/west=CONTEXT" in gap["message"]


def test_the_callers_own_ways_in(west, home):
    plugin, file = Plugin(home, west.plane), west.api.kubeconfig_file()
    config = home / "config.yaml"
    config.write_text(json.dumps({"clusters": [{"name": "Karmada/west", "kubeconfig": str(file)}]}))
    both = {"KUBECONFIG": f"{west.plane.kubeconfig_file()}:{file}"}
    for flag in (west.way_in, "--cluster-context=Karmada/west=managed-1", f"--config={config}"):
        (member,) = plugin.json("clusters", flag, env=both).items
        assert (member["access"], member["server"]) == ("override", west.api.url)
    assert "Karmada/west" in plugin("clusters", f"--cluster-kubeconfig=west={file}").stderr


def test_clusters_shows_mode_readiness_and_taints(west, home):
    join(west.plane, "east", ready=False)
    taint = {"key": "zone", "value": "a", "effect": "NoSchedule"}
    east = ref("cluster.karmada.io/v1alpha1", "Cluster", "east")
    west.plane.patch(east, {"spec": {"syncMode": "Pull", "taints": [taint]}})
    plugin = Plugin(home, west.plane)
    first, second = plugin.json("clusters", west.way_in).items
    assert (first["mode"], first["ready"], first["taints"]) == (
        "pull",
        False,
        ["zone=a:NoSchedule"],
    )
    assert (second["mode"], second["ready"], second["verdict"]) == ("push", True, "Reachable")
    assert "zone=a:NoSchedule" in plugin("clusters", west.way_in).stdout
    for selection in (["-c", "west"], ["-c", "Karmada/west"], ["-l", "member=west"]):
        result = plugin.json("clusters", west.way_in, *selection)
        assert (result.exit, [item["cluster"] for item in result.items]) == (0, ["west"])
    shards = [plugin.json("clusters", "--shard", f"{n}/2").items for n in range(2)]
    assert sorted(item["cluster"] for shard in shards for item in shard) == ["east", "west"]
    assert "no member cluster matches -c north" in plugin("drift", "-c", "north").stderr


def test_a_snapshot_answers_as_the_fleet_did_and_holds_no_secret(west, home):
    Copy(west, deployment("web"))
    Copy(west, secret("keys", {"password": "wanted-by-the-work"}))
    Copy(west, config_map("old")).orphan()
    west.api.patch(deployment("web"), {"spec": {"replicas": 7}})
    west.api.patch(secret("keys", {}), {"stringData": {"password": "typed-by-hand"}})
    plugin = Plugin(home, west.plane)
    assert plugin("snapshot", "saved", west.way_in).exit == 0
    for command in (["drift", "deployment/web"], ["stale"]):
        saved = plugin.json(*command, "--from", "saved")
        assert (saved.exit, saved.items) == (1, plugin.json(*command, west.way_in).items)
    withheld = plugin.json("drift", "secret/keys", "--from", "saved")
    assert (withheld.items, withheld.gaps[0]["reason"]) == ([], "NotInSnapshot")
    text = "".join(file.read_text() for file in (home / "saved").rglob("*.json"))
    for value in ("wanted-by-the-work", "typed-by-hand"):
        assert value not in text and secret("", {"k": value})["data"]["k"] not in text


def test_a_snapshot_of_one_member_holds_no_override_of_anothers_secret(west, home):
    join(west.plane, "east")
    keys = Copy(west, secret("keys", {"a": "b"}))
    override = {"path": "/data/a", "operator": "replace", "value": "Zm9yLXRoZS1lYXN0LW9ubHk="}
    record = json.dumps([{"policyName": "east", "overriders": {"plaintext": [override]}}])
    keys.work["metadata"]["annotations"]["policy.karmada.io/applied-overrides"] = record
    keys.work["metadata"]["namespace"] = "karmada-es-east"
    del keys.work["metadata"]["labels"]
    keys.dispatch()
    Plugin(home, west.plane)("snapshot", "saved", "-c", "west", west.way_in)
    saved = (home / "saved/management.json").read_text()
    assert "karmada-es-east" in saved and override["value"] not in saved


def test_browse_has_bindings_under_their_members(west, home):
    join(west.plane, "east", ready=False)
    Copy(west, config_map("settings")).schedule("west", "east")
    Copy(west, config_map("old")).orphan()
    west.api.patch(config_map("settings"), {"data": {"key": "edited"}})
    with closing(Terminal(Plugin(home, west.plane))) as terminal:
        terminal.start("browse", west.way_in)
        terminal.expect(r"\A.* done")
        terminal.expect(r"^east +Karmada +NoAccess +1 ")
        terminal.expect(r"^west +Karmada +Reachable +0 +1 +1")
        terminal.press("j", "Enter")
        terminal.expect(r"^PropagationPolicy/shop/settings-configmap +Healthy +1 +0")
        terminal.press("j", "Enter")
        terminal.expect(r"^ConfigMap shop/settings +Healthy +Modified")
        terminal.press("R")
        terminal.expect("Karmada repairs")
        terminal.press("h", "k", "Enter", "P")
        terminal.expect(r"Delete.*\?")
        terminal.press("y")
        terminal.expect("Deleted")
    assert not west.api.find(config_map("old"))


def test_accepted_findings_pass_and_are_not_pruned(west, home):
    Copy(west, config_map("settings"))
    Copy(west, config_map("old")).orphan()
    west.api.patch(config_map("settings"), {"data": {"key": "edited"}})
    plugin = Plugin(home, west.plane)
    known = {"reason": "known", "expires": "2999-01-01"}
    for command in ("drift", "stale"):
        (item,) = plugin.json(command, west.way_in).items
        entry = {key: item[key] for key in ("cluster", "object", "verdict")}
        if command == "drift":
            entry["fields"] = [{"path": "/data/key", "live": "edited"}]
        (home / "known.json").write_text(json.dumps({"findings": [entry | known]}))
        result = plugin.json(command, west.way_in, "--accept", "known.json")
        assert (result.exit, "accepted" in result.items[0]) == (0, True)
    plugin("prune", "--yes", west.way_in, "--accept", "known.json", "-c", "west", "configmap/old")
    assert west.api.writes() == []
