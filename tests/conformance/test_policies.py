"""Forecasts from the policies and templates of a real Karmada, against the Works that it wrote."""

import json
import os
from pathlib import Path

import pytest

from support.plugin import BINARIES, Plugin
from support.propagation import save_control_plane
from support.proposals import propose

SCENE = Path(os.environ["SVELTOS_CONFORMANCE_DIR"]) / "scenes/karmada/karmada.json"
BOTH = ("member1", "member2")
# Edited while a controller was stopped, or behind an override that fails.
BEHIND = {
    *(("Update", name, member) for name in ("audit", "flags", "late") for member in BOTH),
    *(("Create", "fresh", member) for member in BOTH),
    *(("Delete", "web", member) for member in BOTH),
    ("Error", "mailer", "member2"),
}


@pytest.fixture(scope="module")
def recorded():
    return json.loads(SCENE.read_text())["items"]


@pytest.fixture(params=BINARIES)
def run(request, recorded, home):
    """`diff -f` of all that the scene's users wrote."""
    plugin = Plugin(home)
    plugin.binary = BINARIES[request.param]
    written = [obj for obj in recorded if not obj["apiVersion"].startswith(("work.", "cluster."))]
    saved = save_control_plane(home / "saved", recorded)
    return lambda *words: propose(plugin, written, "--from", str(saved), *words)


def test_its_own_files_change_nothing(run):
    result = run("--only-proposed")
    assert result.exit == 0 and not result.items and not result.gaps, result.stdout


def test_the_manifests_are_those_of_the_works_that_are_not_behind(run, recorded):
    result = run("--all")
    said = {(item["action"], item["object"]["name"], item["cluster"]) for item in result.items}
    assert not result.gaps and {each for each in said if each[0] != "NoAction"} == BEHIND

    works = [obj["metadata"] for obj in recorded if obj["kind"] == "Work"]
    live = [work for work in works if "deletionTimestamp" not in work]
    wanted = [work for work in live if not work["name"].startswith("karmada-impersonator")]
    assert len([item for item in result.items if item["action"] != "Create"]) == len(wanted)
