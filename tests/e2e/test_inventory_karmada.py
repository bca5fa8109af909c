"""`inventory` on Karmada: the records from snapshots, and the traces in a real member."""

import pytest

from support.api import ref
from support.control_plane import LATELY, ControlPlane, replace
from support.members import Copy, Member
from support.objects import config_map, deployment, owned
from support.plugin import Plugin
from support.proxy import Proxy

MORE = replace("/spec/replicas", 5)


def placed(offline, plane, *arguments):
    result = offline.json("inventory", "--from", plane.save(offline.home / "saved"), *arguments)
    assert result.exit == 0
    return {item["cluster"]: item for item in result.items}


def names(item, key):
    return [reference["name"] for reference in item.get(key, [])]


def test_which_policy_put_how_many_replicas_where(offline):
    plane = ControlPlane()
    plane.override(MORE)
    plane.record(MORE)
    plane.manifest("two")["spec"]["replicas"] = 5
    one, two = placed(offline, plane).values()
    assert (one["replicas"], names(one, "overrides")) == (2, []) and "notes" not in one
    assert (two["replicas"], names(two, "overrides"), two["notes"]) == (
        5,
        ["tune"],
        ["its share is 2"],
    )
    assert (two["owner"]["name"], two["binding"]["name"]) == ("web", "web-deployment")

    lines = [
        " ".join(row.split()) for row in offline("inventory", "--from=saved").stdout.splitlines()
    ]
    assert "pp/web Deployment shop web 5 op/tune two its share is 2" in lines
    assert "web-deployment" in offline("inventory", "--from=saved", "-o", "wide").stdout
    assert offline("inventory", "--from=saved", "-o", "name", "-c", "one").stdout == (
        "one shop deployment.apps/web\n"
    )
    for words in (["pp/web"], ["rb/web-deployment"], ["--recorded", "deploy/web"]):
        assert list(placed(offline, plane, *words)) == ["one", "two"]
    assert list(placed(offline, plane, "op/tune")) == ["two"]
    assert not placed(offline, plane, "--kind", "Namespace")


def test_the_record_of_an_override_is_confirmed_against_the_policies(offline):
    plane = ControlPlane()
    plane.record(MORE)
    assert not {"overrides", "notes"} & placed(offline, plane)["two"].keys()

    plane.manifest("two")["spec"]["replicas"] = 5
    assert "shop/tune has not reached its Work" in placed(offline, plane)["two"]["notes"][-1]

    plane = ControlPlane()
    plane.override(MORE, LATELY)
    two = placed(offline, plane)["two"]
    assert "overrides" not in two and "has not reached" in two["notes"][0]


def test_what_may_not_be_there_says_so(offline):
    plane = ControlPlane()
    plane.binding["status"]["aggregatedStatus"][0]["applied"] = False
    plane.binding["spec"]["gracefulEvictionTasks"] = [{"fromCluster": "spare"}]
    plane.objects.remove(plane.works["two"])
    notes = {member: item["notes"][-1] for member, item in placed(offline, plane).items()}
    assert (notes["one"], notes["two"]) == ("it is not applied", "it has no Work")
    assert "failed over" in notes["spare"]
    assert list(placed(offline, plane, "-c", "spare")) == ["spare"]
    plane.release()
    assert "it has lost its policy" in placed(offline, plane)["one"]["notes"]


def test_usage_lists_dependencies(offline):
    plane = ControlPlane(config_map("web"))
    assert not placed(offline, plane, "--usage")
    dependent = {"namespace": "shop", "name": "api-deployment", "clusters": [{"name": "one"}]}
    plane.binding["spec"]["requiredBy"] = [dependent]
    used = placed(offline, plane, "--usage", "cm/web")
    assert list(used) == ["one"] and names(used["one"], "requiredBy") == ["api-deployment"]
    assert "propagateDeps" in offline("inventory", "--usage", "--from=saved").stdout


@pytest.fixture
def west(servers):
    return Member(servers)


def test_a_pod_is_traced_to_its_template_through_the_proxy(west, home):
    web = Copy(west, deployment("web"))
    Copy(west, config_map("unrelated"))
    live = west.api.get(web.template)
    replica_set = owned("apps/v1", "ReplicaSet", "web-5d", live, {"app": "web"})
    replica_set["metadata"]["annotations"] = live["metadata"]["annotations"]
    replica_set["spec"] = {key: live["spec"][key] for key in ("selector", "template")}
    pod = owned("v1", "Pod", "web-5d-x", west.api.apply(replica_set), {"app": "web"})
    west.api.apply(ref("v1", "ServiceAccount", "default", "shop"))
    west.api.apply(pod | {"spec": live["spec"]["template"]["spec"]})

    asked = []
    with Proxy(west.plane, lambda request: asked.append(request.path), {"west": west.api}) as proxy:
        plugin = Plugin(home)
        plugin.env["KUBECONFIG"] = str(proxy.kubeconfig_file())
        assert len(plugin.json("inventory", "--recorded", "deployment/web").items) == 1
        assert not [path for path in asked if "/proxy" in path]
        asked.clear()
        (item,) = plugin.json("inventory", "-n", "shop", "pod/web-5d-x").items
        assert all("Selector" in path for path in asked if "/resourcebindings" in path)
        text = plugin("inventory", "pod/web-5d-x").stdout
    assert names(item, "parents") == ["web-5d", "web"] and item["replicas"] == 2
    assert (item["source"]["kind"], item["owner"]["name"]) == ("Deployment", "web-deployment")
    assert "  policy      PropagationPolicy shop/web-deployment\n" in text


def test_where_a_trace_ends_early(west, home):
    Copy(west, config_map("left")).orphan()
    Copy(west, config_map("lost"), written=False)
    west.api.apply(config_map("own"))
    plugin = Plugin(home, west.plane)
    result = plugin.json("inventory", west.way_in, "cm/left", "cm/lost", "cm/own")
    assert "stale" in result.item("left")["message"]
    assert "missing" in result.item("lost")["notes"][-1]
    assert "nothing on it" in result.item("own")["message"]

    shut_out = plugin.json("inventory", "cm/lost")
    assert shut_out.exit == 2 and "not read" in shut_out.item("lost")["notes"][-1]
