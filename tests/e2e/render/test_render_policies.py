"""policyRefs, from files alone."""

import json

import pytest
import yaml

from support.api import b64, ref
from support.deploy import content_hash
from support.objects import config_map, deployment, secret
from support.sources import (
    archive,
    cluster,
    digest,
    notes,
    only_gap,
    pointer,
    profile,
    render,
    source,
    write_tree,
)

MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"


def render_text(offline, text, *marks, others=(), **spec):
    content = source("content", {"a.yaml": text}, *marks)
    return render(offline, [profile(policyRefs=[pointer(content)], **spec), content, *others])


def test_hash_comes_after_the_namespace_and_before_stamps_and_extras(offline):
    extras = {"extraLabels": {"team": "shop"}, "extraAnnotations": {"note": "x"}}
    item = render_text(offline, MAP + "data: {k: a<b & é}\n", tier=7, **extras).item("a")
    expected = "sha256:a67dd0b349fb7d3300c6055d0cdb4fede0bcf6cbae42949f50f316196950ab4c"
    stamps = {
        "hash": expected,
        "reference-kind": "ConfigMap",
        "reference-namespace": "fleet",
        "reference-name": "content",
        "reference-tier": "100",
        "owner-kind": "ClusterProfile",
        "owner-name": "web",
        "owner-tier": "7",
        "clustersummary": "sveltos-fleet-edge",
        "deploymenttype": "Remote",
    }
    assert item["manifest"]["metadata"] == {
        "name": "a",
        "namespace": "default",
        "labels": {"projectsveltos.io/reason": "Resources", "team": "shop"},
        "annotations": {"note": "x"} | {f"projectsveltos.io/{k}": v for k, v in stamps.items()},
    }


def test_text_output_is_yaml_in_order_of_application(offline):
    objects = [ref("v1", "Namespace", "shop", "stray"), deployment("web"), config_map("a")]
    content = source("content", {"all.yaml": yaml.dump_all(objects)})
    files = yaml.dump_all([profile(policyRefs=[pointer(content)]), content, cluster()])
    result = offline("render", "-f", "-", "--no-stamps", stdin=files)
    assert (result.exit, result.stderr) == (0, "")
    assert list(yaml.safe_load_all(result.stdout)) == [ref("v1", "Namespace", "shop"), *objects[1:]]


def test_a_crd_in_the_set_gives_the_scope_of_its_kind(offline):
    definition = ref("apiextensions.k8s.io/v1", "CustomResourceDefinition", "cups.example.com")
    definition["spec"] = {"group": "example.com", "names": {"kind": "Cup"}, "scope": "Namespaced"}
    result = render_text(offline, yaml.dump_all([ref("example.com/v1", "Cup", "tea"), definition]))
    assert result.item("tea")["object"]["namespace"] == "default"


def test_labels_that_are_not_strings_are_dropped_after_hashing_annotations_before(offline):
    result = render_text(offline, MAP + "  labels: {size: 1}\n  annotations: {size: 2, b: c}\n")
    hashed = ref("v1", "ConfigMap", "a", "default")
    hashed["metadata"]["labels"] = {"size": 1}
    assert result.item("a")["hash"] == content_hash(hashed)
    assert "size" not in result.item("a")["manifest"]["metadata"]["labels"]
    assert "drops all of its labels" in notes(result) and "of its annotations" in notes(result)


def test_templates_see_each_cluster_and_its_own_resources(offline):
    text = MAP + "data:\n  v: {{ .Cluster.metadata.labels.zone }}-{{ (getResource `F`).data.id }}\n"
    facts = {"apiVersion": "v1", "kind": "ConfigMap", "name": "{{ .Cluster.metadata.name }}-facts"}
    others = [cluster("e1", zone="a"), cluster("e2", zone="b"), cluster("e3", env="dev")]
    others += [source("e1-facts", {"id": "one"}), source("e2-facts", {"id": "two"})]
    references = [{"identifier": "F", "resource": facts}]
    result = render_text(offline, text, "template", others=others, templateResourceRefs=references)
    assert [item["manifest"]["data"]["v"] for item in result.items] == ["a-one", "b-two"]


def test_watch_fields_keep_only_their_paths(offline):
    facts = source("facts", {"kept": "1", "lost": "2"})
    references = [
        {
            "identifier": "F",
            "resource": pointer(facts, apiVersion="v1"),
            "watchFields": ["data.kept"],
        }
    ]
    text = MAP + "data:\n  v: '{{ toJson .MgmtResources.F }}'\n"
    result = render_text(offline, text, "template", others=[facts], templateResourceRefs=references)
    assert result.item("a")["manifest"]["data"]["v"] == '{"data":{"kept":"1"}}'


