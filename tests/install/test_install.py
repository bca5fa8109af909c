"""Building from a clone and from `meson dist`, and using the library as another project would."""

import os
import re
import shutil

import pytest

from support.drifted import assert_scale_found, scale_by_hand
from support.plugin import ROOT
from support.programs import output_of

MATERIAL = os.environ.get("SVELTOS_CONFORMANCE_DIR")
FUNCTIONS = "cancel context_free context_new error on_confirm on_event report run version"
EXPORTED = {f"sveltos_{name}@@SVELTOS_0.1" for name in FUNCTIONS.split()}
CONSUMER = """project('consumer', 'c')
executable('example', 'example.c', dependencies: dependency('sveltos', fallback: 'kubectl-sveltos'))
"""
SUBPROJECT = "subprojects/kubectl-sveltos"
# With these, and its sources at the same relative path, the subproject's files are ccache's hits.
OPTIONS = ("-Ddebug=false", "-Doptimization=2", "-Dc_std=gnu11", "-Dwarning_level=2")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """`meson dist` in a clone of a repository that holds the work tree, committed or not."""
    origin, clone = tmp_path_factory.mktemp("origin"), tmp_path_factory.mktemp("clone")
    author = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    output_of("git", "init", cwd=origin)
    output_of("git", f"--git-dir={origin}/.git", "--work-tree=.", "add", "--all", cwd=ROOT)
    output_of("git", *author, "commit", "--no-gpg-sign", "-m", "Work tree", cwd=origin)
    output_of("git", "clone", origin.as_uri(), clone)
    output_of("meson", "setup", "build", cwd=clone)
    output_of("meson", "dist", "-C", "build", "--no-tests", "--formats=gztar", cwd=clone)
    (path,) = clone.glob("build/meson-dist/*.tar.gz")
    return path


@pytest.fixture(scope="module")
def consumer(archive, tmp_path_factory):
    """Another project's folder, with the archive unpacked among its subprojects."""
    folder = tmp_path_factory.mktemp("consumer")
    shutil.unpack_archive(archive, folder / "subprojects")
    (unpacked,) = (folder / "subprojects").iterdir()
    unpacked.rename(folder / SUBPROJECT)
    return folder


@pytest.fixture(scope="module")
def build(consumer):
    """The archive built on its own. gcc finds more to warn of with the optimiser on."""
    places = (f"--prefix={consumer}/prefix", "--libdir=lib")
    output_of("meson", "setup", "alone", SUBPROJECT, *OPTIONS, "--werror", *places, cwd=consumer)
    output_of("meson", "compile", "-C", "alone", cwd=consumer)
    return consumer / "alone"


@pytest.fixture(scope="module")
def prefix(build):
    output_of("meson", "install", "-C", build)
    return build.with_name("prefix")


def write_example(folder):
    (code,) = re.findall(r"```c\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.S)
    (folder / "example.c").write_text(code)


def test_kubectl_runs_the_installed_plugin(prefix, fleet, sveltos):
    scale_by_hand(fleet)
    env = {**sveltos.env, "PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    assert_scale_found(output_of("kubectl", "sveltos", "drift", "-o", "json", env=env, exit=1))
    assert "drift" in output_of("kubectl", "__complete", "sveltos", "dri", env=env)


def test_manual_pages_are_installed(prefix):
    for page in ("kubectl-sveltos", "kubectl-sveltos-drift"):
        assert (prefix / f"share/man/man1/{page}.1").read_text().count(".TH ") == 1


def test_library_exports_the_public_header_and_no_more(prefix):
    library = prefix / "lib/libsveltos.so"
    assert "[libsveltos.so.0]" in output_of("readelf", "-d", library)
    assert (
        set(re.findall(r" [^A] (\S+)", output_of("nm", "-D", "--defined-only", library)))
        == EXPORTED
    )
    header = (prefix / "include/sveltos/sveltos.h").read_text()
    declared = re.findall(r"^SVELTOS_PUBLIC [^(]*?(\w+)\(", header, re.M)
    assert set(declared) == {symbol.partition("@")[0] for symbol in EXPORTED}


@pytest.mark.parametrize("compiler", ["cc -std=c99", "c++ -std=c++11 -x c++"])
def test_example_against_the_installed_library(prefix, compiler, fleet, sveltos, tmp_path):
    write_example(tmp_path)
    env = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
    flags = output_of("pkg-config", "--cflags", "--libs", "sveltos", env=env).split()
    strict = ("-Wall", "-Wextra", "-Wpedantic", "-Werror")
    output_of(*compiler.split(), *strict, "example.c", *flags, "-o", "example", cwd=tmp_path)
    scale_by_hand(fleet)
    assert_scale_found(output_of(tmp_path / "example", env=sveltos.env | env, exit=1))


def test_dist_archive_works_as_a_subproject(consumer, fleet, sveltos):
    write_example(consumer)
    (consumer / "meson.build").write_text(CONSUMER)
    options = (*OPTIONS, "-Db_pie=true", "--werror", "--force-fallback-for=sveltos")
    log = output_of("meson", "setup", "build", *options, cwd=consumer)
    assert "cmocka" not in log and "curses" not in log
    output_of("meson", "compile", "-C", "build", cwd=consumer)
    scale_by_hand(fleet)
    assert_scale_found(output_of(consumer / "build/example", env=sveltos.env, exit=1))


@pytest.mark.skipif(not MATERIAL, reason="SVELTOS_CONFORMANCE_DIR is not set")
def test_what_worked_with_each_release_still_works(build):
    """Its C client is not sanitized, so this takes the plain build."""
    output_of(f"{MATERIAL}/released/check", build)
