"""The browser, and the question before a write, typed at in a real terminal."""

import os
import re
import signal
from contextlib import closing

import pytest

from support.api import wait_until
from support.objects import config_map, deployment, rolled_out
from support.terminal import Terminal

DONE = r"\A.* done"


@pytest.fixture
def terminal(sveltos):
    with closing(Terminal(sveltos)) as opened:
        yield opened


@pytest.fixture
def drifted(fleet):
    edge = fleet.cluster("edge")
    web = deployment("web")
    deployed = fleet.deploy(fleet.profile("web", web, config_map("settings", {"a": "b"})), edge)
    edge.api.set_status(web, rolled_out(edge.api.patch(web, {"spec": {"replicas": 5}})))
    return deployed


@pytest.fixture
def leftovers(fleet):
    """A cluster's API, and two objects in it that their profile no longer has."""
    edge = fleet.cluster("edge")
    kept, *dropped = (config_map(name, {"a": "b"}) for name in ("kept", "old-1", "old-2"))
    source = fleet.source("web", [kept, *dropped])
    deployed = fleet.deploy(fleet.profile("web", source), edge)
    fleet.edit(source, [kept])
    deployed.run()
    return edge.api, dropped


def open_objects(terminal):
    terminal.expect(DONE)
    terminal.press("Enter")
    terminal.expect(r"^ClusterProfile/web ")
    terminal.press("l")
    terminal.expect(r"\A.*> ClusterProfile/web +done")


def assert_restored(terminal, status):
    assert "modes=restored" in terminal.expect(f"exit={status}")
    assert terminal.tmux("display", "-p", "#{alternate_on} #{cursor_flag}").split() == ["0", "1"]


def test_needs_a_terminal(offline):
    result = offline("browse")
    assert (result.exit, result.stdout) == (2, "")
    assert "needs a terminal" in result.stderr


def test_a_bad_kubeconfig_is_said_on_the_plain_terminal(offline):
    with closing(Terminal(offline)) as terminal:
        terminal.start("browse", "--kubeconfig", "absent.yaml")
        assert "absent.yaml" in terminal.expect("exit=2")


def test_from_the_fleet_down_to_a_field(fleet, drifted, terminal):
    dead = fleet.cluster("dead", api=fleet.api, reachable=False)
    fleet.deploy(fleet.profile("other", config_map("other", {"a": "b"})), dead)
    fleet.api.clear_audit()
    terminal.start("browse")
    screen = terminal.expect(DONE)
    assert re.search(r"fleet/edge +Sveltos +Reachable +0 +1 +0$", screen, re.M)
    assert re.search(r"fleet/dead +Sveltos +Unreachable +\d?\? +\? +\?$", screen, re.M)

    terminal.press("/", "edge", "Enter")
    assert "fleet/dead" not in terminal.expect(r"^/edge  Esc")
    open_objects(terminal)
    terminal.expect(r"^ConfigMap shop/settings .*NoAction")
    terminal.press("G")
    terminal.expect(r"^Deployment shop/web \(3 of 3\)")
    terminal.press("Enter")
    assert re.search(r"^ *\+ +replicas: 2", terminal.expect(r"^ *- +replicas: 5"), re.M)

    terminal.press("h", "Left", "?")
    terminal.expect("prune the selected row")
    terminal.press("q", "q")
    assert_restored(terminal, 0)
    assert not fleet.api.writes()


def test_refresh_and_resize_without_colour(drifted, terminal):
    terminal.start("browse", env={"NO_COLOR": "1"})
    terminal.expect(r"Reachable +0 +1 +0$")
    assert not re.search(r"\x1b\[3[1-6]m", terminal.screen(styled=True))
    drifted.run()
    terminal.press("r")
    terminal.expect(r"Reachable +\d +0 +0$")
    for columns, rows in (("5", "2"), ("120", "40")):
        terminal.tmux("resize-window", "-x", columns, "-y", rows)
        terminal.press("j")
    terminal.expect(r"\A.{116}done(\n.*){38}\n\? help")


def test_a_snapshot_is_read_only(drifted, sveltos, terminal):
    assert sveltos("snapshot", "saved").exit == 0
    terminal.start("browse", "--from", "saved", env={"KUBECONFIG": "/dev/null"})
    terminal.expect(r"fleet/edge .* 1 +0$")
    terminal.press("P")
    terminal.expect("A snapshot cannot be changed")


@pytest.mark.parametrize(
    ("number", "status"), [(signal.SIGINT, 0), (signal.SIGTERM, 0), (signal.SIGABRT, 134)]
)
def test_signals_give_the_terminal_back(fleet, terminal, number, status):
    fleet.cluster("edge", api=fleet.api)
    terminal.start("browse")
    terminal.expect("fleet/edge")
    os.kill(terminal.pid, number)
    assert_restored(terminal, status)


def test_prune_asks_and_deletes_only_the_selected_object(leftovers, terminal):
    api, (first, second) = leftovers
    terminal.start("browse")
    open_objects(terminal)
    terminal.press("/", "old-2", "Enter", "P")
    assert "old-1" not in terminal.expect(r"this\? \[y\]es")
    terminal.press("Enter")
    terminal.expect("Esc back")
    assert api.find(first) and api.find(second)

    terminal.press("Enter")
    terminal.expect(DONE)
    terminal.press("P")
    terminal.expect(r"this\? \[y\]es")
    terminal.press("y")
    terminal.expect("Esc back")
    assert api.find(first) and not api.find(second)
    terminal.press("q", "q")
    assert "old-2" in terminal.expect("exit=0")


def test_quitting_at_the_question_writes_nothing(leftovers, terminal):
    api, dropped = leftovers
    terminal.start("browse")
    terminal.expect(DONE)
    terminal.press("P")
    terminal.expect(r"these 2\? ")
    terminal.press("C-c")
    assert_restored(terminal, 0)
    assert all(api.find(each) for each in dropped)


def test_reconcile_asks_and_then_writes(fleet, drifted, terminal):
    terminal.start("browse")
    terminal.expect(DONE)
    fleet.api.clear_audit()
    terminal.press("R")
    terminal.expect(r"\? \[y\]es")
    assert not fleet.api.writes()
    terminal.press("y")
    wait_until(fleet.api.writes, "the status write")
    terminal.press("q")
    terminal.expect("Esc back")


def test_the_command_line_asks_one_by_one(leftovers, terminal):
    api, (first, second) = leftovers
    terminal.start("prune", "--no-pager", rows=200)
    terminal.expect(r"these 2\? .*\[o\]ne by one")
    terminal.press("o", "Enter")
    terminal.expect(r"\[q\]uit:$")
    terminal.press("n", "Enter")
    terminal.expect(r"\[q\]uit: n(.|\n)*\[q\]uit:$")
    terminal.press("y", "Enter")
    terminal.expect("exit=1")
    assert api.find(first) and not api.find(second)


@pytest.mark.parametrize("key", ["Enter", "C-d", "C-c"])
def test_the_command_line_takes_no_answer_for_no(leftovers, terminal, key):
    api, dropped = leftovers
    terminal.start("prune", "--no-pager")
    terminal.expect(r"these 2\? ")
    terminal.press(key)
    terminal.expect("exit=[12]")
    assert all(api.find(each) for each in dropped)
