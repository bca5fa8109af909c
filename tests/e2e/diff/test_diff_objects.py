"""What one object would become: by the server's dry run, and by the local prediction."""

import copy

import pytest
import yaml

from support import crds
from support.api import ref
from support.model import DRIFT_MODE
from support.objects import config_map, deployment, secret, service
from support.proposals import actions, changed_lines, edited, holding, propose
from support.sources import notes


def dry_runs(api):
    return [event for event in api.audit() if "dryRun=All" in event["requestURI"]]


def web(replicas=2, **container):
    obj = deployment("web", replicas=replicas)
    obj["spec"]["template"]["spec"]["containers"][0] |= container
    if replicas is None:
        del obj["spec"]["replicas"]
    return obj


def as_viewer(edge):
    return "--cluster-kubeconfig", f"{edge.id}={edge.api.kubeconfig_file('viewer')}"


def test_the_local_prediction_is_the_servers(fleet, sveltos):
    edge = fleet.cluster("edge")
    env = [{"name": "A", "value": "1"}, {"name": "B", "value": "2"}]
    limits = {"limits": {"cpu": "1"}}
    source = fleet.source("web", [web(env=env, resources=limits, imagePullPolicy="IfNotPresent")])
    fleet.deploy(fleet.profile("web", source), edge)
    edge.api.kubectl("set", "env", "-n", "shop", "deployment/web", "HAND=3")
    same = {"env": env, "resources": limits}
    cases = [
        (web(**same), []),
        (web(env=env, resources={"limits": {"cpu": "1000m"}}, stdin=False), []),
        (web(None, **same), ["-replicas: 2", "+replicas: 1"]),
        (web(env=env[:1], resources=limits), ["-- name: B", '-value: "2"']),
        (web(env=env), ["-resources:", "-limits:", '-cpu: "1"', "+resources: {}"]),
        (web(**same, args=["-v"]), None),
    ]
    for wanted, lines in cases:
        files = [holding(source, wanted)]
        server = propose(sveltos, files, "--all").item("web")
        local = propose(sveltos, files, "--all", *as_viewer(edge)).item("web")
        assert (server["basis"], local["basis"]) == ("server", "local")
        assert server.get("diff") == local.get("diff")
        assert server["action"] == local["action"] == ("NoAction" if lines == [] else "Update")
        assert not lines or changed_lines(server) == lines
    assert not edge.api.writes() and not fleet.api.writes()


def test_a_port_with_a_new_number_keeps_its_node_port_and_defaults(fleet, sveltos):
    def objects(number):
        exposed, web = service("web", port=number), deployment("web")
        exposed["spec"]["type"] = "NodePort"
        web["spec"]["template"]["spec"]["containers"][0]["ports"] = [{"containerPort": number}]
        return [exposed, web]

    source = fleet.source("web", objects(80))
    fleet.deploy(fleet.profile("web", source), fleet.cluster("edge"))
    assert sveltos("snapshot", "saved").exit == 0
    files = [holding(source, *objects(81))]
    served, local = propose(sveltos, files), propose(sveltos, files, "--from", "saved")
    assert [item["basis"] for item in served.items + local.items] == ["server"] * 2 + ["local"] * 2
    assert [item["diff"] for item in local.items] == [item["diff"] for item in served.items]


def test_only_suspects_are_tried_and_one_refusal_is_enough(fleet, sveltos):
    edge = fleet.cluster("edge")
    maps = [config_map(f"map-{number}") for number in range(20)]
    fleet.deploy(fleet.profile("maps", *maps), edge)
    edge.api.clear_audit()
    assert sveltos.json("diff").exit == 0 and not dry_runs(edge.api)
    assert len([event for event in edge.api.audit() if "objectRef" in event]) == 2
    for each in maps[:3]:
        edge.api.patch(each, {"data": {"key": "edited"}})
    assert len(actions(sveltos.json("diff"))) == len(dry_runs(edge.api)) == 3
    edge.api.clear_audit()
    result = sveltos.json("diff", *as_viewer(edge))
    assert result.exit == 1 and len(actions(result)) == 3 and len(dry_runs(edge.api)) == 1
    assert "predicted locally" in notes(result)


