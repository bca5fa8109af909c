"""What Flux would make of a --source checkout, and how its artifacts are fetched."""

import json
import time

import pytest
import yaml

from support.api import ref
from support.crds import FLUX
from support.objects import config_map
from support.proposals import actions
from support.reconciling import intercepted
from support.sources import archive, digest, only_gap, pointer, profile, render, write_tree

PATHS = ["a", "d/a", "d/b", "d/e/a", "d/e/d/b", "e/d", "e/x!", " a"]
PROD = {"matchLabels": {"env": "prod"}}


def manifests(*paths):
    """An object in each file, which is named after the file's place."""
    return {path: yaml.dump(config_map(f"x{path.encode().hex()}")) for path in paths}


def flux_source(name="apps", kind="GitRepository", **spec):
    return ref(FLUX, kind, name, "fleet") | {"spec": spec}


def published(server, source, files):
    packed = server.files[f"/{source['metadata']['name']}.tgz"] = archive(files)
    url = f"{server.url}/{source['metadata']['name']}.tgz"
    return source | {"status": {"artifact": {"url": url, "digest": digest(packed)}}}


def run(offline, sources, **checkouts):
    """Deploys the directory `top` of the first source."""
    flags = ["--allow-remote"]
    for name, files in checkouts.items():
        kind = next(each["kind"] for each in sources if each["metadata"]["name"] == name)
        flags.append(f"--source={kind}/fleet/{name}={write_tree(offline.home / name, files)}")
    return render(
        offline, [profile(policyRefs=[pointer(sources[0], path="top")]), *sources], *flags
    )


def shipped(result):
    assert result.exit == 0, result.stdout
    return sorted(item["source"]["key"].removeprefix("top/") for item in result.items)


def below_top(*paths):
    return manifests(*(f"top/{path}" for path in paths))


@pytest.mark.parametrize(
    ("patterns", "ignored"),
    [
        ("a", "a d/a d/e/a"),
        ("/a  \r\n", "a"),
        ("d/", "d/a d/b d/e/a d/e/d/b"),
        ("d/*\n!d/e/", "d/a d/b"),
        ("/d\n!a", "d/b d/e/d/b"),
        ("**/e/a", "d/e/a"),
        ("**/d/b", "d/b"),  # unlike git, Flux tries only the first d
        ("d/**/b", "d/b d/e/d/b"),
        ("e/**", "e/d e/x!"),
        ("x[!a]", "e/x!"),
        ("/d/[^a]\n[", "d/b d/e/a d/e/d/b"),
        ("# a\n\n/d/a**", ""),
    ],
)
def test_patterns_match_as_in_flux(offline, patterns, ignored):
    files = below_top(*PATHS) | {"top/.sourceignore": f"{patterns}\n.sourceignore"}
    kept = sorted(set(PATHS) - set(ignored.split()))
    assert shipped(run(offline, [flux_source()], apps=files)) == kept


@pytest.mark.parametrize(
    ("spec", "others", "kept"),
    [
        ({}, {}, ["a"]),
        ({"ignore": "# nothing\n"}, {".sourceignore": "\n"}, ["a"]),
        ({"ignore": "a"}, {}, ["b.png", "cloudbuild.yaml"]),
        ({}, {"far/away/.sourceignore": "x"}, ["a", "b.png", "cloudbuild.yaml"]),
        ({"ignore": "!a"}, {".sourceignore": "a\n*.png"}, ["a", "cloudbuild.yaml"]),
    ],
)
def test_any_pattern_ends_the_default_exclusions(offline, spec, others, kept):
    files = below_top("a", "b.png", "cloudbuild.yaml", ".gitignore") | others
    assert shipped(run(offline, [flux_source(**spec)], apps=files)) == kept


def test_a_bucket_has_no_defaults_and_one_file_of_patterns(offline):
    files = below_top("a", "b.png", "c", "d/e") | {".sourceignore": "c\nd/.sourceignore"}
    files |= {"top/d/.sourceignore": "# {}"}
    source = flux_source(kind="Bucket", ignore="/top/d/.*")
    assert shipped(run(offline, [source], apps=files)) == ["a", "b.png", "d/e"]
    source["spec"]["prefix"] = "top/b"
    assert shipped(run(offline, [source], apps=files)) == ["b.png"]


