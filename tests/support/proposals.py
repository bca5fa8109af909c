"""Proposed files for `diff -f`, and what a DiffReport comes to."""

import copy

import yaml

from .api import Object, ref
from .model import Source
from .plugin import Plugin, Result


def edited(live: Object, **fields: object) -> Object:
    """The object as its author would write it, with these keys set in its spec."""
    metadata = live["metadata"]
    obj = ref(live["apiVersion"], live["kind"], metadata["name"], metadata.get("namespace"))
    return {**obj, "spec": {**copy.deepcopy(live.get("spec", {})), **fields}}


def relabelled(live: Object, **labels: str) -> Object:
    obj = edited(live)
    obj["metadata"]["labels"] = labels
    return obj


def holding(source: Source, *objects: Object) -> Object:
    """The source with other content."""
    obj = {key: value for key, value in edited(source.object).items() if key != "spec"}
    content = {"content.yaml": yaml.dump_all(objects)}
    if obj["kind"] == "Secret":
        return {**obj, "type": source.object["type"], "stringData": content}
    return {**obj, "data": content}


def propose(plugin: Plugin, objects: list[Object], *arguments: str) -> Result:
    return plugin.json("diff", "-f", "-", *arguments, stdin=yaml.dump_all(objects))


def actions(result: Result) -> list[str]:
    """Each item as "ACTION NAME", sorted. There must be no gap."""
    assert not result.gaps, result.stdout
    return sorted(f"{item['action']} {item['object']['name']}" for item in result.items)


def changed_lines(item: Object) -> list[str]:
    lines = item["diff"].splitlines()[2:]
    return [line[0] + line[1:].strip() for line in lines if line[0] in "+-"]


def topic(result: Result, name: str) -> list[str]:
    """The messages of the notes that have this topic."""
    return [note["message"] for note in result.report.get("notes", []) if note.get("topic") == name]
