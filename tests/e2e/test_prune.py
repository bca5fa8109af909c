"""`prune` deletes what was shown, as it was shown, after saving it; and nothing else."""

import json
import shlex
import signal
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from support import crds
from support.api import ref
from support.leftovers import dropped, orphaned, verdicts
from support.objects import config_map, deployment, secret, service
from support.proxy import Proxy
from support.terminal import Terminal

OLD = config_map("old")


def actions(result):
    return verdicts(result, "action")


def test_a_second_prune_finds_nothing_and_the_saved_file_restores(fleet, sveltos):
    edge = fleet.cluster("edge")
    job = {**ref("batch/v1", "Job", "job", "shop"), "spec": deployment("job")["spec"]}
    job["spec"] = {"template": job["spec"]["template"]}
    job["spec"]["template"]["spec"]["restartPolicy"] = "Never"
    role = {**ref("rbac.authorization.k8s.io/v1", "ClusterRole", "odd: name?#"), "rules": []}
    objects = [deployment("web"), service("front"), secret("keys", {"a": "hunter2"}), job, role]
    dropped(fleet, edge, *objects)
    before = [edge.api.get(obj) for obj in objects]

    result = sveltos.json("prune", "--yes")
    assert result.exit == 0 and set(actions(result).values()) == {"Deleted"}
    assert not any(edge.api.find(obj) for obj in objects) and edge.api.find(config_map("kept"))
    again = sveltos.json("prune", "--yes")
    assert (again.exit, again.items) == (0, [])

    (saved,) = {Path(item["savedIn"]) for item in result.items}
    assert saved.is_relative_to(sveltos.home / ".local/state")
    assert saved.stat().st_mode & 0o777 == 0o600
    edge.api.kubectl("apply", "--server-side", "-f", str(saved))
    after = [edge.api.get(obj) for obj in objects]
    for part, index in (("spec", 0), ("spec", 1), ("data", 2)):
        assert after[index][part] == before[index][part]


def test_the_printed_command_restores_an_object_too_large_for_an_annotation(fleet, sveltos):
    edge = fleet.cluster("edge")
    large = config_map("old", {"panels": "x" * 300_000})
    orphaned(fleet, edge, large)
    result = sveltos("prune", "--yes")
    assert result.exit == 0 and not edge.api.find(large)
    (command,) = (shlex.split(line) for line in result.stdout.splitlines() if "kubectl " in line)
    assert str(Path(command[-1]).parent) in result.stderr
    assert "Secrets unmasked" in result.stdout and "Secrets unmasked" in result.stderr
    edge.api.kubectl(*command[1:])
    assert edge.api.get(large)["data"] == large["data"]


def test_names_are_printed_only_for_what_is_deleted(fleet, sveltos):
    orphaned(fleet, fleet.cluster("edge"), ref("v1", "Namespace", "shop"), OLD)
    assert len(sveltos("stale", "-o", "name").stdout.splitlines()) == 2
    assert sveltos("prune", "-o", "name").stdout == ""
    for consent in ("--dry-run", "--yes"):
        assert sveltos("prune", consent, "-o", "name").stdout == "fleet/edge shop configmap/old\n"


@pytest.mark.parametrize(
    ("flags", "status", "action"), [(["--dry-run"], 1, "Planned"), ([], 2, "Unconfirmed")]
)
def test_without_consent_nothing_is_sent(fleet, sveltos, flags, status, action):
    edge = fleet.cluster("edge")
    dropped(fleet, edge, OLD)
    edge.api.clear_audit()
    result = sveltos.json("prune", *flags)
    assert (result.exit, actions(result), edge.api.writes()) == (status, {"old": action}, [])


def test_a_broken_source_deletes_nothing(fleet, sveltos):
    edge = fleet.cluster("edge")
    dropped(fleet, edge, OLD)
    fleet.source("web", [], text="kind: [ConfigMap")
    edge.api.clear_audit()
    result = sveltos.json("prune", "--yes", "--allow-empty")
    assert (result.exit, result.items, edge.api.writes()) == (2, [], [])
    assert result.gaps[0]["reason"] == "RenderFailed"


