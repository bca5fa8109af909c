"""The hash of a feature's inputs, against those that a real controller recorded."""

import json
import os
from pathlib import Path

import pytest

from conformance.replay import replayed
from support.plugin import Plugin
from support.programs import output_of, require
from support.servers import PROGRAMS

MATERIAL = Path(os.environ["SVELTOS_CONFORMANCE_DIR"])
SCENE = MATERIAL / "scenes/sveltos-clean"


def replays_as_recorded(spec):
    """A replay changes the files' address, and the version of what a template reads."""
    return "http" not in json.dumps(spec) and "templateResourceRefs" not in spec


@pytest.mark.servers
def test_an_edit_that_changes_no_hash_is_not_awaited(tmp_path):
    require(*PROGRAMS, "kubectl")
    expected = {
        obj["metadata"]["name"]: "Healthy"
        for obj in json.loads((SCENE / "mgmt.json").read_text())["items"]
        if obj["kind"] == "ClusterSummary"
        and replays_as_recorded(obj["spec"]["clusterProfileSpec"])
    }
    for folder in ("lab", "home"):
        (tmp_path / folder).mkdir()
    with replayed(MATERIAL, SCENE, tmp_path / "lab") as replay:
        hub = f"--kubeconfig={replay.folder / 'mgmt.kubeconfig'}"
        output_of("kubectl", hub, "label", "configmaps,secrets", "--all", "-A", "touched=yes")
        result = Plugin(tmp_path / "home").json("health", "--wait", "--shallow", "--timeout=0", hub)
    verdicts = {item["object"]["name"]: item["verdict"] for item in result.items}
    assert expected and {name: verdicts[name] for name in expected} == expected
    print(f"{len(expected)} hashes")
