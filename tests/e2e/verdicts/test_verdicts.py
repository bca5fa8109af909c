"""The judges' tables. A case changes fleet.yaml, which is then read as a snapshot."""

import copy
import json
from functools import reduce
from pathlib import Path

import pytest
import yaml

HERE = Path(__file__).parent
FLEET = yaml.safe_load((HERE / "fleet.yaml").read_text())
TABLES = {
    file.stem: yaml.safe_load(file.read_text())
    for file in sorted(HERE.glob("*.yaml"))
    if file.stem != "fleet"
}
MEMBERS = {"management": "management", "edge": "clusters/Sveltos/fleet/edge"}


def merged(value, patch):
    if not isinstance(patch, dict):
        return patch
    start = value if isinstance(value, dict) else {}
    both = start | {key: merged(start.get(key), part) for key, part in patch.items()}
    return {key: part for key, part in both.items() if part is not None}


def change(fleet, patches):
    for name, patch in patches.items():
        if name == "spec":
            change(fleet, {"profile": {"spec": patch}})
            change(fleet, {"summary": {"spec": {"clusterProfileSpec": patch}}})
            continue
        model = (patch or {}).get("like", name)
        (objects,) = [member for member in fleet.values() if model in member]
        objects[name] = merged(objects[model], patch and patch | {"like": None})


def running(version):
    container = {"name": "controller", "args": [f"--version={version}"]}
    return {"spec": {"template": {"spec": {"containers": [container]}}}}


def save(fleet, folder):
    for member, path in MEMBERS.items():
        file = folder / f"{path}.json"
        file.parent.mkdir(parents=True, exist_ok=True)
        items = [obj for obj in fleet[member].values() if obj]
        file.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    index = {"apiVersion": "kubectl-sveltos/v1", "kind": "Snapshot", "version": 1}
    index["takenAt"] = "2026-03-02T09:30:00Z"
    index["members"] = {path: {"complete": True} for path in MEMBERS.values()}
    (folder / "index.json").write_text(json.dumps(index))


def row_of(item, paths):
    cells = (reduce(lambda at, key: (at or {}).get(key), path.split("."), item) for path in paths)
    return " ".join([item["object"]["name"], *(str(cell) for cell in cells if cell is not None)])


@pytest.mark.parametrize(
    ("judge", "name"), [(judge, name) for judge in TABLES for name in TABLES[judge]["cases"]]
)
def test_verdict(offline, judge, name):
    table = TABLES[judge]
    case = table["cases"][name]
    fleet = {member: copy.deepcopy(FLEET[member]) for member in MEMBERS}
    for patches in [
        *(FLEET["changes"][each] for each in case.get("given", [])),
        {"controller": running(case["runs"])} if "runs" in case else {},
        case.get("set", {}),
    ]:
        change(fleet, patches)
    save(fleet, offline.home / "saved")

    result = offline.json(*f"{table['command']} {case.get('flags', '')} --from saved".split())
    assert sorted(row_of(item, table["shows"]) for item in result.items) == case.get("gives", [])
    assert [gap["reason"] for gap in result.gaps] == case.get("gaps", [])
    assert result.exit == case.get("exit", 2 if result.gaps else 1)
    assert case.get("says", "") in result.stdout
    assert "omits" not in case or case["omits"] not in result.stdout
    if table["command"].startswith("health"):
        unhealthy = [item for item in result.items if item["verdict"] != "Healthy"]
        assert all(item["command"].startswith("kubectl ") for item in unhealthy)
