import json

import pytest

from support import crds
from support.api import ref, wait_until
from support.control_plane import CLAIM, replace
from support.karmada import MEMBERS, Propagation, join
from support.members import POLICY, Copy, Member, ago
from support.objects import config_map, deployment, rolled_out, secret
from support.plugin import Plugin
from support.proxy import Proxy
from support.waiting import crash, waiting


@pytest.fixture
def plugin(home, karmada):
    for member in MEMBERS:
        join(karmada, member)
    return Plugin(home, karmada)


def verdicts(item):
    return {target["name"]: target["verdict"] for target in item["clusters"]}


def test_fully_applied_is_not_healthy(karmada, plugin):
    Propagation(karmada, deployment("web"))
    Propagation(karmada, deployment("api")).report(two="Unhealthy")

    result = plugin.json("health", user="viewer")
    api = result.item("api-deployment")
    assert result.exit == 1 and not result.gaps
    assert api["fullyApplied"] and verdicts(api) == {"one": "Healthy", "two": "Unhealthy"}
    assert result.item("web-deployment")["verdict"] == "Healthy"

    text = plugin("health").stdout
    assert "Unhealthy  Deployment shop/api\n  two: applied but unhealthy [for " in text
    assert "Scheduled True, FullyApplied True, healthy in 1/2 targets" in text
    assert "Healthy  Deployment shop/web" in text
    assert "FULLYAPPLIED" in plugin("health", "-o", "wide").stdout
    names = plugin("health", "-o", "name").stdout
    assert names == "- shop resourcebinding.work.karmada.io/api-deployment\n"
    assert plugin("health", "--for=applied").exit == 0
    assert plugin("health", "-c", "one").exit == 0
    assert plugin("health", "-l", "member=two").exit == 1