def test_extras_and_tiers_change_objects_whose_hash_stays(fleet, sveltos):
    edge = fleet.cluster("edge")
    profile = fleet.profile("web", config_map("a"), extraLabels={"old": "x", "team": "a"})
    fleet.deploy(profile, edge)
    files = [edited(fleet.api.get(profile.object), tier=50, extraLabels={"team": "b"})]
    for way in ((), as_viewer(edge)):
        assert sorted(changed_lines(propose(sveltos, files, *way).item("a"))) == [
            '+projectsveltos.io/owner-tier: "50"',
            "+team: b",
            "-old: x",
            '-projectsveltos.io/owner-tier: "100"',
            "-team: a",
        ]


@pytest.mark.parametrize(("mode", "expected"), [(DRIFT_MODE, []), ("Continuous", ["Update web"])])
def test_exclusions_count_only_in_drift_mode(fleet, sveltos, mode, expected):
    edge = fleet.cluster("edge")
    exclusions = [{"paths": ["/spec/replicas"], "target": {"kind": "Deployment"}}]
    fleet.deploy(fleet.profile("web", web(), syncMode=mode, driftExclusions=exclusions), edge)
    edge.api.patch(web(), {"spec": {"replicas": 7}})
    assert actions(sveltos.json("diff")) == expected
    assert actions(sveltos.json("diff", *as_viewer(edge))) == expected


def test_a_refusal_is_an_error_and_stops_the_pruning(fleet, sveltos):
    edge = fleet.cluster("edge")
    frozen = {**config_map("frozen"), "immutable": True}
    source = fleet.source("web", [frozen, config_map("old")])
    profile = fleet.profile("web", source)
    fleet.deploy(profile, edge)
    thawed = holding(source, {**frozen, "data": {"key": "other"}})
    result = propose(sveltos, [thawed])
    assert actions(result) == ["Error frozen"] and "immutable" in result.item("frozen")["message"]
    assert "deletes nothing while ConfigMap shop/frozen fails" in notes(result)
    forced = edited(profile.object, policyRefs=[{**source.reference, "force": True}])
    assert actions(propose(sveltos, [thawed, forced])) == ["Delete old", "Update frozen"]
    misspelt = holding(source, frozen, config_map("old"), {**service("web"), "spek": {}})
    assert actions(propose(sveltos, [misspelt])) == ["Error web"]


def test_new_kinds_and_namespaces_are_creates(fleet, sveltos):
    edge = fleet.cluster("edge")
    source = fleet.source("web", [config_map("a")])
    fleet.deploy(fleet.profile("web", source), edge)
    vault = ref("example.com/v1", "Vault", "vault", "brand-new")
    objects = [config_map("a"), vault, config_map("b", namespace="brand-new")]
    definition = crds.crd("example.com/v1", "Vault")
    result = propose(sveltos, [holding(source, definition, *objects)], "--full")
    assert actions(result) == ["Create b", "Create vault", "Create vaults.example.com"]
    assert "+kind: Vault" in changed_lines(result.item("vault"))
    assert actions(propose(sveltos, [holding(source, *objects)])) == ["Create b", "Error vault"]


def test_no_output_holds_a_secret_or_its_past(fleet, sveltos, home):
    edge = fleet.cluster("edge")

    def content(value):
        return [secret("login", {"pw": f"{value}-pw"}), config_map("dsn", {"url": f"{value}-url"})]

    source = fleet.source(
        "web", [*content("canary-old"), config_map("x", {"k": "canary-x"})], kind="Secret"
    )
    fleet.deploy(fleet.profile("web", source), edge)
    fleet.edit(source, content("canary-new"))
    result = sveltos.json("diff", "--full")
    assert actions(result) == ["Delete x", "Update dsn", "Update login"]
    assert changed_lines(result.item("dsn")) == ["-url: '*** (before)'", "+url: '*** (after)'"]
    external = sveltos("diff", env={"KUBECTL_EXTERNAL_DIFF": "diff -U99", "TMPDIR": str(home)})
    assert external.exit == 1 and "+  pw: '*** (after)'" in external.stdout
    assert "/proposed/" in external.stdout and not list(home.glob("**/proposed"))
    for shown in (result, external, sveltos("diff", "--full", "-o", "markdown")):
        assert "canary" not in shown.stdout and "Y2FuYXJ5" not in shown.stdout
    assert "canary-old-url" in sveltos("diff", "--show-secrets").stdout
    assert sveltos("diff", env={"KUBECTL_EXTERNAL_DIFF": "absent-program"}).exit == 2


