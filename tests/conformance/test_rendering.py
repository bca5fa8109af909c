"""Renders against what a real controller stamped and stored, and on other people's profiles."""

import base64
import gzip
import json
import os
import re
from functools import cache
from pathlib import Path

import pytest
import yaml

from support.plugin import BINARIES, Plugin
from support.programs import require
from support.sources import FileServer, cluster

MATERIAL = Path(os.environ["SVELTOS_CONFORMANCE_DIR"])
SCENE = MATERIAL / "scenes/sveltos-clean"
CORPUS = sorted((MATERIAL / "corpus").rglob("*.y*ml"))
REASONS = ("SourceMissing", "ToolMissing", "RenderFailed", "Unsupported", "NoAccess")
HASH = "projectsveltos.io/hash"


def identity(server, obj):
    return server, obj["kind"], obj["metadata"].get("namespace", ""), obj["metadata"]["name"]


@pytest.fixture(scope="module")
def recorded():
    files = [file for file in SCENE.glob("*.json") if file.stem != "truth"]
    return [(file.stem, obj) for file in files for obj in json.loads(file.read_text())["items"]]


@pytest.fixture(scope="module", params=BINARIES)
def binary(request):
    return BINARIES[request.param]


@pytest.fixture(scope="module")
def rendered(binary, tmp_path_factory):
    require("helm", "kubectl")
    server = FileServer()
    for file in filter(Path.is_file, (SCENE / "files").rglob("*")):
        server.files[f"/{file.relative_to(SCENE / 'files')}"] = file.read_bytes()
    management = (SCENE / "mgmt.json").read_text().replace("http://lab-files", server.url)
    objects = json.loads(management)
    # Only its server could tell a Cluster API cluster's version; all were recorded on one release.
    clusters = [obj for obj in objects["items"] if obj["kind"] in ("Cluster", "SveltosCluster")]
    (version,) = {obj["status"].get("version") for obj in clusters} - {None}
    for obj in clusters:
        obj["status"]["version"] = version
    plugin = Plugin(tmp_path_factory.mktemp("home"))
    plugin.binary = binary
    result = plugin.json(
        *("render", "--offline", "--allow-remote", "--show-secrets", "--no-stamps", "-f", "-"),
        f"--source=GitRepository/flux-system/platform={SCENE}/files/checkouts/platform",
        stdin=json.dumps(objects),
    )
    server.stop()
    assert not result.gaps

    def server_of(item):
        name = item["cluster"].split("/")[1]
        return "mgmt" if "deploymentType" in item or not (SCENE / f"{name}.json").exists() else name

    return {identity(server_of(item), item["manifest"]): item for item in result.items}


def test_hashes_equal_the_controllers_stamps(recorded, rendered):
    stamps = {
        identity(server, obj): obj["metadata"]["annotations"][HASH]
        for server, obj in recorded
        if HASH in obj["metadata"].get("annotations", {})
        and "projectsveltos.io/reason" in obj["metadata"].get("labels", {})
    }
    assert stamps == {key: item["hash"] for key, item in rendered.items() if "hash" in item}
    print(f"{len(stamps)} stamps")


def test_charts_render_as_helm_stored_them(recorded, rendered):
    stored = {}
    for server, obj in recorded:
        if (
            obj.get("type") == "helm.sh/release.v1"
            and obj["metadata"]["labels"]["status"] == "deployed"
        ):
            packed = base64.b64decode(base64.b64decode(obj["data"]["release"]))
            release = json.loads(gzip.decompress(packed))
            for each in filter(None, yaml.safe_load_all(release["manifest"])):
                if not each["kind"].startswith("Cluster") and not each["kind"].endswith("ration"):
                    each["metadata"].setdefault("namespace", release["namespace"])
                stored[identity(server, each)] = each
    ours = {key: item["manifest"] for key, item in rendered.items() if item["feature"] == "Helm"}
    assert stored and stored == ours
    print(f"{len(stored)} objects of charts")


@cache
def documents(file):
    try:
        return [each for each in yaml.safe_load_all(file.read_text()) if each]
    except yaml.YAMLError:
        return None


def companions(file):
    """The readable sources of the same page, or else of the same directory."""
    page = re.sub(r"L\d+\.yaml$", "", file.name) if re.search(r"\.L\d+\.yaml$", file.name) else ""
    return [
        other
        for other in CORPUS
        if other != file
        and other.parent == file.parent
        and other.name.startswith(page)
        and {each.get("kind") for each in documents(other) or [{}]} <= {"ConfigMap", "Secret"}
    ]


@pytest.mark.parametrize(
    "file", CORPUS, ids=lambda file: str(file.relative_to(MATERIAL / "corpus"))
)
def test_published_file_renders_or_gets_an_accurate_message(binary, offline, home, file):
    # The files name real addresses. With no helm, kubectl, kubeconfig or --allow-remote, nothing
    # that could contact one exists.
    offline.env["PATH"] = str(home)
    offline.binary = binary
    content = documents(file)
    homes = {
        each["metadata"].get("namespace") for each in content or [] if each.get("kind") == "Profile"
    }
    target = cluster()
    target["metadata"]["namespace"] = next(iter(homes), None) or "default"
    files = [*companions(file), file]
    arguments = [f"--filename={each}" for each in files]
    result = offline.json(
        "render", "--offline", "-c", "edge", *arguments, "-f", "-", stdin=yaml.dump(target)
    )
    if not result.stdout:
        assert result.exit == 2 and any(f"{each}:" in result.stderr for each in files)
        assert re.search(r"line \d+|:\d+: ", result.stderr)
        return
    assert content is not None, "invalid YAML was accepted"
    assert result.exit == (2 if result.gaps else 0)
    assert result.items or result.gaps or result.report["notes"]
    held = {
        f"{each['kind']} {each['metadata'].get('namespace', 'default')}/{each['metadata']['name']}"
        for other in files
        for each in documents(other)
    }
    for gap in result.gaps:
        missing = re.search(r"(\w+ \S+) does not exist", gap["message"])
        assert not missing or missing[1] not in held
        assert gap["reason"] in REASONS