def test_nothing_is_deleted_unless_it_is_saved(fleet, sveltos, home):
    edge = fleet.cluster("edge")
    dropped(fleet, edge, OLD)
    (home / "state").write_text("a file, where a directory is needed")
    result = sveltos("prune", "--yes", env={"XDG_STATE_HOME": str(home / "state")})
    assert result.exit == 2 and "nothing was deleted" in result.stderr
    assert edge.api.find(OLD)


@pytest.mark.parametrize("moment", ["GET", "DELETE"])
@pytest.mark.parametrize("replace", [True, False], ids=["replaced", "edited"])
def test_an_object_that_changes_after_the_listing_survives(fleet, sveltos, moment, replace):
    edge = fleet.cluster("edge")
    dropped(fleet, edge, OLD)

    def meddle(request):
        if request.command == moment and request.path.split("?")[0].endswith("/configmaps/old"):
            if replace:
                edge.api.delete(OLD)
            edge.api.apply(config_map("old", {"key": "precious"}), "someone")

    with Proxy(edge.api, meddle) as proxy:
        proxy.stand_before(fleet, edge)
        result = sveltos.json("prune", "--yes")
    assert (result.exit, actions(result)) == (1, {"old": "Changed"})
    assert edge.api.get(OLD)["data"] == {"key": "precious"}


def test_an_empty_name_never_becomes_the_collection(fleet, sveltos):
    edge = fleet.cluster("edge")
    dropped(fleet, edge, OLD)
    methods = set()

    def blank_the_name(request):
        methods.add(request.command)
        status, body, content_type = request.forward()
        request.reply(status, body.replace(b'"name":"old"', b'"name":""'), content_type)
        return True

    with Proxy(edge.api, blank_the_name) as proxy:
        proxy.stand_before(fleet, edge)
        assert sveltos("prune", "--yes").exit == 2
    assert methods == {"GET"} and edge.api.find(OLD) and edge.api.find(config_map("kept"))


def test_an_interrupt_says_what_was_done_and_a_second_run_finishes(fleet, sveltos):
    edge = fleet.cluster("edge")
    old = [config_map(f"old-{number}") for number in range(4)]
    dropped(fleet, edge, *old)

    def interrupt(request):
        if request.command == "DELETE" and "/old-1" in request.path:
            process.send_signal(signal.SIGINT)
            process.wait()
            return True
        return False

    with Proxy(edge.api, interrupt) as proxy:
        proxy.stand_before(fleet, edge)
        command = [sveltos.binary, "prune", "--yes", "--allow-gaps", "-o", "json"]
        process = subprocess.Popen(command, env=sveltos.env, stdout=subprocess.PIPE)
        items = json.loads(process.communicate(timeout=120)[0])["items"]
        assert process.returncode == 2
        assert [item["action"] for item in items] == ["Deleted", *["Interrupted"] * 3]
        assert [bool(edge.api.find(obj)) for obj in old] == [False, True, True, True]
        proxy.intercept = lambda request: False
        assert sveltos("prune", "--yes").exit == 0
    assert not any(edge.api.find(obj) for obj in old)


def test_finalizers_are_reported(fleet, sveltos):
    edge = fleet.cluster("edge")
    dropped(fleet, edge, OLD)
    edge.api.patch(OLD, {"metadata": {"finalizers": ["example.com/backup"]}})
    item = sveltos.json("prune", "--yes").item("old", action="Deleting")
    assert item["finalizers"] == ["example.com/backup"]
    assert "example.com/backup" in sveltos.json("prune", "--yes").item("old")["outcome"]


