"""However a run ends, it leaves no private file and no child program."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager

import pytest
import yaml

from support.api import wait_until
from support.leftovers import dropped
from support.objects import config_map
from support.saved import EDITOR, deployed, write_snapshot
from support.sources import cluster, profile, source, write_tree

CHART = {
    "repositoryURL": "http://127.0.0.1:1",
    "repositoryName": "example",
    "chartName": "example/cache",
    "chartVersion": "1.0.0",
    "releaseName": "cache",
    "releaseNamespace": "shop",
}
# Like a version manager's wrapper, it leaves the work to a child of its own.
WRAPPER = '#!/bin/sh\n[ "$1" = version ] && exec echo v4.0.0\nsleep 100 &\necho $$ $! >pids\nwait\n'
VIEWER = "#!/bin/sh\necho $$ >pids\nexec sleep 100\n"


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return bool(state) and not state.strip().startswith("Z")


def heed_signals():
    """Tests that run as a shell's background job, or under nohup, ignore these."""
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@contextmanager
def held_by(plugin, name, script, *arguments):
    """Gives the plugin while it waits for this program, and then looks for what it left."""
    home = plugin.home
    (write_tree(home / "bin", {name: script}) / name).chmod(0o755)
    (home / "scratch").mkdir()
    env = plugin.env | {"PATH": f"{home}/bin:{os.environ['PATH']}", "TMPDIR": f"{home}/scratch"}
    pids = home / "pids"
    command = [plugin.binary, *arguments]
    with subprocess.Popen(command, cwd=home, env=env, preexec_fn=heed_signals) as process:
        try:
            wait_until(lambda: pids.exists() and pids.read_text(), f"{name} to start")
            assert any(path.is_file() for path in (home / "scratch").rglob("*"))
            yield process
            process.wait(60)
        finally:
            process.kill()
    assert not list((home / "scratch").iterdir())
    wait_until(lambda: not any(map(is_running, pids.read_text().split())), f"{name} to end")


@pytest.fixture
def pulling(offline, home):
    (home / "all.yaml").write_text(yaml.dump_all([profile(helmCharts=[CHART]), cluster()]))
    return held_by(offline, "helm", WRAPPER, "render", "--offline", "-f", "all.yaml")


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "QUIT", "ABRT", "XCPU"])
def test_a_signal_while_helm_runs(pulling, name):
    number = signal.Signals[f"SIG{name}"]
    with pulling as process:
        process.send_signal(number)
    assert process.returncode == (2 if name in ("INT", "TERM", "HUP") else -number)


def test_a_second_signal_while_helm_runs(pulling):
    with pulling as process:
        for number in (signal.SIGSTOP, signal.SIGINT, signal.SIGTERM, signal.SIGCONT):
            process.send_signal(number)
    assert process.returncode in (-signal.SIGINT, -signal.SIGTERM)


def test_nohup_is_respected(pulling):
    earlier = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        with pulling as process:
            process.send_signal(signal.SIGHUP)
            time.sleep(0.3)
            process.send_signal(signal.SIGTERM)
    finally:
        signal.signal(signal.SIGHUP, earlier)
    assert process.returncode == 2


def test_a_hang_up_while_the_users_diff_program_runs(offline, home):
    wanted = config_map("a", {"key": "wanted"})
    held = source("content", {"a": yaml.dump(wanted)})
    editor = EDITOR | {"fieldsV1": {"f:data": {"f:key": {}}}}
    live = deployed(wanted, held, editor, data={"key": "edited"})
    write_snapshot(home / "saved", [held], lambda _: [live])
    offline.env["KUBECTL_EXTERNAL_DIFF"] = "viewer"
    with held_by(offline, "viewer", VIEWER, "diff", "--from", "saved") as process:
        process.send_signal(signal.SIGHUP)
    assert process.returncode == -signal.SIGHUP


def test_closed_standard_descriptors_are_like_dev_null(fleet, sveltos):
    edge = fleet.cluster("edge")
    dropped(fleet, edge, config_map("old"))
    command = ["sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh", sveltos.binary, "prune", "--yes", "-v=7"]
    assert subprocess.run(command, env=sveltos.env, timeout=100).returncode == 0
    assert not edge.api.find(config_map("old"))
