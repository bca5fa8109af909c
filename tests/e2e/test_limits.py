"""Input past each limit of docs/limits.md is refused by name, under caps on memory and CPU time."""

import gzip
import json
import shlex
import tarfile

import pytest

from support.api import b64
from support.deploy import release_secret
from support.model import Release
from support.objects import config_map
from support.saved import EDITOR, deployed, write_snapshot
from support.sources import cluster, packed_source, pointer, profile, source

MEMORY_MIB = 1536
CPU_SECONDS = 60
MIB = 1 << 20
HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
LAUGHS = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
# Within every limit on one document, at about 20 MiB.
HEAVY = HEAD + f"a: &a {'x' * 50_000}\nb: [{'*a,' * 400}]\n"
EMPTY_MAPS = '{{ repeat 3000000 "[]," }}'


@pytest.fixture
def capped(offline, home):
    """A sanitizer reserves terabytes of addresses, so it is given its own limit on memory."""
    script = [f"ulimit -t {CPU_SECONDS}", f'exec {shlex.quote(str(offline.binary))} "$@"']
    if b"__asan_init" in offline.binary.read_bytes():
        options = offline.env.get("ASAN_OPTIONS", "")
        offline.env["ASAN_OPTIONS"] = f"{options}:hard_rss_limit_mb={MEMORY_MIB}"
    else:
        script.insert(0, f"ulimit -v {MEMORY_MIB * 1024}")
    offline.binary = home / "capped"
    offline.binary.write_text("\n".join(["#!/bin/sh -e", *script]))
    offline.binary.chmod(0o755)
    return offline


def content(text, *marks, times=1, **spec):
    held = source("content", {"a": text}, *marks)
    return [profile(policyRefs=[pointer(held)] * times, **spec), held]


def template(text):
    return content(text, "template")


def lua(body):
    return content(f"function evaluate() {body} end", "lua")


def patched(*patches, text=HEAD):
    target = {"kind": "ConfigMap"}
    return content(text, patches=[{"patch": patch, "target": target} for patch in patches])