def test_only_proposed_leaves_out_drift_and_others_gaps(fleet, sveltos):
    edge = fleet.cluster("edge")
    both = config_map("both", {"mine": "1", "theirs": "1"})
    source = fleet.source("web", [both, config_map("drifted"), config_map("missing")])
    fleet.deploy(fleet.profile("web", source), edge)
    broken = fleet.source("broken", [config_map("other")])
    fleet.deploy(fleet.profile("broken", broken), edge)
    fleet.api.delete(broken.object)
    edge.api.patch(both, {"data": {"theirs": "2"}})
    edge.api.patch(config_map("drifted"), {"data": {"key": "edited"}})
    edge.api.delete(config_map("missing"))
    changed = copy.deepcopy(source.objects)
    changed[0]["data"]["mine"] = "2"
    files = [holding(source, *changed), config_map("misnamed")]
    everything = propose(sveltos, files)
    assert everything.exit == 2 and len(everything.items) == 3
    result = propose(sveltos, files, "--only-proposed")
    assert actions(result) == ["Update both"]
    assert changed_lines(result.item("both")) == ['-mine: "1"', '+mine: "2"']
    assert "ConfigMap shop/misnamed has no bearing" in notes(result)
    assert propose(sveltos, [holding(source, *source.objects)], "--only-proposed").exit == 0


def test_a_snapshot_is_enough(fleet, sveltos, offline, home):
    edge = fleet.cluster("edge")
    source = fleet.source("web", [web(), config_map("old")])
    fleet.deploy(fleet.profile("web", source), edge)
    assert sveltos("snapshot", home / "saved").exit == 0
    result = propose(offline, [holding(source, web(3))], "--from", str(home / "saved"))
    assert actions(result) == ["Delete old", "Update web"]
    assert result.item("web")["basis"] == "local"


def test_flags_for_review(fleet, sveltos):
    source = fleet.source("web", [web(), config_map("old")])
    profile = fleet.profile("web", source)
    for name in ("a", "b"):
        fleet.deploy(profile, fleet.cluster(name))
    text = yaml.dump(holding(source, web(3), config_map("new")))

    def run(*arguments):
        return sveltos("diff", "-f", "-", *arguments, stdin=text)

    plain = run("-U0", "--full").stdout
    assert plain.count("in fleet/a, fleet/b") == 3 and "@@ spec\n    -  replicas: 2\n" in plain
    assert "2 Create, 2 Delete, 2 Update" in plain
    assert "+1 -1" in run("--stat").stdout
    assert run("--fail-on", "Conflict").exit == 0 and run("--fail-on", "Delete").exit == 1
    assert run("--fail-on", "Delete", "deploy/web").exit == 0


def test_bad_requests_are_fatal(fleet, sveltos):
    fleet.deploy(fleet.profile("web", web()), fleet.cluster("edge"))
    for arguments, cause in [
        (["--delete", "web"], "KIND/NAME"),
        (["--delete", "clusterprofile/absent"], "absent"),
        (["--delete", "configmap/web"], "KIND/NAMESPACE/NAME"),
        (["--delete", "gadget/web"], "no kind gadget"),
        (["--only-proposed"], "needs a proposal"),
        (["--reported", "--delete", "clusterprofile/web"], "cannot be combined"),
        (["-U", "many"], "many"),
        (["deployment/absent"], "deployment/absent"),
    ]:
        result = sveltos("diff", *arguments)
        assert (result.exit, result.stdout) == (2, "") and cause in result.stderr, arguments
