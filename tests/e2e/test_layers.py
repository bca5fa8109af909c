"""The code keeps to the layers of docs/architecture.md, and has no circle and no crowded folder."""

import re
from collections import Counter, defaultdict
from functools import cache

import pytest

from support.plugin import ROOT

CORE = ROOT / "libcore"
PLUGIN = ROOT / "plugin"
SOURCES = sorted(source for top in (CORE, PLUGIN) for source in top.rglob("*.[ch]"))
# The comparer descends through values, list items and additions in turn, as documents nest.
RECURSION = {f"libcore/judge/compare/{name}.c" for name in ("values", "items", "additions")}
MOST_SOURCES_IN_A_FOLDER = 20
DEFINITION = re.compile(r"^(?!static)(?:\w[^;={}()\n]*?)?\b((?:sv|cli)_\w+)\(", re.MULTILINE)
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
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


def test_the_plugin_uses_only_the_public_header_base_doc_and_options():
    assert trespasses(PLUGIN, ["base", "doc", "options"]) == []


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


@cache
def dependencies():
    """Pairs of a file and another that it includes, or one of whose functions it names."""
    code = {source: COMMENT.sub("", source.read_text()) for source in SOURCES}
    definers = {
        name: source
        for source in SOURCES
        if source.suffix == ".c"
        for name in DEFINITION.findall(code[source])
    }
    includes = {(source, header) for source in SOURCES for header in included_files(source)}
    calls = {
        (source, definers[word])
        for source in SOURCES
        for word in set(re.findall(r"(?<!struct )\b\w+", code[source])) & definers.keys()
        if source.suffix == ".c"
    }
    return {tuple(file.relative_to(ROOT) for file in pair) for pair in includes | calls}


def uses(unit_of):
    """The same between units, where `unit_of` says which one a file is in."""
    pairs = {(str(unit_of(user)), str(unit_of(used))) for user, used in dependencies()}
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


def test_a_call_is_seen_where_no_include_shows_it():
    stale = "libcore/commands/stale"
    assert (f"{stale}/cluster.c", f"{stale}/finish.c") in uses(lambda file: file)


def test_no_folders_use_each_other():
    assert on_cycles(uses(lambda file: file.parent)) == set()


def test_no_files_use_each_other_but_the_comparers():
    assert {user for user, _ in on_cycles(uses(lambda file: file))} == RECURSION


def test_no_modules_use_each_other_but_the_comparers():
    """A module is a .c file with its header."""
    circling = {f"{user}.c" for user, _ in on_cycles(uses(lambda file: file.with_suffix("")))}
    assert circling == RECURSION


def test_no_folder_is_crowded():
    sizes = Counter(source.parent for source in SOURCES if source.suffix == ".c")
    assert {folder for folder, size in sizes.items() if size > MOST_SOURCES_IN_A_FOLDER} == set()