def test_edits_that_have_not_arrived(karmada, plugin):
    role = {**ref("rbac.authorization.k8s.io/v1", "ClusterRole", "shop:reader"), "rules": []}
    storage = {**ref("storage.k8s.io/v1", "StorageClass", "fast"), "provisioner": "example.com/x"}
    rule = {"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}
    edits = [
        (Propagation(karmada, deployment("web")), {"spec": {"replicas": 5}}),
        (Propagation(karmada, config_map("flags")), {"data": {"key": "new"}}),
        (Propagation(karmada, role), {"rules": [rule]}),
        (Propagation(karmada, storage), {"allowVolumeExpansion": True}),
    ]
    assert plugin("health").exit == 0
    for propagation, change in edits:
        karmada.patch(propagation.template, change)
    assert [item["reason"] for item in plugin.json("health").items] == ["Outdated"] * 4
    assert "  one, two: its Work differs from the template [for " in plugin("health").stdout
    for propagation, _ in edits:
        propagation.dispatch()
    assert plugin("health").exit == 0


def test_one_binding_reads_only_its_own_objects(karmada, plugin):
    for name in ("web", "api"):
        Propagation(karmada, deployment(name))
    for words in (["deploy/web", "-n", "shop"], ["rb/web-deployment"]):
        karmada.clear_audit()
        assert len(plugin.json("health", *words).items) == 1
        lists = [event["requestURI"] for event in karmada.audit() if event["verb"] == "list"]
        assert len(lists) == 8
        assert all("Selector=" in uri or "/clusters" in uri or "policies" in uri for uri in lists)


def test_many_bindings_cost_few_requests_and_split_into_shards(karmada, plugin):
    for number in range(10):
        Propagation(karmada, config_map(f"c{number}"))
    karmada.clear_audit()
    whole = plugin.json("health").items
    assert len([event for event in karmada.audit() if "objectRef" in event]) == 9
    parts = [item for i in "01" for item in plugin.json("health", f"--shard={i}/2").items]
    assert len(whole) == 10 and sorted(map(json.dumps, parts)) == sorted(map(json.dumps, whole))


def test_selecting_nothing_is_no_all_clear(karmada, plugin, servers, home):
    assert "no binding was found" in plugin("health").stdout
    assert plugin("health", "--wait", "--timeout=1s").exit == 2
    Propagation(karmada, deployment("web"))
    for words in (["deploy/absent"], ["-c", "absent"], ["-l", "a=b"], ["-p", "web"], ["--for=x"]):
        result = plugin("health", *words)
        assert (result.exit, result.stdout) == (2, "") and result.stderr
    neither = Plugin(home, servers.get("managed-1"))("health")
    assert (neither.exit, neither.stdout) == (2, "") and "neither" in neither.stderr


def test_a_tenant_is_told_what_went_unchecked(karmada, plugin):
    Propagation(karmada, deployment("web"))
    rule = {"apiGroups": ["work.karmada.io"], "resources": ["resourcebindings"], "verbs": ["list"]}
    karmada.grant("tenant", [rule], "shop")
    result = plugin.json("health", "-n", "shop", user="tenant")
    assert result.exit == 2 and [gap["reason"] for gap in result.gaps] == ["Forbidden"] * 3
    assert len(result.item("web-deployment")["unchecked"]) == 4
    assert plugin("health", "-n", "shop", "--allow-gaps=Forbidden", user="tenant").exit == 0


def test_a_server_with_both_systems(fleet, sveltos):
    definitions = [each for each in crds.KARMADA if not each["spec"]["group"].startswith("policy")]
    crds.install(fleet.api, definitions)
    try:
        join(fleet.api, "one")
        join(fleet.api, "two", ready=False)
        Propagation(fleet.api, config_map("flags"))
        fleet.deploy(fleet.profile("base", config_map("base")), fleet.cluster("edge"))
        found = {item["clusterType"]: item["verdict"] for item in sveltos.json("health").items}
        assert found == {"Karmada": "Unknown", "Sveltos": "Healthy"}
        assert sveltos("health", "-c", "one").exit == sveltos("health", "-c", "edge").exit == 0
    finally:
        for definition in definitions:
            fleet.api.delete(definition)


@pytest.mark.parametrize("user", ["admin", "viewer"])
def test_wait_outlasts_fully_applied(karmada, plugin, user):
    web = Propagation(karmada, deployment("web"))
    web.report(two="Unhealthy")
    with waiting(plugin, "deployment/web", "--kubeconfig", karmada.kubeconfig_file(user)) as waiter:
        waiter.says("two: applied but unhealthy")
        if user == "viewer":
            waiter.says("polling")
        assert waiter.keeps_waiting()
        web.report()
        result = waiter.result()
    assert result.exit == 0 and result.item("web-deployment")["verdict"] == "Healthy"


def test_the_gate_counts_members(karmada, plugin):
    web = Propagation(karmada, deployment("web"))
    web.report(two="Unhealthy")
    gate = ("health", "--wait", "--timeout=0")
    result = plugin.json(*gate)
    assert result.exit == 1 and "2 of 2 updated, 1 failing" in result.stderr
    assert [plugin(*gate, f"--min-healthy={n}").exit for n in ("1", "50%", "2")] == [0, 0, 1]

    down = {"conditions": [{"type": "Ready", "status": "False", "reason": "Offline"}]}
    karmada.set_status(ref("cluster.karmada.io/v1alpha1", "Cluster", "two"), down)
    assert plugin.json(*gate).report["progress"]["updated"] == 1
    assert plugin(*gate, "--skip=Unreachable").exit == 0
    web.report(one="Unhealthy")
    assert plugin(*gate, "--skip=Unreachable").exit == 1


def test_wait_never_passes_on_an_old_status(karmada, plugin):
    web = Propagation(karmada, deployment("web"))
    karmada.patch(web.template, {"spec": {"replicas": 5}})
    result = plugin.json("health", "--wait", "--for=applied", "--timeout=1s")
    assert result.exit == 1 and result.report["timedOut"]
    assert result.item("web-deployment")["reason"] == "Outdated"


@pytest.mark.parametrize("fault", ["dropped", "expired"])
def test_wait_survives_a_broken_watch(karmada, plugin, fault):
    web = Propagation(karmada, deployment("web"))
    web.report(two="Unhealthy")
    faults = [fault, fault]

    def spoil(request):
        if not (faults and "/resourcebindings?" in request.path and "watch=true" in request.path):
            return False
        if faults.pop() == "dropped":
            request.begin(200, "application/json", {"Content-Length": 1000})
            request.wfile.write(b'{"type":"MODIFIED","obj')
            request.close_connection = True
        else:
            event = {"type": "ERROR", "object": {"kind": "Status", "code": 410}}
            request.reply(200, json.dumps(event).encode() + b"\n")
        return True

    with Proxy(karmada, spoil) as proxy:
        with waiting(plugin, "--kubeconfig", proxy.kubeconfig_file()) as waiter:
            wait_until(lambda: not faults, "both faults")
            proxy.watching.clear()
            assert proxy.watching.wait(60)
            assert waiter.keeps_waiting()
            web.report()
            assert waiter.result().exit == 0


def claim(api, propagation):
    """Gives the binding the policy `web`, which it has followed."""
    policy = ref(POLICY, "PropagationPolicy", "web", "shop")
    selectors = [{key: propagation.template[key] for key in ("apiVersion", "kind")}]
    spec = {"schedulerName": "default-scheduler", "conflictResolution": "Abort"}
    api.apply({**policy, "spec": {"resourceSelectors": selectors, **spec}})
    follow(api, propagation, spec)
    return policy


def follow(api, propagation, spec):
    api.patch(propagation.binding, {"metadata": {"annotations": CLAIM}, "spec": spec})
    live = api.get(propagation.binding)
    seen = {"schedulerObservedGeneration": live["metadata"]["generation"]}
    api.set_status(live, live["status"] | seen)


def test_wait_outlasts_a_policy_file_and_then_its_arrival(karmada, plugin, home):
    web = Propagation(karmada, deployment("web"))
    policy = karmada.get(claim(karmada, web))
    edit = {"placement": {"clusterAffinity": {"clusterNames": list(MEMBERS)}}}
    file = home / "policy.json"
    wanted = ref(POLICY, "PropagationPolicy", "web", "shop") | {"spec": policy["spec"] | edit}
    file.write_text(json.dumps(wanted))
    with waiting(plugin, "pp/web", "-f", file) as waiter:
        waiter.says("waiting for the files")
        karmada.apply(wanted)
        waiter.says("does not have the placement")
        follow(karmada, web, edit)
        assert waiter.result().exit == 0


def test_a_failed_job_does_not_end_a_wait_while_a_policy_edit_is_on_its_way(karmada, plugin):
    pod = {"spec": {"restartPolicy": "Never", "containers": [{"name": "a", "image": "a:1"}]}}
    job = Propagation(karmada, ref("batch/v1", "Job", "once", "shop") | {"spec": {"template": pod}})
    policy = claim(karmada, job)
    status = karmada.get(job.binding)["status"]
    failed = {"type": "Failed", "status": "True", "lastTransitionTime": ago()}
    status["aggregatedStatus"][0]["status"] = {"conditions": [failed]}
    karmada.set_status(job.binding, status)
    assert plugin.json("health", "--wait", "--timeout=30s").report["endedEarly"]
    karmada.patch(policy, {"spec": {"placement": {"clusterAffinity": {"clusterNames": ["two"]}}}})
    assert plugin.json("health", "--wait", "--timeout=3s").report["timedOut"]


def test_wait_wakes_when_an_override_is_withdrawn(karmada, plugin):
    Propagation(karmada, deployment("web"))
    override = ref(POLICY, "OverridePolicy", "tune", "shop")
    karmada.apply(override | {"spec": {"overriders": replace("/spec/replicas", 5)}})
    with waiting(plugin, "--timeout=20s") as waiter:
        waiter.says("a change of OverridePolicy shop/tune")
        karmada.delete(override)
        assert waiter.result().exit == 0


def save_without_policies(plugin):
    """As the releases that did not read them."""
    plugin("snapshot", "saved")
    file = plugin.home / "saved/index.json"
    index = json.loads(file.read_text())
    reads = index["members"]["management"]["reads"]
    reads[:] = [read for read in reads if read["apiVersion"] != POLICY]
    file.write_text(json.dumps(index))


def test_unread_policies_are_unchecked_unless_awaited_or_asked_about(karmada, plugin):
    claim(karmada, Propagation(karmada, deployment("web")))
    groups = ["work.karmada.io", "cluster.karmada.io", "apps"]
    karmada.grant("tenant", [{"apiGroups": groups, "resources": ["*"], "verbs": ["get", "list"]}])
    save_without_policies(plugin)
    for result in (plugin.json("health", user="tenant"), plugin.json("health", "--from=saved")):
        assert (result.exit, result.gaps) == (0, [])
        assert len(result.item("web-deployment")["unchecked"]) == 2
    for words in (["--wait", "--timeout=2s"], ["pp/web"]):
        result = plugin.json("health", *words, user="tenant")
        assert result.exit == 2 and {gap["reason"] for gap in result.gaps} == {"Forbidden"}


def test_logs_come_through_the_proxy_scrubbed(servers, home):
    west = Member(servers)
    web = Copy(west, deployment("web"))
    web.schedule("west", health="Unhealthy")
    live = west.api.get(web.template)
    west.api.set_status(live, rolled_out(live) | {"availableReplicas": 0, "readyReplicas": 0})
    west.api.apply(secret("given", {"KEY": "canary-of-env"}))
    crash(west.api, "web", envFrom=[{"secretRef": {"name": "given"}}])
    asked, refused = [], []

    def serve(request):
        asked.append(request.path)
        if "/log?" in request.path:
            request.reply(200, b"key is canary-of-env\n", "text/plain")
        elif any(part in request.path for part in refused):
            request.reply(403, b'{"kind": "Status", "message": "no"}')
        else:
            return False
        return True

    with Proxy(west.plane, serve, {"west": west.api}) as proxy:
        plugin = Plugin(home)
        plugin.env["KUBECONFIG"] = str(proxy.kubeconfig_file())
        assert plugin("health").exit == 1 and not [path for path in asked if "/proxy" in path]
        (cause,) = plugin.json("health", "--logs").items[0]["causes"]
        assert (cause["pod"], cause["logs"]) == ("web-1", ["key is ***"])
        text = plugin("health", "--logs").stdout
        assert "log of web-1 in west:\n    | key is ***" in text and "CrashLoopBackOff" in text
        for part, note in (("/secrets", "is withheld"), ("/proxy", "clusters/proxy")):
            refused.append(part)
            result = plugin.json("health", "--logs")
            assert result.exit == 1 and note in result.items[0]["notes"][-1]
            assert "canary" not in result.stdout
