"""The #include lines keep to the layers of docs/architecture.md, and make no new cycle."""

import re
from collections import defaultdict
from functools import cache

import pytest

from support.plugin import ROOT

CORE = ROOT / "libcore"
PLUGIN = ROOT / "plugin"
KNOWN_CYCLES = ROOT / "tests/e2e/include_cycles.txt"
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


def documented_layers():
    text = (ROOT / "docs/architecture.md").read_text()
    section = text.split("## Layers\n")[1].split("\n## ")[0]
    cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    return [name for cell in cells for name in re.findall(r"`(\w+)`", cell)]


LAYERS = documented_layers()


def trespasses(folder, allowed):
    """The headers of libcore that `folder` includes from outside the `allowed` layers."""
    sources = sorted(folder.rglob("*.[ch]"))
    assert sources
    return [
        f"{source.relative_to(ROOT)} includes {header}"
        for source in sources
        for header in INCLUDE.findall(source.read_text())
        if ".." in header or ((CORE / header).is_file() and header.split("/")[0] not in allowed)
    ]


def test_every_folder_is_a_documented_layer():
    assert {path.name for path in CORE.iterdir() if path.is_dir()} == {*LAYERS, "include"}


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_uses_only_those_above_it(layer):
    assert trespasses(CORE / layer, LAYERS[: LAYERS.index(layer) + 1]) == []


def test_the_plugin_uses_only_the_public_header_base_and_doc():
    assert trespasses(PLUGIN, ["base", "doc"]) == []


def test_the_public_header_needs_no_other_of_ours():
    assert trespasses(CORE / "include", []) == []


def test_a_use_of_a_lower_layer_is_noticed():
    assert "libcore/doc/object.h includes doc/json.h" in trespasses(CORE / "doc", ["base"])


def included_files(source):
    text = source.read_text()
    for header in INCLUDE.findall(text):
        beside = [source.parent] if f'"{header}"' in text else []
        places = (folder / header for folder in (*beside, CORE, CORE / "include", PLUGIN))
        yield from [place for place in places if place.is_file()][:1]


def uses(unit_of):
    """Pairs of a unit and another that it includes, where `unit_of` says which a file is in."""
    pairs = {
        tuple(str(unit_of(file.relative_to(ROOT))) for file in (source, header))
        for top in (CORE, PLUGIN)
        for source in top.rglob("*.[ch]")
        for header in included_files(source)
    }
    return {(user, used) for user, used in pairs if user != used}


def on_cycles(pairs):
    used_by = defaultdict(set)
    for user, used in pairs:
        used_by[user].add(used)

    @cache
    def reachable(start):
        found, pending = set(), {start}
        while pending:
            found |= pending
            pending = set().union(*(used_by[unit] for unit in pending)) - found
        return found

    return {(user, used) for user, used in pairs if user in reachable(used)}


def test_a_cycle_is_noticed():
    ring = {("a", "b"), ("b", "c"), ("c", "a")}
    assert on_cycles(ring | {("before", "a"), ("c", "after")}) == ring


def test_sub_folders_are_seen():
    assert ("libcore/judge/drift", "libcore/judge/compare") in uses(lambda file: file.parent)


def test_the_only_cycles_are_the_known_ones():
    """Among folders at any depth, and among modules: a .c file with its header."""
    folders = on_cycles(uses(lambda file: f"{file.parent}/"))
    found = folders | on_cycles(uses(lambda file: file.with_suffix("")))
    lines = KNOWN_CYCLES.read_text().splitlines()
    known = {tuple(line.split(" -> ")) for line in lines if line and not line.startswith("#")}
    assert not found - known, f"these includes are on a new cycle: {sorted(found - known)}"
    assert not known - found, f"take these off {KNOWN_CYCLES.name}: {sorted(known - found)}"
