"""helmCharts, through a real helm and a repository on loopback."""

import json
import shutil

import pytest
import yaml

from support.api import b64
from support.objects import secret
from support.programs import require
from support.sources import (
    cluster,
    only_gap,
    pointer,
    profile,
    render,
    source,
    write_tree,
)

MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: "
CHART = {
    "values.yaml": "preset: kept",
    "templates/values.yaml": MAP + "{{ .Release.Name }}\ndata:\n  v: {{ toJson .Values | quote }}",
    "templates/hook.yaml": MAP + "hook\n  annotations: {helm.sh/hook: pre-install}",
    "crds/cup.yaml": "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n"
    "metadata: {name: cups.example.com}",
}


@pytest.fixture
def entry(server):
    require("helm")
    server.add_chart("cache", "1.0.0", CHART)
    return {
        "repositoryURL": server.url,
        "repositoryName": "example",
        "chartName": "example/cache",
        "chartVersion": "1.0.0",
        "releaseName": "cache",
        "releaseNamespace": "shop",
    }


@pytest.fixture
def calls(offline, tmp_path):
    """Puts a helm on PATH that logs its arguments; gives a function that reads the log."""
    log = tmp_path / "calls"
    script = f'#!/bin/sh\necho "$*" >> "{log}"\nexec "{shutil.which("helm")}" "$@"\n'
    (write_tree(tmp_path / "bin", {"helm": script}) / "helm").chmod(0o755)
    offline.env["PATH"] = f"{tmp_path}/bin:{offline.env['PATH']}"
    return lambda: log.read_text().splitlines()


def values_of(item):
    return json.loads(item["manifest"]["data"]["v"])


def test_values_merge_in_sveltos_order_and_patches_apply(offline, entry):
    templated = source("templated", {"v": "m: {c: {{ .Cluster.kind }} }"}, "template")
    plain = source("plain", {"1": "m: {b: lost, c: lost}\nl: [2]", "2": "m: {b: plain}"})
    entry["values"] = "m: {a: '{{ .Cluster.metadata.name }}', b: lost}\nl: [1, 1]"
    entry["valuesFrom"] = [pointer(templated), pointer(plain)]
    entry["chartVersion"] = "{{ .Cluster.metadata.labels.version }}"
    patches = [{"patch": "- {op: add, path: /immutable, value: true}", "target": {"name": "cache"}}]
    web = profile(helmCharts=[entry], patches=patches)
    (item,) = render(offline, [web, templated, plain, cluster(version="1.0.0")]).items
    merged = {"a": "edge", "b": "plain", "c": "SveltosCluster"}
    assert values_of(item) == {"m": merged, "l": [2], "preset": "kept"}
    assert item["manifest"]["immutable"] is True and item["object"]["namespace"] == "shop"
    assert item["manifest"]["metadata"]["annotations"]["meta.helm.sh/release-name"] == "cache"


def test_identical_inputs_are_downloaded_and_rendered_once(offline, entry, server, calls):
    entry["values"] = "zone: {{ .Cluster.metadata.labels.zone }}"
    clusters = [cluster(f"e{n}", zone="ab"[n % 2]) for n in range(20)]
    result = render(offline, [profile(helmCharts=[entry]), *clusters])
    assert sorted(values_of(item)["zone"] for item in result.items) == ["a"] * 10 + ["b"] * 10
    verbs = [call.split()[0] for call in calls()]
    assert verbs == ["version", "repo", "pull", "template", "template"]
    assert server.requests == ["/index.yaml", "/cache-1.0.0.tgz"]


@pytest.mark.parametrize("registry", [False, True])
def test_secrets_stay_off_command_lines_and_disks(offline, home, entry, server, calls, registry):
    server.authorization = f"Basic {b64('reader:canary-1')}"
    login = secret("login", {"username": "reader", "password": "canary-1"}, "fleet")
    entry["registryCredentialsConfig"] = {"credentials": {"name": "login"}, "plainHTTP": registry}
    if registry:
        entry["repositoryURL"] = f"oci://{server.host}/charts"
        config = json.dumps({"auths": {server.host: {"auth": b64("reader:canary-1")}}})
        login = secret("login", {".dockerconfigjson": config}, "fleet")
    held = source("held", {"v": "db: {phrase: canary-2}"}, kind="Secret")
    entry["valuesFrom"] = [pointer(held)]
    offline.env["TMPDIR"] = str(home)
    result = render(offline, [profile(helmCharts=[entry]), login, held])
    assert result.item("cache")["manifest"]["data"]["v"] == "***"
    assert "canary" not in result.stdout + result.stderr + "".join(calls())
    assert not list(home.iterdir())


def test_pull_mode_ships_crds_and_no_helm_labels(offline, entry):
    entry["options"] = {"skipCRDs": True}
    result = render(
        offline, [profile(helmCharts=[entry]), {**cluster(), "spec": {"pullMode": True}}]
    )
    assert result.item("cups.example.com") and len(result.items) == 2
    assert "labels" not in result.item("cache")["manifest"]["metadata"]