def archive(size=0, name="a", files=1):
    header = tarfile.TarInfo(name)
    header.size = size
    megabytes = gzip.compress(bytes(MIB)) * (size // MIB + 1)
    held = packed_source("packed", gzip.compress(header.tobuf() * files) + megabytes)
    return [profile(kustomizationRefs=[pointer(held, namespace="fleet")]), held]


def doubling(turns):
    return json.dumps(
        [{"op": "copy", "from": "/metadata", "path": f"/metadata/{n}"} for n in range(turns)]
    )


RENDERED = {
    "yaml nesting": (lambda: content(HEAD + "a: " + "[" * 100_000), "more than 500 levels"),
    "aliases": (lambda: content(HEAD + LAUGHS), "aliases expand"),
    "many documents": (lambda: content("---\n".join([HEAVY] * 20)), "more than 256 MiB"),
    "many references": (lambda: content(HEAVY, times=5000), "more than 512 MiB"),
    "dense yaml": (lambda: template(f"a: [{EMPTY_MAPS}]"), "more than 256 MiB"),
    "dense json": (lambda: template(f'{{"a": [{EMPTY_MAPS}"---"]}}'), "more than 256 MiB"),
    "steep text": (
        lambda: content(HEAD + "a: " + "[" * 400 + "a " * 400_000 + "]" * 400),
        "more than 256 MiB",
    ),
    "gzip": (lambda: archive(size=1024 * MIB), "expands to more than"),
    "tar path": (lambda: archive(name="a/" * 1000 + "a"), "more than 1024 bytes"),
    "tar files": (lambda: archive(files=100_001), "100000 files"),
    "recursion": (
        lambda: template('{{define "a"}}{{template "a"}}{{end}}{{template "a"}}'),
        "more than 1000 levels",
    ),
    "loop": (lambda: template("{{range 100000}}{{range 100000}}{{end}}{{end}}"), "steps"),
    "output": (lambda: template('{{repeat 2000000000 "x"}}'), "more than 32 MiB"),
    "template memory": (
        lambda: content(
            '{{range 80}}{{$_ := repeat 1000 (repeat 1000 "x")}}{{end}}' + HEAD, "template", times=3
        ),
        "192 MiB of memory",
    ),
    "json nesting": (lambda: template('{{fromJson (repeat 100000 "[")}}'), "1000 levels"),
    "regex work": (
        lambda: template('{{regexMatch "^(a+)+$" (print (repeat 60 "a") "b")}}'),
        "too much work",
    ),
    "regex groups": (
        lambda: template('{{regexFindAll (print "|" (repeat 900 "(a)")) (repeat 900000 "b") -1}}'),
        "matches and groups",
    ),
    "lua loop": (lambda: lua("while true do end"), "the script"),
    "lua memory": (lambda: lua("local s = 'x' while true do s = s .. s end"), "128 MiB"),
    "patch copies": (lambda: patched(doubling(60)), "patches add more than 64 MiB"),
    "patch count": (lambda: patched(*["[]"] * 1001), "more than 1000 patches"),
    "heavy patches": (lambda: patched(*[HEAVY] * 20), "more than 256 MiB"),
    "patched objects": (
        lambda: patched(HEAVY, text="---\n".join([HEAD] * 1000)),
        "more than 256 MiB",
    ),
}


def assert_refused(result, cause):
    assert result.exit == 2, result.stderr
    assert cause in result.stderr + result.stdout, (result.stderr + result.stdout)[:2000]


@pytest.mark.parametrize("name", RENDERED)
def test_what_a_profile_names(capped, home, name):
    objects, cause = RENDERED[name]
    (home / "all.json").write_text("".join(map(json.dumps, [*objects(), cluster()])))
    assert_refused(capped("render", "--offline", "-f", "all.json", "-o", "name"), cause)


@pytest.mark.parametrize(
    ("flag", "megabytes"),
    [("--filename", 256), ("--config", 16), ("--accept", 16), ("--kubeconfig", 64)],
)
def test_endless_files(capped, flag, megabytes):
    command = "render" if flag == "--filename" else "drift"
    assert_refused(capped(command, flag, "/dev/zero"), f"the limit of {megabytes * MIB} bytes")


@pytest.mark.parametrize(
    ("megabyte", "count", "cause"),
    [(b" " * MIB, 700, "expands to more than"), (b"{}, " * (MIB // 4), 60, "more than 256 MiB")],
    ids=["gzip", "dense"],
)
def test_stored_releases(capped, home, megabyte, count, cause):
    release = Release("cache", "cache", [])
    stored = release_secret(release, 1)
    stored["data"]["release"] = b64(b64(gzip.compress(b"[") + gzip.compress(megabyte) * count))
    write_snapshot(home / "saved", [], lambda _: [stored], releases=[release])
    assert_refused(capped("drift", "--from", "saved"), cause)


def test_dense_json_in_a_file(capped, home):
    (home / "dense.json").write_text('{"a": [' + "{}," * 20_000_000 + "{}]}")
    assert_refused(capped("render", "--offline", "-f", "dense.json"), "more than 256 MiB")


def many_writers():
    writers = [{**EDITOR, "fieldsV1": {"f:data": {"f:a": {}}}}] * 5000
    return writers, {str(number): "" for number in range(50_000)}


def many_list_keys():
    key = "k:" + json.dumps(dict.fromkeys(map(str, range(30_000)), 0))
    return [{**EDITOR, "fieldsV1": {"f:data": {key: {}}}}], [{}] * 100_000


@pytest.mark.parametrize("edit", [many_writers, many_list_keys])
def test_managed_fields(capped, home, edit):
    writers, data = edit()
    wanted = config_map("a") | {"data": type(data)()}
    held = source("content", {"a": json.dumps(wanted)})
    write_snapshot(home / "saved", [held], lambda _: [deployed(wanted, held, *writers, data=data)])
    assert_refused(capped("drift", "--from", "saved"), "too many fields")


def test_a_diff_of_shuffled_lines_is_given(capped, home):
    def lines(step):
        return {"text": "".join(f"{number * step % 60_013}\n" for number in range(60_013))}

    wanted = config_map("a", lines(1))
    held = source("content", {"a": json.dumps(wanted)})
    live = deployed(
        wanted, held, EDITOR | {"fieldsV1": {"f:data": {"f:text": {}}}}, data=lines(7919)
    )
    write_snapshot(home / "saved", [held], lambda _: [live])
    assert capped.json("diff", "--from", "saved").item("a")["diff"].count("\n+") > 50_000
