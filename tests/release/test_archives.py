"""krew's rules for a manifest and its archives, and what the binaries in them are made of."""

import hashlib
import json
import re
import shutil
import tarfile

import pytest
import yaml

from support.plugin import ROOT
from support.programs import output_of

LIBRARIES = "curl glibc jansson libyaml lua ncurses nghttp2 openssl pcre2 utf8proc zlib".split()
MACHINES = {"amd64": "X86-64", "arm64": "AArch64"}


@pytest.fixture
def manifest(dist):
    return yaml.safe_load((dist / "sveltos.yaml").read_text())


def platform_names(manifest):
    return [tuple(p["selector"]["matchLabels"].items()) for p in manifest["spec"]["platforms"]]


def test_manifest_follows_the_rules_of_krew(manifest):
    spec = manifest["spec"]
    assert manifest["apiVersion"] == "krew.googlecontainertools.github.com/v1alpha2"
    assert (manifest["kind"], manifest["metadata"]["name"]) == ("Plugin", "sveltos")
    assert re.fullmatch(r"v\d+\.\d+\.\d+(-[\w.]+)?", spec["version"])
    assert re.fullmatch(r".{1,50}", spec["shortDescription"])
    assert spec["description"] and "://" in spec["homepage"]
    assert all(word in spec["caveats"] for word in ("RBAC", "helm", "kubectl_complete-sveltos"))
    names = platform_names(manifest)
    assert len(set(names)) == len(names)
    assert all([key for key, _ in name] == ["os", "arch"] for name in names)


def test_manifest_lists_each_archive_with_its_checksum(manifest, dist):
    listed = {p["uri"].rpartition("/")[2]: p["sha256"] for p in manifest["spec"]["platforms"]}
    assert listed == {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in dist.glob("*.tar.gz")
    }


def test_manifest_takes_an_address_and_omits_absent_archives(dist, tmp_path):
    shutil.copytree(ROOT / "krew", tmp_path / "krew")
    shutil.copy(ROOT / "meson.build", tmp_path)
    (tmp_path / "build/dist").mkdir(parents=True)
    output_of(tmp_path / "krew/manifest", exit=1)

    (archive,) = dist.glob("*linux*arm64*")
    shutil.copy(archive, tmp_path / "build/dist")
    output_of(tmp_path / "krew/manifest", "https://downloads.example.org/v/")
    spec = yaml.safe_load((tmp_path / "build/dist/sveltos.yaml").read_text())["spec"]
    uris = [platform["uri"] for platform in spec["platforms"]]
    assert uris == [f"https://downloads.example.org/v/{archive.name}"]


def test_archives_hold_only_what_krew_accepts(manifest, dist):
    for platform in manifest["spec"]["platforms"]:
        with tarfile.open(dist / platform["uri"].rpartition("/")[2]) as archive:
            members = {member.name: member for member in archive}
        assert all(member.isfile() or member.isdir() for member in members.values())
        assert not any(name.startswith("/") or ".." in name for name in members)
        assert members[platform["bin"]].mode == members["kubectl_complete-sveltos"].mode == 0o755
        assert members["LICENSE"].size


@pytest.mark.parametrize("arch", MACHINES)
def test_each_library_has_its_licence(unpacked, arch):
    for library in LIBRARIES:
        assert "opyright" in (unpacked[arch] / f"licenses/{library}.txt").read_text()


@pytest.mark.parametrize("arch", MACHINES)
def test_binary_is_static_stripped_and_hardened(unpacked, arch):
    binary = unpacked[arch] / "kubectl-sveltos"
    elf = output_of("readelf", "-W", "-hlSd", binary, env={"LC_ALL": "C"})
    assert MACHINES[arch] in elf
    assert not re.search(r"INTERP|NEEDED|\.symtab|\.debug_", elf)
    assert re.search(r"Type: +DYN", elf) and "GNU_RELRO" in elf
    assert re.search(r"GNU_STACK .* RW +0x", elf) and "BIND_NOW" in elf


@pytest.mark.parametrize("arch", MACHINES)
def test_every_file_was_compiled_with_hardening(arch):
    commands = (ROOT / "build/release" / arch / "meson/compile_commands.json").read_text()
    assert json.loads(commands)
    for entry in json.loads(commands):
        assert {"-D_FORTIFY_SOURCE=2", "-fstack-protector-strong", "-O2"} <= {
            *entry["command"].split()
        }
