"""The file and line that an item is due to, and the annotations that are made of them."""

import pytest
import yaml

from support.objects import config_map
from support.proposals import edited, holding, propose, relabelled

SOURCE = """\
# The shop's pages.
apiVersion: v1
kind: ConfigMap
metadata: {name: unrelated, namespace: addons}
---
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Secret
  type: addons.projectsveltos.io/cluster-profile
  metadata:
    name: pages
    namespace: addons
    annotations: {projectsveltos.io/template: ok}
  stringData:
    content.yaml: |
      {{ if true }}
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: {{ .Cluster.metadata.name }}-page
        namespace: shop
      {{ end }}
      ---
      {apiVersion: v1, kind: ConfigMap, metadata: {name: second, namespace: shop}}
"""


def locations(result):
    assert not result.gaps, result.stdout
    return {
        item["object"]["name"]: "{file}:{line}".format(**item["location"])
        for item in result.items
        if "location" in item
    }


@pytest.fixture
def edge(fleet):
    return fleet.cluster("edge", labels={"env": "prod"})


def test_an_object_is_found_within_its_source(fleet, edge, sveltos):
    source = fleet.source("pages", [config_map("old"), config_map("kept")], kind="Secret")
    fleet.deploy(fleet.profile("pages", source), edge)
    (sveltos.home / "pages.yaml").write_text(SOURCE)
    assert locations(sveltos.json("diff", "-f", "pages.yaml", "--show-secrets")) == {
        "edge-page": "pages.yaml:19",
        "second": "pages.yaml:26",
        "old": "pages.yaml:9",
        "kept": "pages.yaml:9",
    }
    piped = propose(sveltos, [holding(source, config_map("new"))])
    assert piped.items and locations(piped) == {}


def test_otherwise_the_profile_or_the_cluster_is_the_cause(fleet, edge, sveltos):
    selector = {"matchLabels": {"env": "prod"}}
    profile = fleet.profile("web", config_map("first"), clusterSelector=selector)
    fleet.deploy(profile, edge)
    extra = fleet.source("extra", [config_map("second")])
    references = [*profile.object["spec"]["policyRefs"], extra.reference]
    text = yaml.dump(edited(profile.object, policyRefs=references))
    (sveltos.home / "web.yaml").write_text(text)
    entries = [n for n, line in enumerate(text.splitlines(), 1) if line.startswith("  - ")]
    assert locations(sveltos.json("diff", "-f", "web.yaml")) == {"second": f"web.yaml:{entries[1]}"}

    (sveltos.home / "edge.yaml").write_text("---\n" + yaml.dump(relabelled(edge.object, env="dev")))
    assert locations(sveltos.json("diff", "-f", "edge.yaml")) == {"first": "edge.yaml:2"}
    (sveltos.home / "kustomization.yaml").write_text("resources: [web.yaml]\n")
    assert locations(sveltos.json("diff", "-k", ".")) == {"second": "./kustomization.yaml:1"}


def test_annotations_name_files_from_the_top_of_the_repository(fleet, edge, sveltos):
    source = fleet.source("web", [config_map("first")])
    fleet.deploy(fleet.profile("web", source), edge)
    (sveltos.home / "web.yaml").write_text(yaml.dump(holding(source, config_map("second"))))
    summary = sveltos.home / "summary"
    summary.write_text("earlier\n")
    words = "diff", "-f", "./web.yaml", "--fail-on", "Delete", "-o"
    env = {"GITHUB_WORKSPACE": str(sveltos.home.parent), "GITHUB_STEP_SUMMARY": str(summary)}
    result = sveltos(*words, "github", env=env)
    assert result.exit == 1
    assert result.stdout.startswith("::error file=home/web.yaml,line=1,title=Delete%3A ConfigMap")
    assert "\n::notice file=home/web.yaml,line=3,title=Create%3A " in result.stdout
    assert summary.read_text() == "earlier\n" + sveltos(*words, "markdown").stdout

    unwritable = sveltos(*words, "github", env={"GITHUB_STEP_SUMMARY": str(sveltos.home)})
    assert unwritable.exit == 2 and "GITHUB_STEP_SUMMARY" in unwritable.stderr
