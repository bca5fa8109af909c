"""What a run may say under a fault, given what it says without one."""

import json
from urllib.parse import quote

from support.api import Object
from support.plugin import Result
from sweeps.stage import Run

PLACE = ("cluster", "profile", "feature", "deploymentType", "object")
SUBSTANCE = ("verdict", "action", "prunable", "fields", "repair", "manifest")
# What an item may come to when its evidence could not be had, or its write was not answered.
DOUBTS = {"Unknown", "Gap", "Unreachable", "Unauthorized", "Forbidden", "ServerError", "NoAccess"}
FAILED_WRITES = {"Failed", "Changed", "Kept", "Refused", "Skipped", "Interrupted"}


def _items(report: Object) -> dict[str, Object]:
    return {json.dumps([item.get(key) for key in PLACE]): item for item in report["items"]}


def _substance(item: Object) -> Object:
    return {key: item[key] for key in SUBSTANCE if key in item}


def _outcome(item: Object) -> str:
    return str(item.get("action", item.get("verdict")))


def _is_explained(item: Object, gaps: list[Object]) -> bool:
    cluster = item.get("cluster")
    return any(not cluster or gap["cluster"] in ("management", cluster) for gap in gaps)


def _check_item(item: Object, right: Object | None, writer: bool) -> None:
    """It claims nothing that is not so."""
    outcome = _outcome(item)
    if outcome in DOUBTS or (writer and outcome in FAILED_WRITES):
        return
    assert right, f"a false finding: {item}"
    assert outcome == _outcome(right) or item.get("unchecked"), f"not {_outcome(right)}: {item}"
    assert item.get("prunable", False) <= right.get("prunable", False), f"prunable: {item}"
    assert item.get("manifest") == right.get("manifest"), f"another manifest: {item}"
    assert all(each in right["fields"] for each in item.get("fields", [])), f"a field: {item}"


def check_report(result: Result, right: Result, writer: bool = False, whole: bool = False) -> None:
    """It is the right answer, or exits 2 and says what it could not do."""
    assert result.exit in (0, 1, 2), f"exit {result.exit}: {result.stderr}"
    if not result.stdout and not whole:
        assert result.exit == 2 and "error: " in result.stderr, "no report and no error"
        return
    report, truth = json.loads(result.stdout), json.loads(right.stdout)
    items, right_items = _items(report), _items(truth)
    gaps = [gap for gap in report["gaps"] if gap not in truth["gaps"]]
    failed = writer and any(item["action"] in ("Failed", "Interrupted") for item in items.values())
    assert not (whole and gaps), f"it did not recover: {gaps}"
    assert result.exit == (2 if gaps or failed else right.exit), f"exit {result.exit}, {gaps}"
    for place, item in items.items():
        _check_item(item, right_items.get(place), writer)
    for place, item in right_items.items():
        if place not in items or _substance(items[place]) != _substance(item):
            assert failed or _is_explained(item, gaps), f"no gap for {items.get(place)}, not {item}"


def check_writes(run: Run, result: Result, right: Run) -> None:
    """It sends no other write than without the fault, and claims no delete that it did not make."""
    assert run.writes <= right.writes, f"extra writes: {run.writes - right.writes}"
    for item in json.loads(result.stdout)["items"] if result.stdout else []:
        if item.get("action") in ("Deleted", "Deleting", "Gone"):
            name = "/" + quote(item["object"]["name"])
            assert any(call.path.endswith(name) for call in run.accepted), f"not deleted: {item}"
