"""Runs the manual's shell blocks, as they stand, through kubectl against a real fleet."""

import shlex
import string
import subprocess
import time

import pytest
import yaml

from support.forge import commit, git
from support.manual import blocks
from support.members import Copy, Member
from support.objects import config_map, deployment, rolled_out
from support.plugin import ROOT, SANITIZER_REPORT, Plugin
from support.programs import require
from support.proxy import Proxy
from support.waiting import crash

RECIPES = ROOT / "docs/recipes.md"
# Keeps each status, which a pipe would hide, and answers the question of a writer.
WRAPPER = """#!/bin/sh
case $1 in reconcile) set -- "$@" --yes ;; esac
"$SVELTOS_PLUGIN" "$@"
status=$?
echo $status >>"$HOME/statuses"
exit $status
"""
# A finding is no failure of a block; any other command that fails is.
STRICT = """trap '[[ $? == 1 && $BASH_COMMAND == "kubectl sveltos "* ]] || exit 9' ERR\n"""
PROGRESS = ("observedGeneration", "readyReplicas")


class Operator:
    """At a shell, with one cluster whose controllers keep working meanwhile."""

    def __init__(self, fleet, plugin):
        self.fleet, self.home = fleet, plugin.home
        self.cluster = fleet.cluster("prod-eu", labels={"env": "prod"})
        self.source = fleet.source("storefront", [deployment("web"), config_map("banner")])
        self.storefront = fleet.deploy(fleet.profile("storefront", self.source), self.cluster)
        self.pods_per_look = None  # how many more become ready each time; None: all at once
        self.propose(self.source.objects)
        self.play_controllers()
        self.open_shell(plugin)

    def open_shell(self, plugin):
        tools = self.home / "bin"
        tools.mkdir()
        for name, script in {"kubectl-sveltos": WRAPPER, "less": "#!/bin/sh\ncat\n"}.items():
            (tools / name).write_text(script)
            (tools / name).chmod(0o755)
        (self.home / "docs").symlink_to(ROOT / "docs")
        self.env = plugin.env | {
            "PATH": f"{tools}:{plugin.env['PATH']}",
            "SVELTOS_PLUGIN": str(plugin.binary),
        }

    def propose(self, objects):
        source = config_map("storefront", {"content.yaml": yaml.dump_all(objects)}, "addons")
        (self.home / "fleet").mkdir(exist_ok=True)
        (self.home / "fleet/storefront.yaml").write_text(yaml.dump(source))

    def play_controllers(self):
        held = self.fleet.api.get(self.source.object)["data"]["content.yaml"]
        wanted = list(yaml.safe_load_all(held))
        (feature,) = self.fleet.api.get(self.storefront.summary)["status"]["featureSummaries"]
        paused = self.fleet.api.get(self.cluster.object)["spec"].get("paused")
        if not paused and (wanted != self.source.objects or "hash" not in feature):
            time.sleep(1)  # so that lastAppliedTime moves on
            dropped = {obj["metadata"]["name"]: obj for obj in self.source.objects}
            for name in dropped.keys() - {obj["metadata"]["name"] for obj in wanted}:
                self.cluster.api.delete(dropped[name])
            self.source.objects = wanted
            self.storefront.run()
        live = self.web()
        status = rolled_out(live)
        if self.pods_per_look is not None:
            ready = live["status"].get("readyReplicas", 0) + self.pods_per_look
            ready = min(ready, status["replicas"])
            status |= {"readyReplicas": ready, "availableReplicas": ready}
        if any(live["status"].get(key) != status[key] for key in PROGRESS):
            self.cluster.api.set_status(live, status)

    def web(self):
        return self.cluster.api.get(deployment("web"))

    def run(self, script, prelude=STRICT):
        """The script's status and output. No run of the plugin may end in a gap or an error."""
        log = self.home / "output"
        (self.home / "statuses").write_text("")
        with log.open("w") as output:
            shell = subprocess.Popen(
                ["timeout", "240", "bash", "-c", prelude + script],
                cwd=self.home,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
            while shell.poll() is None:
                time.sleep(0.3)
                self.play_controllers()
        said, statuses = log.read_text(), (self.home / "statuses").read_text().split()
        assert not SANITIZER_REPORT.search(said), said
        assert statuses and set(statuses) <= {"0", "1"}, script + said
        assert shell.returncode in (0, 1), script + said
        return shell.returncode, said

    def follow(self, heading):
        (script,) = blocks(RECIPES, "sh", heading)
        return self.run(script, prelude="")

    def hotfix(self):
        self.cluster.api.kubectl("-n", "shop", "set", "image", "deploy/web", "web=web:hotfix")
        self.play_controllers()


class KarmadaOperator(Operator):
    """The same with one member, which is reached through the cluster proxy."""

    def __init__(self, member, plugin):
        self.cluster, self.home = member, plugin.home
        self.banner = Copy(member, config_map("banner"))
        Copy(member, deployment("web"))
        self.open_shell(plugin)

    def propose(self, objects):
        (self.home / "fleet").mkdir(exist_ok=True)
        (self.home / "fleet/shop.yaml").write_text(yaml.dump_all(objects))

    def play_controllers(self):
        data = self.cluster.plane.get(self.banner.template)["data"]
        if data != self.banner.manifest["data"]:
            time.sleep(1)  # so that a gate which does not wait would miss it
            self.banner.manifest["data"] = data
            self.banner.write()
            self.banner.dispatch()


@pytest.fixture
def karmada_operator(servers, home):
    require("jq")
    member = Member(servers, "prod-eu")
    with Proxy(member.plane, lambda _: False, {member.name: member.api}) as proxy:
        plugin = Plugin(home)
        plugin.env["KUBECONFIG"] = str(proxy.kubeconfig_file())
        yield KarmadaOperator(member, plugin)


@pytest.fixture
def operator(fleet, sveltos):
    require("jq")
    return Operator(fleet, sveltos)


def test_an_incident(operator):
    api = operator.cluster.api
    earlier = api.audit_file.stat().st_size
    for person, edit in {
        "dana": ["set", "image", "deploy/web", "web=web:hotfix"],
        "lee": ["scale", "deploy/web", "--replicas=5"],
        "kim": ["set", "image", "deploy/web", "web=web:trial", "--dry-run=server"],
    }.items():
        api.kubectl("-n", "shop", f"--as={person}", "--as-group=system:masters", *edit)
    operator.play_controllers()
    (operator.home / "audit.log").write_bytes(api.audit_file.read_bytes()[earlier:])

    steps = [operator.run(script) for script in blocks(RECIPES, "sh", "An incident")]
    (_, saved), (_, origin), (_, drift), (_, people), (repaired, _) = steps
    assert "ConfigMap addons/storefront, content.yaml" in origin and "kubectl-set" in drift
    assert [line.split("\t")[1:] for line in people.splitlines()] == [
        ["admin", "dana", "patch", "kubectl-set"],
        ["admin", "lee", "patch", "kubectl"],
    ]
    assert (repaired, operator.web()["spec"]["replicas"]) == (0, 2)
    assert "web:hotfix" in operator.run(saved.split("Read it with: ")[1].splitlines()[0])[1]


def test_the_pull_request_gate(operator):
    git(operator.home, "init")
    git(operator.home, "update-ref", "refs/remotes/origin/main", commit(operator.home, "fleet"))
    operator.hotfix()
    operator.propose([deployment("web"), config_map("banner", {"text": "sale"})])
    assert operator.follow("A pull-request gate")[0] == 0
    comment = (operator.home / "comment.md").read_text()
    assert "Passes, with 1 update" in comment and "sale" in comment
    operator.propose([deployment("web")])
    assert operator.follow("A pull-request gate")[0] == 1


def test_the_deploy_gate_waits_for_an_edit_and_its_slow_rollout(operator):
    operator.pods_per_look = 1
    operator.propose([deployment("web", replicas=14), config_map("banner")])
    status, said = operator.follow("A deploy gate")
    assert status == 0 and "1 of 1 updated, 0 failing, 0 healthy" in said
    assert operator.web()["status"]["availableReplicas"] == 14


def test_the_deploy_gate_waits_for_a_removal(operator):
    operator.propose([deployment("web")])
    assert operator.follow("A deploy gate")[0] == 0
    assert not operator.cluster.api.find(config_map("banner"))


def gate_briefly(operator, flags=""):
    (script,) = blocks(RECIPES, "sh", "A deploy gate")
    return operator.run(script.replace("--timeout 10m", f"--timeout 4s {flags}"), prelude="")


def test_the_deploy_gate_stays_shut_on_a_crash(operator):
    operator.pods_per_look = 0
    operator.propose([deployment("web", replicas=4), config_map("banner")])
    crash(operator.cluster.api, "web")
    status, said = gate_briefly(operator)
    assert status == 1 and "CrashLoopBackOff" in said


def test_the_deploy_gate_stays_shut_on_a_paused_cluster(operator):
    operator.fleet.api.patch(operator.cluster.object, {"spec": {"paused": True}})
    operator.propose([deployment("web", replicas=4), config_map("banner")])
    for flags, reason in (("", "is paused"), ("--skip Suspended", "every binding was skipped")):
        status, said = gate_briefly(operator, flags)
        assert status == 1 and reason in said


def test_an_incident_and_the_nightly_audit_on_karmada(karmada_operator):
    operator, api = karmada_operator, karmada_operator.cluster.api
    assert operator.run(blocks(ROOT / "docs/accept.md", "sh")[0])[0] == 0
    assert operator.follow("A nightly audit") == (0, "")
    earlier = api.audit_file.stat().st_size
    operator.hotfix()
    (operator.home / "audit.log").write_bytes(api.audit_file.read_bytes()[earlier:])
    steps = [operator.run(script)[1] for script in blocks(RECIPES, "sh", "An incident")[:-1]]
    saved, origin, drift, people = steps
    assert "web-deployment" in origin and "kubectl-set" in drift
    assert people.split("\t")[1:] == ["admin", "-", "patch", "kubectl-set\n"]
    assert "web:hotfix" in operator.run(saved.split("Read it with: ")[1].splitlines()[0])[1]
    news = "DriftReport\tprod-eu\tModified\tDeployment/web\n"
    assert operator.follow("A nightly audit") == (1, news)


def test_the_gates_on_karmada(karmada_operator):
    operator, sale = karmada_operator, config_map("banner", {"key": "sale"})
    operator.propose([deployment("web"), config_map("banner")])
    git(operator.home, "init")
    git(operator.home, "update-ref", "refs/remotes/origin/main", commit(operator.home, "fleet"))
    operator.propose([sale])
    assert operator.follow("A pull-request gate")[0] == 1
    assert "Deployment shop/web" in (operator.home / "comment.md").read_text()
    (script,) = blocks(RECIPES, "sh", "A deploy gate")
    assert operator.run(script.replace("-p storefront ", ""), prelude="")[0] == 0
    assert operator.cluster.api.get(sale)["data"] == sale["data"]


def test_the_nightly_audit_fails_only_on_news(operator):
    operator.hotfix()
    accept_todays = blocks(ROOT / "docs/accept.md", "sh")[0]
    assert operator.run(accept_todays)[0] == 0
    assert operator.follow("A nightly audit") == (0, "")
    operator.cluster.api.delete(config_map("banner"))
    news = "DriftReport\tfleet/prod-eu\tMissing\tConfigMap/banner\n"
    assert operator.follow("A nightly audit") == (1, news)


def test_the_other_examples(operator):
    pages = {"README.md": "Commands", "docs/inventory.md": "", "docs/rbac.md": ""}
    for page, heading in pages.items():
        on_karmada = blocks(ROOT / page, "sh", "Karmada") if "inventory" in page else []
        scripts = [s for s in blocks(ROOT / page, "sh", heading) if s not in on_karmada]
        assert scripts and all(operator.run(script)[1] for script in scripts)


def test_the_k9s_entries(operator):
    plugins = yaml.safe_load((ROOT / "docs/k9s.yaml").read_text())["plugins"]
    views = {
        "sveltosclusters": ("fleet", "prod-eu", "No drift"),
        "clustersummaries": ("fleet", operator.storefront.name, "Healthy"),
        "configmaps": ("addons", "storefront", "ClusterProfile/storefront"),
    }
    for entry in plugins.values():
        view = entry["scopes"][0]
        namespace, name, expected = views[view]
        known = {"CONTEXT": "management", "NAMESPACE": namespace, "NAME": name}
        known["RESOURCE_NAME"] = view
        words = [string.Template(word).safe_substitute(known) for word in entry["args"]]
        assert expected in operator.run(shlex.join([entry["command"], *words]))[1]