def test_each_dangerous_kind_needs_its_own_flag_and_must_hold_nothing_else(fleet, sveltos):
    edge = fleet.cluster("edge")
    definition = crds.crd("example.com/v1", "Widget")
    claim = ref("v1", "PersistentVolumeClaim", "data", "retired")
    claim["spec"] = {
        "accessModes": ["ReadWriteOnce"],
        "resources": {"requests": {"storage": "1Gi"}},
    }
    orphaned(fleet, edge, ref("v1", "Namespace", "retired"), definition, claim)
    crds.wait_served(edge.api, definition)
    bystander = ref("example.com/v1", "Widget", "theirs", "retired")
    edge.api.apply(bystander)

    def planned(*flags):
        result = sveltos.json("prune", "--dry-run", *flags)
        return {name for name, action in actions(result).items() if action == "Planned"}

    everything = ["--include-namespaces", "--include-crds", "--include-volumes"]
    assert planned() == set()
    assert planned(*everything) == {"data"}
    edge.api.delete(bystander)
    assert planned("--include-namespaces") == set()
    assert planned("--include-crds") == {"widgets.example.com"}
    assert planned("--include-namespaces", "--include-volumes") == {"data", "retired"}
    assert sveltos("prune", "--yes", "--include-namespaces", "--include-volumes").exit == 0
    assert edge.api.get(ref("v1", "Namespace", "retired"))["metadata"]["deletionTimestamp"]


def test_accepted_leftovers_are_kept(fleet, sveltos, home):
    edge = fleet.cluster("edge")
    dropped(fleet, edge, OLD)
    entry = {
        key: sveltos.json("stale").item("old")[key] for key in ("cluster", "object", "verdict")
    }
    entry |= {"reason": "until the audit", "expires": "2999-01-01"}
    (home / "known.json").write_text(json.dumps({"findings": [entry]}))
    assert sveltos("stale", "--accept", "known.json").exit == 0
    result = sveltos.json("prune", "--yes", "--accept", "known.json")
    assert (result.exit, actions(result)) == (0, {"old": "Kept"}) and edge.api.find(OLD)


def test_one_by_one_shows_each_object_and_spares_the_namespace_of_a_declined_one(fleet, sveltos):
    edge = fleet.cluster("edge")
    namespace = ref("v1", "Namespace", "shop")
    keys = secret("keys", {"password": "hunter2-hunter2"})
    orphaned(fleet, edge, namespace, OLD, keys)
    with closing(Terminal(sveltos)) as terminal:
        terminal.start("prune", "--include-namespaces", rows=200)
        for prompt, answer in (
            (r"Delete these 3\?", "o"),
            (r"kind: ConfigMap(.|\n)*Delete this\?", "n"),
            (r"kind: Namespace(.|\n)*Delete this\?", "y"),
            (r"password: .\*\*\*(.|\n)*Delete this\?", "y"),
        ):
            terminal.expect(prompt)
            terminal.press(answer, "Enter")
        assert "it still holds ConfigMap shop/old" in terminal.expect("exit=1")
    assert edge.api.find(OLD) and not edge.api.find(keys)
    assert "deletionTimestamp" not in edge.api.get(namespace)["metadata"]


def test_what_is_wanted_again_while_the_question_waits_survives(fleet, sveltos):
    edge = fleet.cluster("edge")
    source = dropped(fleet, edge, OLD).profile.sources[0]
    with closing(Terminal(sveltos)) as terminal:
        terminal.start("prune")
        terminal.expect(r"Delete this\?")
        fleet.edit(source, [config_map("kept"), OLD])
        terminal.press("y", "Enter")
        assert "did not find it stale" in terminal.expect("exit=1")
    assert edge.api.find(OLD)


def test_an_orphan_that_a_template_made_is_not_put_on_view(fleet, sveltos):
    edge = fleet.cluster("edge")
    copied = config_map("old", {"password": "hunter2-hunter2"})
    orphaned(fleet, edge, copied)
    fleet.source("retired", [], text="{{ .MgmtResources }}", template=True)
    with closing(Terminal(sveltos)) as terminal:
        terminal.start("prune", rows=100)
        terminal.expect(r"Delete this\?")
        terminal.press("o", "Enter")
        assert "hunter2" not in terminal.expect(r"came from a Secret(.|\n)*Delete this\?")
