"""The order of `env` and `initContainers` is meaning; that of other keyed lists is not."""

import itertools

import yaml

from support import crds
from support.api import ref
from support.leftovers import verdicts
from support.model import DRIFT_MODE
from support.objects import deployment
from support.proposals import holding, propose

POD = "/spec/template/spec"
ENV = f"{POD}/containers/0/env"


def variables(names):
    return [{"name": name, "value": name.lower()} for name in names]


def web(env="AB", first="", name="web"):
    obj = deployment(name)
    pod = obj["spec"]["template"]["spec"]
    pod["containers"][0]["env"] = variables(env)
    pod["volumes"] = [{"name": volume, "emptyDir": {}} for volume in "uv"]
    if first:
        pod["initContainers"] = [{"name": each, "image": "init:1"} for each in first]
    return obj


def swap(api, obj, path):
    api.patch(obj, [{"op": "move", "from": f"{path}/0", "path": f"{path}/1"}])


def orders(item):
    return {
        field["path"]: ("".join(field["wanted"]), "".join(field["live"]))
        for field in item["fields"]
        if field.get("reordered")
    }


def test_a_move_is_drift_and_applying_again_undoes_it(fleet, sveltos):
    edge, obj = fleet.cluster("edge"), web(first="pq")
    deployed = fleet.deploy(fleet.profile("web", obj, syncMode=DRIFT_MODE), edge)
    swap(edge.api, obj, f"{POD}/volumes")
    assert sveltos("drift").exit == 0

    for repair in (deployed.run, lambda: sveltos("reconcile", "--direct", "--yes")):
        swap(edge.api, obj, ENV)
        swap(edge.api, obj, f"{POD}/initContainers")
        item = sveltos.json("drift").item("web")
        assert orders(item) == {ENV: ("AB", "BA"), f"{POD}/initContainers": ("pq", "qp")}
        assert len(item["fields"]) == 2 and item["repair"]["reason"] == "WillRepair"
        assert "reordered spec.template.spec.containers[name=web].env" in sveltos("drift").stdout
        assert sveltos.json("diff").item("web")["action"] == "Update"
        repair()
        assert sveltos("drift").exit == 0


def test_what_others_put_between_is_no_move_but_putting_back_is(fleet, sveltos):
    edge, obj = fleet.cluster("edge"), web()
    fleet.deploy(fleet.profile("web", obj), edge)
    edge.api.patch(obj, [{"op": "add", "path": f"{ENV}/1", "value": {"name": "X"}}])
    assert [field["change"] for field in sveltos.json("drift").item("web")["fields"]] == ["added"]

    for change in ("X-", "A-", "A=a"):
        edge.api.kubectl("set", "env", "-n", "shop", "deployment/web", change)
    item = sveltos.json("drift").item("web")
    assert orders(item) == {ENV: ("AB", "BA")} and item["fields"][0]["manager"] == "kubectl-set"
    assert sveltos("drift", "--ignore-manager", "kubectl-set").exit == 0


def test_any_kind_with_such_a_list(fleet, sveltos):
    edge = fleet.cluster("edge")
    template = web()["spec"]["template"]
    template["spec"] |= {"restartPolicy": "Never"}
    template["spec"]["initContainers"] = [{"name": "p", "image": "p:1", "env": variables("AB")}]
    nightly = ref("batch/v1", "CronJob", "nightly", "shop")
    nightly["spec"] = {"schedule": "@daily", "jobTemplate": {"spec": {"template": template}}}
    definition = crds.crd("example.com/v1", "Runner")
    item = {"type": "object", "required": ["name"], "x-kubernetes-preserve-unknown-fields": True}
    item["properties"] = {"name": {"type": "string"}}
    env = {"type": "array", "items": item, "x-kubernetes-list-type": "map"}
    env["x-kubernetes-list-map-keys"] = ["name"]
    spec = {"type": "object", "properties": {"env": env}}
    schema = {"type": "object", "properties": {"spec": spec}}
    definition["spec"]["versions"][0]["schema"] = {"openAPIV3Schema": schema}
    edge.api.apply(definition)
    runner = ref("example.com/v1", "Runner", "runner", "shop") | {"spec": {"env": variables("AB")}}
    fleet.deploy(fleet.profile("jobs", nightly, runner), edge)
    deep = f"/spec/jobTemplate{POD}/initContainers/0/env"
    swap(edge.api, nightly, deep)
    swap(edge.api, runner, "/spec/env")
    result = sveltos.json("drift")
    assert orders(result.item("nightly")) == {deep: ("AB", "BA")}
    assert orders(result.item("runner")) == {"/spec/env": ("AB", "BA")}


def test_an_excluded_list_or_item_may_be_anywhere(fleet, sveltos):
    edge = fleet.cluster("edge")
    for name, path in (("list", ENV), ("item", f"{ENV}/0"), ("value", f"{ENV}/0/value")):
        obj = web(name=name)
        fleet.deploy(fleet.profile(name, obj, driftExclusions=[{"paths": [path]}]), edge)
        swap(edge.api, obj, ENV)
    assert verdicts(sveltos.json("drift")) == {"value": "Modified"}


def test_the_hash_tells_a_move_in_the_source_from_one_by_hand(fleet, sveltos):
    edge = fleet.cluster("edge")
    source = fleet.source("web", [web(name="moved"), web(name="edited")])
    fleet.deploy(fleet.profile("web", source), edge)
    scaled = web(name="edited")
    scaled["spec"]["replicas"] = 3
    fleet.edit(source, [web("BA", name="moved"), scaled])
    swap(edge.api, scaled, ENV)
    result = sveltos.json("drift")
    assert verdicts(result) == {"moved": "Pending", "edited": "Modified"}
    assert [field["path"] for field in result.item("edited")["fields"]] == [ENV]


def test_the_local_prediction_has_the_servers_order(fleet, sveltos):
    edge = fleet.cluster("edge")
    wishes = ["".join(each) for each in itertools.permutations("ABC")]
    wishes += ["DABC", "ADBC", "ABDC", "ABCD", "CDEA", "BDA", "D"]
    source = fleet.source("web", [web("ABC", name=wish.lower()) for wish in wishes])
    fleet.deploy(fleet.profile("web", source), edge)
    others = [{"op": "add", "path": f"{ENV}/{at}", "value": {"name": f"X{at}"}} for at in (0, 2, 5)]
    for obj in source.objects:
        edge.api.patch(obj, others)
    files = [holding(source, *(web(wish, name=wish.lower()) for wish in wishes))]
    viewer = ("--cluster-kubeconfig", f"{edge.id}={edge.api.kubeconfig_file('viewer')}")
    server, local = propose(sveltos, files), propose(sveltos, files, *viewer)
    assert {item["basis"] for item in server.items} == {"server"}
    assert {item["basis"] for item in local.items} == {"local"}
    assert verdicts(local, "diff") == verdicts(server, "diff")
    assert set(verdicts(local, "diff")) == {wish.lower() for wish in wishes[1:]}


def test_a_name_from_a_secret_stays_masked(fleet, sveltos):
    edge, obj = fleet.cluster("edge"), web(["CANARY_NAME", "B"])
    source = fleet.source("web", [obj], kind="Secret", text=yaml.dump(obj))
    fleet.deploy(fleet.profile("web", source), edge)
    swap(edge.api, obj, ENV)
    result = sveltos.json("drift")
    assert result.exit == 1 and "canary" not in result.stdout.lower()
