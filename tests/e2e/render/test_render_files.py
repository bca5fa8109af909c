"""How files are read, and what `render` warns about."""

import json

import pytest
import yaml

from support.objects import config_map
from support.sources import cluster, notes, only_gap, pointer, profile, render, source, write_tree

CONTENT = source("content", {"a.yaml": yaml.dump(config_map("a"))})
WEB = profile(policyRefs=[pointer(CONTENT)])
CLEAN = yaml.dump_all([WEB, CONTENT, cluster()])


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        f"---\n# nothing\n---\n{CLEAN}\n---".encode(),
        json.dumps(
            {"apiVersion": "v1", "kind": "List", "items": [WEB, CONTENT, cluster()]}
        ).encode(),
        yaml.dump_all([{**WEB, "status": {"matchingClusters": []}}, CONTENT, cluster()]).encode(),
    ],
    ids=["crlf", "bom", "utf-16", "empty documents", "json list", "pasted status"],
)
def test_files_as_people_save_them(offline, home, saved):
    (home / "saved.yaml").write_bytes(saved)
    expected = offline("render", "-f", "-", stdin=CLEAN)
    assert "kind: ConfigMap" in expected.stdout
    assert offline("render", "-f", "saved.yaml") == expected


def test_subdirectories_need_recursive(offline, home):
    write_tree(home, {"all/deep/web.yml": CLEAN, "all/README.md": "[", "all/.git/x.yaml": "["})
    assert "only with -R" in offline("render", "-f", "all").stderr
    assert offline.json("render", "-R", "-f", "all").item("a")


@pytest.mark.parametrize(
    ("selector", "matched"),
    [
        ("env=prod", ["e1", "e2"]),
        ("env == prod, zone in (a, c)", ["e1"]),
        ("zone notin (a),env", ["e2", "e3"]),
        ("!zone", ["e3"]),
        ("env!=prod", ["e3"]),
    ],
)
def test_v1alpha1_string_selectors(offline, selector, matched):
    old = profile(clusterSelector=selector, policyRefs=[pointer(CONTENT)])
    old["apiVersion"] = "config.projectsveltos.io/v1alpha1"
    clusters = [cluster("e1", zone="a"), cluster("e2", zone="b"), cluster("e3", env="dev")]
    result = render(offline, [old, CONTENT, *clusters])
    assert [item["cluster"] for item in result.items] == [f"fleet/{name}" for name in matched]
    assert "no longer serves v1alpha1" in notes(result)


@pytest.mark.parametrize(
    ("objects", "warning"),
    [
        ([profile(policyRef=[])], "spec.policyRef is ignored; did you mean policyRefs?"),
        ([profile(matchLabels={})], "does it belong under clusterSelector?"),
        ([profile(clusterSelector={})], "clusterSelector is empty"),
        ([WEB, CONTENT, cluster(env="dev")], "matches no cluster"),
        ([profile(dependsOn=["gone"])], "depends on ClusterProfile gone, which was not found"),
        ([profile(dependsOn=["db"]), profile("db", dependsOn=["web"])], "web -> db -> web"),
        ([profile(policyRefs=[pointer(CONTENT)] * 2), CONTENT], "shop/a is defined twice"),
        ([WEB, CONTENT, CONTENT], "replaces the one at standard input:"),
        ([WEB, CONTENT, source("x", {"a": ""}, "subressources")], "does not know the annotation"),
        (
            [WEB, source("content", {"a": "# {{ .Cluster.metadata.name }}"})],
            "lacks the annotation projectsveltos.io/template",
        ),
    ],
)
def test_warnings(offline, objects, warning):
    result = render(offline, objects)
    assert result.exit == 0 and warning in notes(result)


@pytest.mark.parametrize(
    ("obj", "cause"),
    [
        (profile(syncMode="Always"), 'spec.syncMode is "Always"; choose from OneTime'),
        (
            profile(helmCharts=[{"chartVersion": 1.1}]),
            "helmCharts[0].chartVersion must be a string",
        ),
        (profile(patches=[{}]), "spec.patches[0].patch is required"),
        (config_map("c", {"port": 80}), "data.port must be a string"),
    ],
)
def test_what_the_server_would_refuse_is_fatal(offline, obj, cause):
    result = render(offline, [obj])
    assert (result.exit, result.stdout) == (2, "")
    assert "standard input:1: " in result.stderr and cause in result.stderr


def test_a_named_cluster_is_rendered_even_if_it_does_not_match(offline):
    result = render(offline, [WEB, CONTENT, cluster(env="dev")], "-c", "edge")
    assert result.item("a") and "rendered as if it did" in notes(result)


def test_files_without_a_cluster_say_so(offline):
    result = offline.json("render", "-f", "-", stdin=yaml.dump_all([WEB, CONTENT]))
    assert "no cluster to render for" in only_gap(result, "SourceMissing")
    assert "only the files were read" in notes(result)