def test_capi_templates_see_the_infrastructure_provider(offline):
    capi = ref("cluster.x-k8s.io/v1beta2", "Cluster", "edge", "fleet")
    capi["metadata"]["labels"] = {"env": "prod"}
    capi["spec"] = {"infrastructureRef": {"apiGroup": "example.com", "kind": "Rack", "name": "r"}}
    rack = {**ref("example.com/v1", "Rack", "r", "fleet"), "spec": {"room": "cellar"}}
    text = MAP + "data:\n  v: {{ .InfrastructureProvider.spec.room }}\n"
    result = render_text(offline, text, "template", others=[capi, rack])
    assert result.item("a")["manifest"]["data"] == {"v": "cellar"}


def test_lua_content(offline):
    script = f"function evaluate(r) return {{resources = [[{MAP}]]}} end"
    assert render_text(offline, script, "lua").item("a")["source"]["key"] == "a.yaml"


def test_patches_run_inline_then_templated_then_plain(offline):
    def patch(value):
        return {
            "patch": f"- {{op: add, path: /l/-, value: {value}}}",
            "target": {"kind": "ConfigMap"},
        }

    plain = source("plain", {"p": yaml.dump(patch("plain"))})
    templated = source("templated", {"p": yaml.dump(patch("{{.Cluster.kind}}"))}, "template")
    result = render_text(
        offline,
        MAP + "l: []\n",
        others=[plain, templated],
        patches=[patch("{{ .Cluster.metadata.name }}")],
        patchesFrom=[pointer(plain), pointer(templated)],
    )
    assert result.item("a")["manifest"]["l"] == ["edge", "SveltosCluster", "plain"]


@pytest.mark.parametrize(
    ("text", "reason", "cause"),
    [
        (MAP + "data: {a: {{ .Cluster.nope }} }", "RenderFailed", "a.yaml:5:"),
        (MAP + "data: {a: {{ randAlpha 4 }} }", "Unsupported", "randAlpha"),
        (MAP + 'data: {a: {{ env "HOME" }} }', "Unsupported", "env"),
        (MAP + " bad: [", "RenderFailed", "line"),
        ("apiVersion: v1\nkind: List\nitems: []", "RenderFailed", "does not expand a List"),
        ("apiVersion: v1\nkind: ConfigMap", "RenderFailed", "no metadata.name"),
    ],
)
def test_what_cannot_be_rendered_is_a_gap_naming_source_and_cause(offline, text, reason, cause):
    result = render_text(offline, text, "template")
    message = only_gap(result, reason)
    assert "ConfigMap fleet/content" in message and cause in message and not result.items


def test_absence_is_proved_only_for_an_optional_config_map_or_secret(offline):
    opaque = secret("opaque", {"a.yaml": MAP}, "fleet")
    absent = {"kind": "ConfigMap", "name": "absent"}

    def run(entry):
        return render(offline, [profile(policyRefs=[entry]), opaque])

    assert run({**absent, "optional": True}).exit == 0
    assert "fleet/absent does not exist" in only_gap(run(absent), "SourceMissing")
    assert "has type Opaque" in only_gap(run(pointer(opaque, optional=True)), "SourceMissing")
    flux = {"kind": "GitRepository", "name": "apps", "optional": True}
    assert "--source GitRepository/fleet/apps=DIR" in only_gap(run(flux), "SourceMissing")


def test_a_missing_template_resource_fails_the_feature_once(offline):
    references = [
        {"identifier": "F", "resource": {"apiVersion": "v1", "kind": "Secret", "name": "x"}}
    ]
    result = render_text(offline, "{{ copy `F` }}", "template", templateResourceRefs=references)
    assert "templateResourceRefs F: Secret fleet/x" in only_gap(result, "SourceMissing")


def test_a_profile_deploys_locally_only_in_its_namespace(offline):
    content = source("content", {"a.yaml": MAP})
    tenant = profile(policyRefs=[pointer(content, deploymentType="Local")]) | {"kind": "Profile"}
    tenant["metadata"]["namespace"] = "fleet"
    assert "own namespace, fleet" in only_gap(render(offline, [tenant, content]), "RenderFailed")


def test_secret_values_are_masked_wherever_they_flow(offline):
    held = source(
        "held",
        {
            "all": yaml.dump_all(
                [deployment("web", image="canary-1"), secret("s", {"k": "canary-2"})]
            )
        },
        kind="Secret",
    )
    cloud = secret("cloud", {"token": "canary-3"}, "fleet")
    text = MAP + "data:\n  v: x-{{ (getResource `C`).data.token | b64dec | upper }}\n"
    content = source("content", {"a.yaml": text}, "template")
    references = [{"identifier": "C", "resource": pointer(cloud, apiVersion="v1")}]
    web = profile(policyRefs=[pointer(held), pointer(content)], templateResourceRefs=references)
    masked = render(offline, [web, held, cloud, content])
    assert "canary" not in masked.stdout.lower() and b64("canary") not in masked.stdout
    shown = masked.item("web")["manifest"]
    assert (shown["kind"], shown["metadata"]["name"]) == ("Deployment", "web")
    revealed = render(offline, [web, held, cloud, content], "--show-secrets")
    assert revealed.item("a")["manifest"]["data"] == {"v": "x-CANARY-3"}


