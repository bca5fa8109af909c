"""kustomizationRefs, built by a real kubectl."""

import pytest
import yaml

from support.api import b64
from support.objects import config_map, service
from support.programs import require
from support.sources import archive, only_gap, packed_source, pointer, profile, render, source

BASE = {
    "base/kustomization.yml": "resources: [all.yaml]",
    "base/all.yaml": yaml.dump_all([service("z"), config_map("a", {"v": "{{ .A }} {{ .B }}"})]),
}


def build(offline, files, *arguments, others=(), spec=None, directories=True, **entry):
    require("kubectl")
    packed = packed_source("packed", archive(files, directories))
    web = profile(kustomizationRefs=[pointer(packed, **entry)], **(spec or {}))
    return render(offline, [web, packed, *others], *arguments)


def test_components_values_and_target_namespace(offline):
    files = {
        **BASE,
        "loose.yaml": yaml.dump(config_map("loose")),
        "edge/kustomization.yaml": "resources: [../base, ../loose.yaml]",
        "extra/kustomization.yaml": "apiVersion: kustomize.config.k8s.io/v1alpha1\n"
        "kind: Component\ncommonAnnotations: {path: /extra}",
    }
    plain = source("plain", {"B": "plain"})
    templated = source("templated", {"A": "{{ .Cluster.kind }}", "B": "lost"}, "template")
    result = build(
        offline,
        files,
        others=[plain, templated],
        spec={"patches": [{"patch": "- {op: add, path: /x, value: 1}", "target": {"name": "a"}}]},
        path="{{ .Cluster.metadata.name }}",
        components=["../extra"],
        targetNamespace="moved",
        values={"A": "lost"},
        valuesFrom=[pointer(plain), pointer(templated)],
    )
    assert [result.item(name)["order"] for name in ("z", "a", "loose")] == [0, 1, 2]
    built = result.item("a")["manifest"]
    assert built["data"] == {"v": "SveltosCluster plain"} and "x" not in built
    assert built["metadata"]["namespace"] == "moved"
    assert built["metadata"]["annotations"]["path"] == "/extra"
    assert built["metadata"]["annotations"]["projectsveltos.io/reference-namespace"] == ""


def test_without_values_braces_stay(offline):
    result = build(offline, {**BASE, "kustomization.yaml": "resources: [base]"})
    assert result.item("a")["manifest"]["data"] == {"v": "{{ .A }} {{ .B }}"}


def test_values_from_a_secret_are_masked(offline):
    held = source("held", {"A": "canary-1", "B": "canary-2"}, kind="Secret")
    files = {**BASE, "kustomization.yaml": "resources: [base]"}
    result = build(offline, files, others=[held], valuesFrom=[pointer(held)])
    assert result.item("a")["manifest"]["data"] == {"v": "***"}


GENERATOR = "{apiVersion: builtin, kind: ConfigMapGenerator, metadata: {name: g}, files: [OWN]}"


@pytest.mark.parametrize(
    "kustomization",
    [
        "resources: [OWN]",
        "resources: [../../../../../../../../../../..OWN]",
        "Resources: [OWN]",
        "resources: ['file://OWN']",
        "resources: [nested]",
        "configMapGenerator: [{name: g, files: [key=OWN]}]",
        "secretGenerator: [{name: g, envs: [OWN]}]",
        "patches: [{path: OWN}]",
        "patchesStrategicMerge: [OWN]",
        "openapi: {path: OWN}",
        "generators: [generator.yaml]",
        f"generators: ['{GENERATOR}']",
    ],
)
def test_a_kustomization_reads_nothing_outside_its_tree(offline, home, kustomization):
    own = home / "own.yaml"
    own.write_text(yaml.dump(config_map("own")))
    files = {
        "kustomization.yaml": kustomization,
        "nested/Kustomization": "bases: [OWN]",
        "generator.yaml": GENERATOR,
    }
    files = {name: text.replace("OWN", str(own)) for name, text in files.items()}
    result = build(offline, files, "--allow-remote")
    assert "lies outside the source" in only_gap(result, "RenderFailed") and not result.items


def test_a_remote_base_needs_consent(offline, server):
    server.files["/b.yaml"] = yaml.dump(config_map("b")).encode()
    files = {"kustomization.yaml": f"resources: ['{server.url}/b.yaml']"}
    assert "--allow-remote" in only_gap(build(offline, files), "NoAccess")
    assert not server.requests
    assert build(offline, files, "--allow-remote").item("b")


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({"../kustomization.yaml": ""}, {}, "lies outside the archive"),
        (BASE, {"path": "base"}, "directory base has no kustomization.yaml"),
        (BASE, {"directories": False}, "no entry for the directory"),
        ({"kustomization.yaml": "resources: [gone.yaml]"}, {}, "gone.yaml is not in the source"),
        ({"kustomization.yaml": "resourcez: []"}, {}, "kubectl kustomize: "),
    ],
)
def test_failures_name_their_cause(offline, files, options, cause):
    assert cause in only_gap(build(offline, files, **options), "RenderFailed")


def test_a_missing_kubectl_is_a_gap(offline, home):
    offline.env["PATH"] = str(home)
    result = build(offline, {**BASE, "kustomization.yaml": "resources: [base]"})
    assert "kubectl" in only_gap(result, "ToolMissing")


def test_errors_do_not_quote_an_archive_out_of_a_secret(offline):
    require("kubectl")
    files = {"kustomization.yaml": "patches: [{patch: 'phrase: canary-1'}]"}
    held = source("held", {}, kind="Secret") | {"data": {"kustomize.tar.gz": b64(archive(files))}}
    result = render(offline, [profile(kustomizationRefs=[pointer(held)]), held])
    message = only_gap(result, "RenderFailed")
    assert "--show-secrets" in message and "canary" not in message
