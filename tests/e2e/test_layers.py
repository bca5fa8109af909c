"""The #include lines keep to the layers of docs/architecture.md. Needs no server."""

import re

import pytest

from support.plugin import ROOT

CORE = ROOT / "libcore"
PLUGIN = ROOT / "plugin"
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
