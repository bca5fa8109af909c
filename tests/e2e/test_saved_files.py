"""Each kind of file that people write means the same however it was saved."""

import json

import pytest
import yaml

from support.objects import config_map
from support.saved import deployed, write_snapshot
from support.servers import free_port
from support.sources import cluster, pointer, profile, source, write_tree

WANTED = config_map("a", {"text": "two\nlines\n"})
CONTENT = source("content", {"a.yaml": yaml.dump(WANTED)})
PROFILE = profile(policyRefs=[pointer(CONTENT)])
SERVER = f"127.0.0.1:{free_port()}"
KUBECONFIG = {
    "apiVersion": "v1",
    "kind": "Config",
    "current-context": "main",
    "contexts": [{"name": "main", "context": {"cluster": "main", "user": "main"}}],
    "clusters": [{"name": "main", "cluster": {"server": f"https://{SERVER}"}}],
    "users": [{"name": "main", "user": {"token": "a-long-token"}}],
}
ACCEPTED = {
    "findings": [
        {"cluster": "fleet/*", "verdict": "Unwanted", "reason": "known", "expires": "2999-01-01"}
        | {"object": {"kind": "ConfigMap", "namespace": "shop", "name": "old"}}
    ]
}
# The document, the arguments before its file, and what only a reading of it can print.
KINDS = {
    "profile": (PROFILE, ["render", "--offline", "-f", "rest.yaml", "-f"], "kind: ConfigMap"),
    "kubeconfig": (KUBECONFIG, ["clusters", "--kubeconfig"], SERVER.partition(":")[2]),
    "config": (
        {
            "clusters": [
                {"name": "fleet/edge-0", "context": "main"},
                {"name": "lone", "context": "b"},
            ]
        },
        ["clusters", "--config"],
        'entry 2 of clusters: "lone" lacks',
    ),
    "accept": (ACCEPTED, ["stale", "--from", "saved", "--accept"], "known"),
}


def with_anchors(document):
    key, *rest = document
    first = json.dumps({key: document[key]})
    return f"<<: [&first {first}, *first]\n" + "".join(yaml.dump({k: document[k]}) for k in rest)


def windows(text):
    return text.replace("\n", "\r\n")


SAVINGS = {
    "crlf": lambda d: windows(yaml.dump(d)).encode(),
    "bom": lambda d: yaml.dump(d).encode("utf-8-sig"),
    "powershell": lambda d: windows(yaml.dump(d)).encode("utf-16"),
    "anchors": lambda d: with_anchors(d).encode(),
    "comments": lambda d: ("# é\n" + yaml.dump(d).replace(":\n", ": # a\n\n") + "# b").encode(),
    "empty documents": lambda d: f"---\n# nothing\n---\n{yaml.dump(d)}---\n...\n".encode(),
    "no final newline": lambda d: yaml.dump(d).rstrip().encode(),
    "json": lambda d: json.dumps(d, indent="\t").encode(),
    "joined on windows": lambda d: f"\ufeff# a\n---\n\ufeff{yaml.dump(d)}\ufeff---\n".encode(),
    "json with a bom": lambda d: json.dumps(d, indent=2).encode("utf-8-sig"),
    "json from powershell": lambda d: windows(json.dumps(d, indent=4)).encode("utf-16"),
}
SLIPS = {
    "tab": (b"a:\n\tb: 1\n", "not tabs"),
    "latin-1": (b"a: 1\n# caf\xe9 au lait\n", "save the text as UTF-8"),
    "no-break space": ("a:\u00a01\nb: 2\n".encode(), "no-break spaces"),
    "fence": (b"a: 1\n```\n", "Markdown fence"),
}


@pytest.fixture(params=KINDS)
def kind(request, offline, home):
    """The clean document, a function that runs the plugin on some bytes, and the proof."""
    document, arguments, proof = KINDS[request.param]
    (home / "rest.yaml").write_text(yaml.dump_all([CONTENT, cluster()]))
    (home / "main.kubeconfig").write_text(yaml.dump(KUBECONFIG))
    live = [deployed(WANTED, CONTENT), deployed(config_map("old"), CONTENT)]
    write_snapshot(home / "saved", [CONTENT], lambda _: live)

    def run(saved):
        (home / "file.yaml").write_bytes(saved)
        result = offline(*arguments, "file.yaml", env={"KUBECONFIG": "main.kubeconfig"})
        return result.exit, result.stdout + result.stderr

    return document, run, proof


def test_savings_change_nothing(kind):
    document, run, proof = kind
    status, text = run(yaml.dump(document).encode())
    assert proof in text
    for name, save in SAVINGS.items():
        saved_status, saved_text = run(save(document))
        assert saved_status == status and proof in saved_text, f"{name}: {saved_text}"


def test_slips_are_named_with_file_and_line(kind):
    _, run, _ = kind
    for name, (saved, cause) in SLIPS.items():
        status, text = run(saved)
        assert status == 2 and "file.yaml: line " in text and cause in text, f"{name}: {text}"


@pytest.mark.parametrize("kind", ["config", "accept"], indirect=True)
def test_joining_our_own_files_loses_no_entry(kind):
    document, run, proof = kind
    (key,) = document
    first, second = yaml.dump(document), yaml.dump({key: []})
    status, text = run((first + second).encode())
    assert status == 2 and f'file.yaml: line {len(first.splitlines()) + 1}: the key "{key}"' in text
    assert proof in run(f"{first}---\n{second}".encode())[1]


def test_a_snapshots_index_may_not_repeat_a_key(offline, home):
    index = write_snapshot(home / "saved", [], lambda _: []) / "index.json"
    index.write_text(index.read_text()[:-1] + ', "members": {}}')
    result = offline("drift", "--from", "saved")
    assert result.exit == 2 and 'index.json: line 1: the key "members" is rep' in result.stderr


def test_linked_directories_are_read_once(offline, home):
    write_tree(home, {"top/a.yaml": yaml.dump(PROFILE), "top/sub/b.yaml": yaml.dump(cluster())})
    write_tree(home, {"shared/c.yaml": yaml.dump(CONTENT)})
    links = {"top/one": "../shared", "top/two": "../shared", "shared/back": "../top"}
    for name, target in (links | {"top/self": "self", "top/gone": "absent"}).items():
        (home / name).symlink_to(target)
    result = offline.json("render", "--offline", "-R", "-f", "top")
    assert (result.exit, len(result.items), "replaces" in result.stdout) == (0, 1, False)
    (home / "top/lost.yaml").symlink_to("absent")
    result = offline("render", "--offline", "-R", "-f", "top")
    assert result.exit == 2 and "cannot read top/lost.yaml" in result.stderr