def test_a_chart_in_a_flux_source_with_a_dependency_beside_it(offline, home, entry):
    def run(repository):
        needs = [{"name": "cache", "version": "1.0.0", "repository": repository}]
        about = {"apiVersion": "v2", "name": "cache", "version": "1.0.0"}
        write_tree(home / "git/cache", {**CHART, "Chart.yaml": yaml.dump(about)})
        top = yaml.dump({**about, "name": "top", "dependencies": needs})
        write_tree(home / "git/top", {"Chart.yaml": top})
        chart = {
            "repositoryURL": "gitrepository://fleet/git/top",
            "options": {"dependencyUpdate": True},
        }
        web = profile(helmCharts=[entry | chart])
        return render(offline, [web], "--source", f"GitRepository/fleet/git={home}/git")

    assert values_of(run("file://../cache").item("cache"))["preset"] == "kept"
    assert "outside its source" in only_gap(run(f"file://{home}/git/cache"), "RenderFailed")


def test_a_schema_is_checked_unless_it_refers_elsewhere(offline, home, entry, server):
    strict = json.dumps({"required": ["absent"]})
    write_tree(home, {"own.json": strict})
    server.add_chart("cache", "2.0.0", {**CHART, "values.schema.json": strict})
    outside = json.dumps({"$ref": f"file://{home}/own.json"})
    server.add_chart("cache", "3.0.0", {**CHART, "values.schema.json": outside})
    checked = render(offline, [profile(helmCharts=[entry | {"chartVersion": "2.0.0"}])])
    assert "absent" in only_gap(checked, "RenderFailed")
    assert render(offline, [profile(helmCharts=[entry | {"chartVersion": "3.0.0"}])]).exit == 0


@pytest.mark.parametrize(
    ("strategy", "failure"),
    [("combined", "patch 1"), ("separate", "patch 1"), ("nohooks", None)],
)
def test_patches_reach_hooks_by_the_post_render_strategy(offline, entry, strategy, failure):
    patches = [{"patch": "- {op: remove, path: /data/v}", "target": {"kind": "ConfigMap"}}]
    chart = entry | {"options": {"postRenderStrategy": strategy}}
    result = render(offline, [profile(helmCharts=[chart], patches=patches)])
    if failure:
        assert failure in only_gap(result, "RenderFailed")
    else:
        assert not result.item("cache")["manifest"].get("data")


def test_a_hook_that_is_a_template_too_needs_separate_patching(offline, entry, server):
    server.add_chart("cache", "2.0.0", {**CHART, "templates/twin.yaml": MAP + "hook"})
    patches = [{"patch": "- {op: add, path: /immutable, value: true}", "target": {"name": "hook"}}]

    def run(patches, **options):
        chart = entry | {"chartVersion": "2.0.0", "options": options}
        return render(offline, [profile(helmCharts=[chart], patches=patches)])

    assert "both a hook and a template" in only_gap(run(patches), "RenderFailed")
    assert run(patches, postRenderStrategy="separate").item("hook")["manifest"]["immutable"]
    assert run([]).exit == 0


def test_a_helm_that_is_too_old_is_named(offline, entry, tmp_path):
    (write_tree(tmp_path / "bin", {"helm": "#!/bin/sh\nprintf v3.15.4"}) / "helm").chmod(0o755)
    offline.env["PATH"] = f"{tmp_path}/bin"
    message = only_gap(render(offline, [profile(helmCharts=[entry])]), "ToolMissing")
    assert "too old: v3.15.4" in message and "3.16" in message


@pytest.mark.parametrize(
    ("change", "reason", "cause"),
    [
        ({"chartVersion": "9.9.9"}, "RenderFailed", "9.9.9"),
        ({"releaseName": "--help"}, "RenderFailed", "--help"),
        ({"chartName": "--help"}, "RenderFailed", "--help"),
        ({"repositoryURL": "./charts"}, "RenderFailed", "not an http or https URL"),
        ({"values": "a: 1\nb: {{ .Cluster.nope }}"}, "RenderFailed", "values:2:"),
        ({"values": "[1]"}, "RenderFailed", "expected a YAML map"),
        ({"valuesFrom": [{"kind": "ConfigMap", "name": "x"}]}, "SourceMissing", "fleet/x"),
    ],
)
def test_failures_name_the_release_and_cause(offline, entry, change, reason, cause):
    message = only_gap(render(offline, [profile(helmCharts=[entry | change])]), reason)
    assert message.startswith("release shop/") and cause in message


def test_a_missing_repository_or_helm_is_a_gap(offline, home, entry, server):
    server.files.clear()
    assert server.url in only_gap(render(offline, [profile(helmCharts=[entry])]), "Unreachable")
    offline.env["PATH"] = str(home)
    assert "helm" in only_gap(render(offline, [profile(helmCharts=[entry])]), "ToolMissing")