def test_only_what_flux_checks_out(offline):
    files = below_top("app/a", "apps/b", "lib/c", "sub/d") | {"top/sub/.git": "gitdir: elsewhere"}

    def kept(**spec):
        return shipped(run(offline, [flux_source(**spec)], apps=files))

    assert kept() == ["app/a", "apps/b", "lib/c"]
    assert kept(recurseSubmodules=True) == ["app/a", "apps/b", "lib/c", "sub/d"]
    files[".sourceignore"] = "a"  # which is not checked out either
    assert kept(sparseCheckout=["./top/app"]) == ["app/a", "apps/b"]


def includes(name, **paths):
    return {"repository": {"name": name}, **paths}


def test_included_repositories_come_from_artifacts_or_checkouts(offline, server):
    entries = [includes("base", fromPath="./x", toPath="top/base"), includes("base")]
    entries.append(includes("base", fromPath="x/a", toPath="top/one"))
    apps = flux_source(include=entries, ignore="secret")
    base = published(server, flux_source("base"), manifests("x/a", "x/secret", "y"))
    own = below_top("own")
    assert shipped(run(offline, [apps, base], apps=own)) == ["base/a", "one", "own"]
    result = run(offline, [apps, base], apps=own, base=manifests("x/a", "x/b"))
    assert shipped(result) == ["base/a", "base/b", "one", "own"]

    gap = only_gap(run(offline, [apps], apps=own), "SourceMissing")
    assert "includes base" in gap and "--source GitRepository/fleet/base=DIR" in gap
    taken = run(offline, [apps, base], apps=below_top("base/mine"))
    assert "has a directory top/base" in only_gap(taken, "RenderFailed")


def test_a_circle_of_includes_is_a_gap(offline):
    apps = flux_source(include=[includes("apps", toPath="again")] * 50)
    assert "circle" in only_gap(run(offline, [apps], apps=below_top("a")), "Unsupported")


def test_a_checkout_changes_the_repositories_that_include_it(fleet, sveltos, server, home):
    apps = flux_source(include=[includes("base", toPath="top/base")])
    apps = published(server, apps, below_top("own", "base/old"))
    fleet.api.set_status(fleet.api.apply(apps), apps["status"])
    fleet.cluster("edge", labels={"env": "prod"}).api.ensure_namespace("shop")
    fleet.profile("web", clusterSelector=PROD, policyRefs=[pointer(apps, path="top")])
    files = {"new": yaml.dump(config_map("new"))}
    flag = f"--source=GitRepository/fleet/base={write_tree(home / 'base', files)}"
    assert shipped(sveltos.json("render", flag)) == ["base/new", "own"]
    assert "Create new" in actions(sveltos.json("diff", flag))


def test_an_artifact_with_a_blake3_digest(offline, server):
    source = published(server, flux_source(), {})
    server.files["/apps.tgz"] = b""
    empty = "blake3:af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262"
    source["status"]["artifact"]["digest"] = empty
    assert "digest" not in json.dumps(run(offline, [source]).gaps)
    server.files["/apps.tgz"] = archive(below_top("a"))
    assert "does not have the digest" in only_gap(run(offline, [source]), "RenderFailed")


def test_a_blocked_source_controller_is_waited_for_once(fleet, sveltos):
    fleet.cluster("edge", labels={"env": "prod"})
    for name in "abc":
        source = fleet.api.apply(flux_source(name))
        url = f"http://source-controller.flux-system.svc/{name}.tgz"
        fleet.api.set_status(source, {"artifact": {"url": url, "digest": digest(b"")}})
        fleet.profile(name, clusterSelector=PROD, policyRefs=[pointer(source)])
    fleet.profile("plain", config_map("plain"), clusterSelector=PROD)
    stalled = []

    def stall(request):
        if "/proxy/" in request.path:
            stalled.append(request.path)
            time.sleep(2)
        return "/proxy/" in request.path

    with intercepted(sveltos, stall) as way_in:
        result = sveltos.json("render", way_in, "--request-timeout=1s")
    assert result.item("plain") and len(stalled) == 1 and len(result.gaps) == 3
    assert all("NetworkPolicy" in gap["message"] for gap in result.gaps)
