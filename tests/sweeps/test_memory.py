"""Wherever an allocation fails, the answer is exit status 2 with the cause, or the right one."""

import itertools
import json
import resource
import subprocess
from pathlib import Path

import pytest
import yaml

from support.drifted import scale_by_hand
from support.model import Release
from support.objects import config_map
from support.plugin import BINARY
from support.programs import output_of, require
from support.saved import deployed, write_snapshot
from support.sources import pointer, profile, source, write_tree
from sweeps.counts import COUNTS

MARK = "[an allocation fails]"
TEMPLATE = """apiVersion: v1
kind: ConfigMap
metadata: {name: made, namespace: shop}
data: &data
  text: {{ regexReplaceAll "(a+)" "banana" "<$1>" | upper | title | sha1sum }}
  more: {{ dict "é" (list 1 2) | toYaml | fromYaml | toJson | quote }}
"""
SCRIPT = f"function evaluate() return {{resources = [[{json.dumps(config_map('scripted'))}]]}} end"


def links(name):
    return name.encode() in BINARY.read_bytes()


pytestmark = pytest.mark.skipif(links("san_init"), reason="a sanitizer has its own allocator")


@pytest.fixture(scope="module")
def preload(tmp_path_factory):
    if not links("libc.so.6\0") or links("__nss_configure_lookup"):
        pytest.skip("only a program that is linked with glibc at run time takes another malloc")
    require("cc")
    library = tmp_path_factory.mktemp("allocator") / "failing.so"
    code = Path(__file__).with_name("failing_allocator.c")
    output_of("cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, code)
    return {"LD_PRELOAD": str(library)}


@pytest.fixture
def scratch(home):
    (home / "scratch").mkdir()
    return home / "scratch"


def changed_fleet(home, lines=3):
    """The arguments of a diff that has findings, and needs every parser."""

    def settings(word):
        return config_map("a", {"text": "".join(f"{word} {n}\n" for n in range(lines))})

    held = source("content", {"a": json.dumps(settings("old"))})
    live = deployed(settings("old"), held)
    write_snapshot(home / "saved", [held], lambda _: [live], releases=[Release("db", "db", [])])
    sources = [
        source("content", {"a": json.dumps(settings("new"))}),
        source("template", {"a": TEMPLATE}, "template"),
        source("script", {"a": SCRIPT}, "lua"),
    ]
    web = profile(policyRefs=[pointer(each) for each in sources])
    write_tree(home, {"change/all.yaml": yaml.dump_all([web, *sources])})
    return ["diff", "--from", "saved", "-R", "-f", "change"]


def fail_each_place(plugin, arguments, preload, scratch):
    env = preload | {"TMPDIR": str(scratch)}
    for place in itertools.count(1):
        result = plugin(*arguments, env=env | {"FAILING_PLACE": str(place)})
        said = f"place {place}: {result}"
        assert not list(scratch.iterdir()), said
        if MARK not in result.stderr:
            break
        assert (result.exit, result.stdout) == (2, "") and "out of memory" in result.stderr, said
    assert result.exit == 1 and place > 20, said
    COUNTS["failed allocations"] += place - 1


def test_each_place_in_a_diff(offline, home, preload, scratch):
    offline.env["KUBECTL_EXTERNAL_DIFF"] = "diff -u -N"
    fail_each_place(offline, changed_fleet(home), preload, scratch)


def test_each_place_in_reading_real_servers(fleet, sveltos, preload, scratch):
    scale_by_hand(fleet)
    fail_each_place(sveltos, ["drift", "-o", "name"], preload, scratch)


def test_private_files_go_without_any_memory(offline, home, preload, scratch):
    tool = write_tree(home, {"tool": "#!/bin/sh\nls $1/* >seen\nexec yes\n"}) / "tool"
    tool.chmod(0o755)
    env = {"KUBECTL_EXTERNAL_DIFF": str(tool), "FAILING_AFTER": "seen", "TMPDIR": str(scratch)}
    result = offline(*changed_fleet(home), env=preload | env)
    assert (result.exit, result.stdout) == (2, "") and "out of memory" in result.stderr
    assert not list(scratch.iterdir())


def limited(plugin, arguments, what, size):
    def limit():
        resource.setrlimit(what, (size, size))

    return subprocess.run(
        [plugin.binary, *arguments],
        cwd=plugin.home,
        env=plugin.env,
        preexec_fn=limit,
        capture_output=True,
        text=True,
        timeout=60,
    )


def test_each_limit_on_addresses(offline, home):
    """Unlike the allocator above, this also fails new threads and their stacks."""
    arguments = changed_fleet(home, lines=20_000)
    right, statuses = offline(*arguments), set()
    for size in range(8 << 20, 100 << 20, 2 << 20):
        if limited(offline, ["--version"], resource.RLIMIT_AS, size).returncode != 0:
            continue
        done = limited(offline, arguments, resource.RLIMIT_AS, size)
        statuses.add(done.returncode)
        if (done.returncode, done.stdout) != (1, right.stdout):
            assert (done.returncode, done.stdout) == (2, ""), size
            assert "out of memory" in done.stderr
    assert 2 in statuses


def test_a_stack_that_cannot_grow(offline, home):
    (home / "deep.json").write_text('{"a":' * 990 + "1" + "}" * 990)
    done = limited(offline, ["render", "-f", "deep.json"], resource.RLIMIT_STACK, 64 << 10)
    assert done.returncode == 2 and "out of memory" in done.stderr
