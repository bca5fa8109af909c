"""The GitHub action and the GitLab job, on the demo's fleet and a mock of the APIs."""

import json
import re
import shutil
import subprocess

import pytest
import yaml

from support.forge import BOT, Forge, commit, git
from support.manual import blocks
from support.plugin import ROOT, SANITIZER_REPORT
from support.programs import output_of, require

ACTION_PATH = ROOT / ".github/actions/gate"
ACTION = yaml.safe_load((ACTION_PATH / "action.yml").read_text())
WORKFLOW, GITLAB = blocks(ROOT / "docs/recipes.md", "yaml", "A pull-request gate")
DEMO = ROOT / "docs/demo"
DELETING = (DEMO / "change.yaml").read_text()
# The demo's snapshot stands in for a kubeconfig.
WRAPPER = """#!/bin/sh
echo "run$GATE_TOKEN" >>"$HOME/runs"
echo '::error::from a credential plugin' >&2
echo 'error: from a credential plugin' >&2
exec "$SVELTOS_PLUGIN" "$@" --from "$DEMO_FLEET"
"""


def applied_source():
    objects = json.loads((DEMO / "fleet/management.json").read_text())["items"]
    (live,) = (o for o in objects if "data" in o and o["metadata"]["name"] == "storefront")
    return yaml.dump({**yaml.safe_load(DELETING), "data": live["data"]})