def checkout(offline, home, path):
    entry = {"kind": "GitRepository", "name": "apps", "path": path}
    flag = f"gitrepository/fleet/apps={home}/checkout"
    return render(offline, [profile(policyRefs=[entry])], "--source", flag)


def test_a_checkout_gives_what_flux_would_pack(offline, home):
    root = write_tree(
        home / "checkout",
        {
            ".sourceignore": "# docs\n*.md\n/edge/skip/\n!/edge/skip/b.txt\n",
            "edge/a.yaml": MAP,
            "edge/.gitignore": "prose",
            "edge/deep/README.md": "prose",
            "edge/skip/c.yaml": "prose",
            "edge/skip/b.txt": yaml.dump(config_map("b")),
            "other/d.yaml": "prose",
        },
    )
    (root / "edge/link.yaml").symlink_to(root / "other/d.yaml")
    result = checkout(offline, home, "./{{ .Cluster.metadata.name }}/")
    assert [item["source"]["key"] for item in result.items] == ["edge/a.yaml", "edge/skip/b.txt"]
    assert "leaves the source" in only_gap(checkout(offline, home, "../.."), "RenderFailed")
    assert "no files under gone" in only_gap(checkout(offline, home, "gone"), "SourceMissing")


def test_a_remote_url_needs_consent_and_is_fetched_once(offline, server):
    server.files["/all.tgz"] = archive({"a.yml": MAP, "README": "prose", "._a.yml": "\0"})
    server.authorization = "Bearer canary-token"
    login = source("login", {"token": "canary-token\n"}, kind="Secret")
    remote = {"url": f"{server.url}/all.tgz", "secretRef": {"name": "login"}}
    objects = [profile(policyRefs=[{"remoteURL": remote}]), login]
    assert "--allow-remote" in only_gap(render(offline, objects), "NoAccess")
    assert not server.requests
    result = render(offline, [*objects, cluster("e1"), cluster("e2")], "--allow-remote")
    assert (result.exit, len(result.items), server.requests) == (0, 2, ["/all.tgz"])
    stamps = result.items[0]["manifest"]["metadata"]["annotations"]
    assert stamps["projectsveltos.io/reference-name"] == remote["url"]
    assert stamps["projectsveltos.io/reference-kind"] == ""


def test_a_failed_url_is_a_gap_even_when_optional(offline, home, server):
    def run(url):
        entry = {"remoteURL": {"url": url}, "optional": True}
        return render(offline, [profile(policyRefs=[entry])], "--allow-remote")

    assert "404" in only_gap(run(f"{server.url}/absent"), "SourceMissing")
    write_tree(home, {"own.yaml": MAP})
    assert "not an http" in only_gap(run(f"file://{home}/own.yaml"), "RenderFailed")


def test_an_oci_artifact_is_pulled_with_a_token_and_checked(offline, server):
    layers = [archive({"a.yaml": MAP}), yaml.dump(config_map("b")).encode()]
    manifest = {"layers": [{"digest": digest(layer)} for layer in layers]}
    server.files = {f"/v2/team/apps/blobs/{digest(layer)}": layer for layer in layers}
    server.files["/v2/team/apps/manifests/1"] = json.dumps(manifest).encode()
    server.files["/token?service=files&scope=apps%3Apull"] = b'{"token": "granted"}'
    server.challenge = f'Bearer realm="{server.url}/token",service="files",scope="apps:pull"'
    server.authorization = "Bearer granted"
    remote = {"url": f"oci://{server.host}/team/apps:1", "plainHTTP": True}
    objects = [profile(policyRefs=[{"remoteURL": remote}])]
    result = render(offline, objects, "--allow-remote")
    assert [item["object"]["name"] for item in result.items] == ["a", "b"]
    server.files[f"/v2/team/apps/blobs/{digest(layers[1])}"] = b"{}"
    assert "digest" in only_gap(render(offline, objects, "--allow-remote"), "RenderFailed")


def test_templates_see_a_sveltos_cluster_without_its_zero_values(offline):
    edge = {**cluster(), "spec": {"pullMode": False, "kubeconfigName": "k"}}
    text = MAP + "data:\n  v: '{{ toJson .Cluster.spec }}'\n"
    result = render_text(offline, text, "template", others=[edge])
    assert result.item("a")["manifest"]["data"]["v"] == '{"kubeconfigName":"k"}'
