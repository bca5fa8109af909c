"""`stale` and `prune` in Karmada's members."""

import pytest

from support.api import ref
from support.karmada import join
from support.members import MANAGER, Copy, Member, ago
from support.objects import config_map, deployment, secret
from support.plugin import Plugin
from support.proxy import Proxy

OLD = config_map("old")
NAMED = ("-c", "west", "-n", "shop", "configmap/old")


@pytest.fixture
def west(servers):
    return Member(servers)


@pytest.fixture
def run(west, home):
    return lambda *arguments: Plugin(home, west.plane).json(*arguments, west.way_in)


def edit_metadata(member, manager=MANAGER, **metadata):
    member.api.patch(OLD, {"metadata": metadata}, manager)


def test_a_copy_without_a_work_is_pruned_after_a_backup(west, run):
    Copy(west, deployment("web"))
    Copy(west, OLD).orphan()
    (item,) = run("stale").items
    assert (item["object"]["name"], item["verdict"], item["prunable"]) == ("old", "Orphaned", True)
    assert (item["cluster"], item["owner"]["name"]) == ("west", "old-configmap")
    assert run("prune", "--dry-run").exit == 1 and west.api.writes() == []
    deleted = run("prune", "--yes").item("old", action="Deleted")
    assert (west.api.writes(), west.plane.writes()) == (["delete configmaps/shop/old"], [])
    west.api.kubectl("apply", "--server-side", "-f", deleted["savedIn"])
    assert west.api.get(OLD)["data"] == OLD["data"]
    assert "restore" in run("stale").item("old")["refusal"]


def test_a_copy_whose_binding_will_make_its_work_again_is_no_leftover(west, run):
    west.plane.delete(Copy(west, OLD).work)
    assert run("stale").items == []


UNSCHEDULABLE = {"conditions": [{"type": "Scheduled", "status": "False"}]}
SUSPENDED = {"spec": {"suspension": {"dispatching": True}}}


@pytest.mark.parametrize(
    ("trouble", "verdict"),
    [
        (lambda c: c.schedule("east", health="Unhealthy"), "Unhealthy"),
        (lambda c: c.member.plane.set_status(c.binding, UNSCHEDULABLE), "Failed"),
        (lambda c: join(c.member.plane, "east", ready=False), "Unknown"),
        (lambda c: c.member.plane.patch(c.binding, SUSPENDED), "Suspended"),
        (lambda c: c.member.plane.apply(config_map("old", {"key": "new"})), "Progressing"),
    ],
)
def test_a_copy_that_moved_goes_only_while_its_replacement_works(west, run, trouble, verdict):
    old = Copy(west, OLD)
    old.move_to("east")
    assert run("stale", "-c", "west").item("old", verdict="Unwanted")["prunable"]
    trouble(old)
    assert f"its binding is {verdict}" in run("stale", *NAMED).item("old")["refusal"]


def test_what_a_workload_that_stays_may_need_stays_too(west, run):
    web = Copy(west, deployment("web")).orphan()
    Copy(west, OLD).orphan()
    Copy(west, config_map("apart", namespace="other")).orphan()
    assert all(item["prunable"] for item in run("stale").items)
    assert "Deployment shop/web" in run("stale", "old").item("old")["refusal"]
    west.plane.apply(web.template)
    result = run("prune", "--yes")
    assert {item["object"]["name"]: item["action"] for item in result.items} == {
        "web": "Kept",
        "old": "Kept",
        "apart": "Deleted",
    }


def test_a_way_in_that_leads_to_another_member_is_a_gap(west, run):
    Copy(west, OLD)
    edit_metadata(west, annotations={"work.karmada.io/namespace": "karmada-es-east"})
    assert "karmada-es-east" in run("stale").gaps[0]["message"]


def join_anew(copy):
    """The control plane was rebuilt: it has none of its policies, and the member joined since."""
    member = copy.member
    member.plane.delete(copy.policy)
    member.backdate(member.api, OLD, hours=1)


def share_the_member(copy):
    """A second control plane has written a Namespace for which this one has a Work too."""
    namespace = ref("v1", "Namespace", "both")
    Copy(copy.member, namespace)
    theirs = {"labels": {"work.karmada.io/permanent-id": "theirs"}}
    copy.member.api.patch(namespace, {"metadata": theirs}, MANAGER)


OWNER = {"apiVersion": "example.com/v1", "kind": "App", "name": "shop", "uid": "1"}
PRESERVE = {"spec": {"preserveResourcesOnDeletion": True}}


@pytest.mark.parametrize(
    ("doubt", "words"),
    [
        (lambda c: c.member.plane.apply(OLD), "template still exists"),
        (lambda c: c.member.plane.patch(c.policy, PRESERVE), "on purpose"),
        (lambda c: edit_metadata(c.member, labels={"karmada.io/managed": None}), "on purpose"),
        (lambda c: edit_metadata(c.member, "argocd", labels={"app": "x"}), "argocd has written"),
        (lambda c: edit_metadata(c.member, ownerReferences=[OWNER]), "owns it"),
        (join_anew, "another control plane"),
        (share_the_member, "another control plane"),
    ],
)
def test_a_copy_in_doubt_goes_only_when_it_is_named(west, run, doubt, words):
    doubt(Copy(west, OLD).orphan())
    for narrowed in ([], ["-n", "shop"]):
        assert words in run("prune", "--yes", *narrowed).item("old", action="Kept")["refusal"]
    assert west.api.writes() == []
    assert run("prune", "--yes", *NAMED).item("old")["action"] == "Deleted"