class PullRequest:
    """A repository whose base holds the applied source, and a runner that checks it out."""

    def __init__(self, plugin, forge):
        self.home, self.forge = plugin.home, forge
        self.origin, self.checkout = self.home / "origin", self.home / "checkout"
        (self.origin / "fleet").mkdir(parents=True)
        (self.origin / "fleet/kustomization.yaml").write_text("resources: [storefront.yaml]\n")
        (self.origin / "fleet/storefront.yaml").write_text(applied_source())
        git(self.origin, "init", "--initial-branch=main")
        self.base = commit(self.origin)
        wrapper = self.home / "bin/kubectl-sveltos"
        wrapper.parent.mkdir()
        wrapper.write_text(WRAPPER)
        wrapper.chmod(0o755)
        self.env = plugin.env | {
            "PATH": f"{wrapper.parent}:{plugin.env['PATH']}",
            "SVELTOS_PLUGIN": str(plugin.binary),
            "DEMO_FLEET": str(DEMO / "fleet"),
        }

    def push(self, text):
        git(self.origin, "checkout", "-B", "branch", "main")
        (self.origin / "fleet/storefront.yaml").write_text(text)
        self.head = commit(self.origin)
        git(self.origin, "checkout", "-B", "merge", "main")
        git(self.origin, "merge", "--no-ff", "--no-edit", "branch")
        self.check_out("merge", "--depth=1")

    def check_out(self, branch, *options):
        shutil.rmtree(self.checkout, ignore_errors=True)
        git(self.home, "clone", "--branch", branch, *options, self.origin.as_uri(), "checkout")

    def shell(self, script, env):
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script],
            cwd=self.checkout,
            env=self.env | env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.log = done.stdout
        assert not SANITIZER_REPORT.search(self.log), self.log
        return done.returncode

    def act(self, **given):
        """Runs the action's step as the runner would, and gives its status."""
        inputs = {name: each.get("default", "") for name, each in ACTION["inputs"].items()}
        inputs |= {"token": "workflow", "path": "fleet/"}
        inputs |= {name.replace("_", "-"): value for name, value in given.items()}
        (step,) = ACTION["runs"]["steps"]
        assert "${{" not in step["run"]
        env = {
            name: inputs[re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", value)[1]]
            for name, value in step["env"].items()
        }
        request = {"number": 7, "head": {"sha": self.head}, "base": {"sha": self.base}}
        event = json.dumps({"pull_request": request})
        for name, text in {"EVENT_PATH": event, "STEP_SUMMARY": "", "OUTPUT": ""}.items():
            (self.home / name).write_text(text)
            env[f"GITHUB_{name}"] = str(self.home / name)
        env |= {
            "GITHUB_ACTION_PATH": str(ACTION_PATH),
            "GITHUB_API_URL": self.forge.url,
            "GITHUB_SERVER_URL": self.forge.url,
            "GITHUB_REPOSITORY": "shop/fleet",
            "GITHUB_RUN_ID": "1",
            "GITHUB_WORKSPACE": str(self.checkout),
        }
        status = self.shell(step["run"], env)
        self.summary = (self.home / "STEP_SUMMARY").read_text()
        assert (self.home / "OUTPUT").read_text() == f"status={status}\n", self.log
        return status

    def commands(self):
        """The lines of the log that the runner would obey."""
        heeded = re.sub(r"(?ms)^::stop-commands::(\w+)$.*?^::\1::$", "", self.log)
        return [line for line in heeded.splitlines() if line.lstrip().startswith("::")]


@pytest.fixture
def pull(offline):
    require("git", "curl", "jq")
    forge = Forge()
    request = PullRequest(offline, forge)
    request.push(DELETING)
    yield request
    forge.stop()


def test_one_preview_gives_annotations_summary_and_one_comment(pull):
    assert pull.act() == 1
    assert (pull.home / "runs").read_text() == "run\n"
    assert pull.commands()[0].startswith("::error file=fleet/storefront.yaml,line=1,title=Delete")
    assert "from a credential plugin" in pull.log
    assert pull.summary.startswith("### Sveltos diff: Fails on 4 deletes\n")
    (first,) = pull.forge.bodies()
    assert pull.summary in first

    pull.push(applied_source().replace("1.4.2", "1.6.0"))
    assert pull.act() == 0
    (second,) = pull.forge.bodies()
    assert "Passes" in second and "web:1.6.0" in second


@pytest.mark.parametrize("token, login", [("workflow", BOT), ("personal", "dana")])
def test_only_its_own_comment_is_updated_on_whatever_page(pull, token, login):
    pull.act(token=token)
    marker = pull.forge.comments.pop()["body"].splitlines()[0]
    for _ in range(199):
        pull.forge.add("lee", marker)
    pull.forge.add(login, f"> {marker}")
    pull.forge.add(login, marker)
    pull.act(token=token)
    quoting, own = pull.forge.bodies(login)
    assert quoting == f"> {marker}" and "Fails" in own and set(pull.forge.bodies("lee")) == {marker}


def test_each_gate_has_its_comment_and_its_limits(pull):
    require("kubectl")
    assert pull.act(fail_on="Error", args="-c prod-eu") == 0
    assert pull.act(fail_on="Error", max_clusters="3") == 1
    assert pull.act(fail_on="Error", path="", kustomization="fleet", protect="ConfigMap") == 1
    passed, too_far, protected = pull.forge.bodies()
    assert "Passes" in passed and "Fails on --max-clusters" in too_far
    assert "Fails on --protect" in protected


def test_a_token_that_cannot_write_leaves_the_verdict(pull):
    assert pull.act(token="fork") == 1
    assert "Fails" in pull.summary and pull.commands()[-1].startswith("::warning title=No comment")
    assert "token needs" in pull.commands()[-1]
    assert pull.act(token="fork", fail_on="Error") == 0
    assert pull.act(token="") == 1 and "No comment" not in pull.log
    assert not pull.forge.comments


@pytest.mark.parametrize(
    "faults",
    [
        {"user": [(502, {})], "GET": [(502, {})], "PATCH": [(502, {})]},
        {"user": [(200, {})], "GET": [(200, {})], "PATCH": [(307, {})]},
    ],
)
def test_passing_faults_of_the_api_leave_one_comment_that_is_up_to_date(pull, faults):
    assert pull.act(token="personal", fail_on="Error") == 0
    pull.forge.faults = faults
    assert pull.act(token="personal") == 1
    (comment,) = pull.forge.bodies("dana")
    assert "Fails" in comment and "No comment" not in pull.log


def test_a_comment_that_was_just_deleted_is_made_again(pull):
    pull.act(fail_on="Error")
    pull.forge.faults = {"PATCH": [(404, {})]}
    pull.act()
    assert "Fails" in pull.forge.bodies()[-1]


@pytest.mark.parametrize("faults", [{"POST": [(502, {})]}, {"user": [(422, {})]}])
def test_a_lasting_fault_of_the_api_is_not_blamed_on_the_token(pull, faults):
    pull.forge.faults = faults
    assert pull.act() == 1 and not pull.forge.comments
    assert "API failed" in pull.commands()[-1] and "token needs" not in pull.log


def test_a_fatal_error_replaces_the_earlier_verdict(pull):
    assert pull.act(fail_on="Error") == 0
    pull.push("a: [")
    assert pull.act(fail_on="Error") == 2
    (comment,) = pull.forge.bodies()
    assert "could not run" in comment and "storefront.yaml: line" in comment
    assert "credential plugin" not in comment
    (annotation,) = pull.commands()
    assert "storefront.yaml: line" in annotation


def test_a_refused_flag_and_a_crash_replace_it_too(pull):
    assert pull.act(args="--no-such-flag") == 2
    assert "no-such-flag" in pull.summary and "no-such-flag" in pull.commands()[0]
    pull.env["SVELTOS_PLUGIN"] = "false"
    assert pull.act() == 2
    assert "see the log" in pull.summary and "credential plugin" not in pull.summary


def test_inputs_are_not_shell_code(pull):
    assert pull.act(args="-p '$(touch made); *'") == 2
    assert "$(touch made); *" in pull.summary and not (pull.checkout / "made").exists()
    assert pull.act(args="-p 'open") == 2 and "not closed" in pull.summary


def test_other_checkouts_work_or_are_refused(pull):
    pull.check_out("branch")
    assert pull.act() == 1
    pull.check_out("branch", "--depth=1")
    assert pull.act() == 2 and "fetch-depth: 0" in pull.summary
    pull.check_out("main")
    assert pull.act() == 2 and "is not the pull request" in pull.summary
    pull.check_out("merge", "--depth=1")
    shutil.rmtree(pull.origin)
    assert pull.act() == 2 and "fetch-depth: 0" in pull.summary


@pytest.mark.skipif(not shutil.which("actionlint"), reason=".ci/run installs actionlint")
def test_the_recipes_workflow_fits_the_action(home):
    git(home, "init")
    shutil.copytree(ACTION_PATH, home / "gate")
    workflow = home / ".github/workflows/gate.yml"
    workflow.parent.mkdir(parents=True)
    workflow.write_text(re.sub(r"uses: OWNER/\S+", "uses: ./gate", WORKFLOW))
    output_of("actionlint", cwd=home)


def test_the_gitlab_job_keeps_one_note(pull):
    require("kubectl")
    job = yaml.safe_load(GITLAB)["sveltos"]
    env = {
        "CI_API_V4_URL": pull.forge.url,
        "CI_JOB_NAME": "sveltos",
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": pull.base,
        "CI_MERGE_REQUEST_IID": "7",
        "CI_MERGE_REQUEST_PROJECT_ID": "3",
        "GATE_TOKEN": "personal",
    }
    pull.forge.add("lee", "<!-- kubectl-sveltos sveltos -->")
    for text, status, verdict in ((DELETING, 1, "Fails on 4"), ("a: [", 2, "could not run")):
        pull.push(text)
        pull.check_out("branch")
        assert pull.shell("\n".join(job["script"]), env) == status, pull.log
        assert pull.shell("\n".join(job["after_script"]), env) == 0, pull.log
        (note,) = pull.forge.bodies("dana")
        assert verdict in note