def test_the_policys_id_traces_a_copy_that_is_older_than_the_join(west, run):
    Copy(west, OLD).orphan()
    west.backdate(west.api, OLD, hours=1)
    assert ago(minutes=30) < west.plane.get(west.cluster)["metadata"]["creationTimestamp"]
    assert run("stale").item("old")["prunable"]


@pytest.mark.parametrize(
    ("stamps", "words"),
    [
        ({"work.karmada.io/namespace": "karmada-es-east"}, "karmada-es-east"),
        ({"projectsveltos.io/owner-name": "web"}, "Sveltos"),
    ],
)
def test_someone_elses_copy_is_never_pruned(west, run, stamps, words):
    Copy(west, OLD).orphan()
    edit_metadata(west, annotations=stamps)
    assert words in run("prune", "--yes", *NAMED).item("old", action="Kept")["refusal"]


def test_a_preserved_resource_is_listed_and_is_no_finding(west, run):
    Copy(west, config_map("wanted"))
    old = Copy(west, OLD)
    kept = {"work.karmada.io/conflict-resolution": "abort"}
    old.manifest["metadata"] |= {"labels": {}, "annotations": kept}
    old.write()
    old.orphan()
    result = run("stale")
    assert (result.exit, result.item("old", verdict="LeftBehind")["prunable"]) == (0, False)


def test_an_evicted_copy_and_what_inherits_stamps_are_no_leftovers(west, run):
    old = Copy(west, OLD)
    old.schedule("east")
    west.plane.patch(old.binding, {"spec": {"gracefulEvictionTasks": [{"fromCluster": "west"}]}})
    child = secret("child", {"a": "b"})
    stamps = {key: old.manifest["metadata"][key] for key in ("labels", "annotations")}
    child["metadata"] |= {**stamps, "ownerReferences": [OWNER]}
    child["metadata"]["annotations"]["work.karmada.io/name"] = "its-parents"
    west.api.apply(child, "operator")
    result = run("stale")
    assert (result.exit, result.items) == (0, [])
    assert "graceful eviction" in result.report["notes"][0]["message"]


def test_a_work_wants_its_manifest_whatever_the_copys_stamp_says(west, run):
    Copy(west, OLD).schedule()
    edit_metadata(west, annotations={"work.karmada.io/name": "another"})
    assert [item["object"]["kind"] for item in run("stale").items] == ["Work"]


def test_a_namespace_goes_only_with_its_flag_and_when_empty(west, run):
    Copy(west, ref("v1", "Namespace", "gone")).orphan()
    assert "--include-namespaces" in run("stale").item("gone")["refusal"]
    assert run("stale", "--include-namespaces").item("gone")["prunable"]
    west.api.apply(config_map("theirs", namespace="gone"))
    assert "theirs" in run("stale", "--include-namespaces").item("gone")["refusal"]


def test_a_work_that_appears_before_the_delete_saves_its_copy(west, home):
    old, lists = Copy(west, OLD).orphan(), []

    def dispatch_on_second_look(request):
        if "/clusters?" in request.path:
            lists.append(request.path)
            if len(lists) == 3:  # the first look lists them for itself, and for the bindings
                old.dispatch()

    with Proxy(west.plane, dispatch_on_second_look, {"west": west.api}) as proxy:
        result = Plugin(home).json("prune", "--yes", "--kubeconfig", proxy.kubeconfig_file())
    assert result.item("old")["action"] == "Changed" and west.api.find(OLD)


def test_nothing_is_pruned_while_the_templates_cannot_be_read(west, home):
    Copy(west, OLD).orphan()

    def refuse(request):
        if refused := request.path.startswith("/api/v1/configmaps"):
            request.reply(403, b"{}")
        return refused

    with Proxy(west.plane, refuse, {"west": west.api}) as proxy:
        result = Plugin(home).json("prune", "--yes", "--kubeconfig", proxy.kubeconfig_file())
    assert (result.exit, result.items, west.api.writes()) == (2, [], [])


def test_works_that_no_binding_expects_get_no_command_that_hangs(west, run):
    join(west.plane, "west", ready=False)
    moved, unbound, stuck = (Copy(west, config_map(name)) for name in ("moved", "unbound", "stuck"))
    moved.schedule("east")
    stuck.schedule("east")
    west.plane.delete(unbound.binding)
    west.plane.patch(stuck.work, {"metadata": {"finalizers": ["karmada.io/execution-controller"]}})
    west.plane.delete(stuck.work)
    result = run("stale")
    assert [(i["verdict"], i["prunable"]) for i in result.items] == [("LeftoverRecord", False)] * 3
    assert result.item("moved-configmap")["command"].endswith("moved-configmap --wait=false")
    going = result.item("stuck-configmap")
    assert "command" not in going and "finalizer" in going["refusal"]
    assert "Ready again" in going["removal"]["message"]
