"""What a proposal would break is an Error. What is broken without it, or unseen, stays a gap."""

import pytest
import yaml

from support.api import ref
from support.charts import SIZE, Chart
from support.objects import config_map
from support.proposals import actions, edited, holding, propose
from support.sources import (
    archive,
    cluster,
    notes,
    packed_source,
    pointer,
    profile,
    source,
    write_tree,
)

MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: shop}\n"
BROKEN = MAP + "data: {a: '{{ .Cluster.nothing }}'}\n"
CHECK = {"name": "up", "featureID": "Resources", "kind": "Pod", "version": "v1"}
SCRIPT = "function evaluate()\n  return {healthy = true}\nend\n"
FLUX = "source.toolkit.fluxcd.io/v1"
EITHER_WAY = pytest.mark.parametrize("flags", [(), ("--only-proposed",)])


def errors(result):
    return [item for item in result.items if item["action"] == "Error"]


def reasons(result):
    assert not errors(result) and result.exit == 2
    return [gap["reason"] for gap in result.gaps]


def from_file(plugin, objects, *flags):
    """The result, and the lines of the file at which its errors point."""
    text = yaml.dump_all(objects, Dumper=BlockDumper)
    (plugin.home / "change.yaml").write_text(text)
    result = plugin.json("diff", "-f", "change.yaml", *flags)
    lines = [text.splitlines()[item["location"]["line"] - 1] for item in errors(result)]
    return result, [line.strip() for line in lines]


class BlockDumper(yaml.SafeDumper):
    def represent_scalar(self, tag, value, style=None):
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


@pytest.fixture
def edge(fleet):
    return fleet.cluster("edge", labels={"env": "prod"})


def using(name, *sources, **spec):
    return [*sources, profile(name, policyRefs=[pointer(each) for each in sources], **spec)]


@EITHER_WAY
def test_each_way_to_fail_is_an_error_at_its_line(edge, sveltos, flags):
    plain = source("plain", {"a.yaml": MAP})
    build = packed_source("build", archive({"kustomization.yaml": "resources: [gone.yaml]"}))
    absent = {"kind": "ConfigMap", "name": "absent"}
    removal = [{"patch": "- {op: add, path: /a/b, value: c}", "target": {"kind": "ConfigMap"}}]
    facts = [{"identifier": "facts", "resource": absent | {"apiVersion": "v1", "name": "facts"}}]
    files = [
        *using("a", source("template", {"a.yaml": BROKEN}, "template")),
        *using("b", source("yaml", {"a.yaml": f"{MAP}---\n{MAP}data: a: b\n"})),
        *using("c", source("lua", {"a.lua": "function evaluate()\n  error('no')\nend\n"}, "lua")),
        profile("d", policyRefs=[absent]),
        profile("e", policyRefs=[pointer(plain)], patchesFrom=[absent | {"name": "patches"}]),
        profile("f", policyRefs=[pointer(plain)], templateResourceRefs=facts),
        *using("g", plain, patches=removal),
        profile("h", kustomizationRefs=[pointer(build)]),
        build,
        profile("i", policyRefs=[{"kind": "GitRepository", "name": "repository"}]),
    ]
    result, lines = from_file(sveltos, files, *flags)
    assert (result.exit, result.gaps) == (1, [])
    assert [(item["profile"][-1], item["object"]["name"]) for item in errors(result)] == [
        *zip("abcde", ["template", "yaml", "lua", "absent", "patches"], strict=True),
        *zip("fghi", ["facts", "plain", "build", "repository"], strict=True),
    ]
    assert lines[:3] == ["data: {a: '{{ .Cluster.nothing }}'}", "data: a: b", "error('no')"]
    assert lines[3:6] == ["name: absent", "name: patches", "name: facts"]


@EITHER_WAY
def test_what_fails_without_the_proposal_stays_a_gap(fleet, edge, sveltos, flags):
    for obj in using("web", source("web", {"a.yaml": BROKEN}, "template")):
        fleet.api.apply(obj)
    moved = source("web", {"a.yaml": "# A line.\n" + BROKEN}, "template")
    assert reasons(propose(sveltos, [moved], *flags)) == ["RenderFailed"]
    assert reasons(sveltos.json("diff")) == ["RenderFailed"]
    other = source("web", {"a.yaml": "{{ end }}"}, "template")
    assert actions(propose(sveltos, [other], *flags)) == ["Error web"]


def test_what_we_cannot_see_stays_a_gap(edge, sveltos):
    repository = ref(FLUX, "GitRepository", "new", "fleet")
    certificate = ref("cert-manager.io/v1", "Certificate", "web", "fleet")
    login = {"identifier": "a", "resource": {"apiVersion": "v1", "kind": "Secret", "name": "tls"}}
    files = [
        *using("a", source("random", {"a.yaml": MAP + "a: {{ env `HOME` }}"}, "template")),
        *using("b", repository),
        profile("c", policyRefs=[{"kind": "GitRepository", "name": "none", "optional": True}]),
        *using("d", source("plain", {"a.yaml": MAP}), templateResourceRefs=[login]),
        certificate | {"spec": {"secretName": "tls"}},
        profile("e", policyRefs=[{"kind": "ConfigMap", "name": "none", "optional": True}]),
    ]
    assert reasons(propose(sveltos, files)) == ["Unsupported", *["SourceMissing"] * 3]


def test_an_encrypted_source_is_not_judged(fleet, edge, sveltos):
    held = fleet.source("web", [config_map("a")], kind="Secret")
    fleet.deploy(fleet.profile("web", held), edge)
    sealed = holding(held) | {"stringData": {"a": "ENC[AES256_GCM]"}, "sops": {"mac": "ENC[]"}}
    result = propose(sveltos, [sealed], "--only-proposed")
    assert reasons(result) == ["Unsupported"] and "SOPS" in result.gaps[0]["message"]


def test_a_checkout_that_breaks(fleet, edge, sveltos):
    repository = ref(FLUX, "GitRepository", "apps", "fleet")
    fleet.api.apply(repository)
    fleet.api.apply(profile(policyRefs=[pointer(repository, path="web")]))
    write_tree(sveltos.home, {"old/web/a.yaml": MAP, "new/web/a.yaml": MAP + "data: a: b\n"})
    checkout = "--source", "GitRepository/fleet/apps=new"
    result = sveltos.json("diff", *checkout, "--base", "old")
    assert actions(result) == ["Error apps"]
    assert result.items[0]["location"] == {"file": "new/web/a.yaml", "line": 4}
    assert reasons(sveltos.json("diff", *checkout)) == ["RenderFailed"]


def test_a_source_in_use_is_deleted(fleet, edge, sveltos):
    fleet.deploy(fleet.profile("web", config_map("a")), edge)
    result = sveltos.json("diff", "--delete", "configmap/addons/web")
    assert (result.exit, actions(result)) == (1, ["Error web"])


def test_it_takes_no_way_into_the_cluster(fleet, sveltos):
    dead = fleet.cluster("dead", labels={"env": "test"}, reachable=False)
    facts = {"apiVersion": "v1", "kind": "ConfigMap", "name": "{{ .Cluster.metadata.name }}-facts"}
    inputs = [{"identifier": "facts", "resource": facts}]
    for obj in using("web", source("web", {"a.yaml": MAP}), templateResourceRefs=inputs):
        fleet.api.apply(obj)
    result = propose(sveltos, [cluster("new"), cluster(dead.name)], "--only-proposed")
    assert [item["object"]["name"] for item in errors(result)] == ["dead-facts", "new-facts"]


def test_the_error_quotes_no_secret(fleet, edge, sveltos):
    fleet.api.apply(source("login", {"password": "canary-1"}, kind="Secret"))
    login = {"identifier": "a", "resource": {"apiVersion": "v1", "kind": "Secret", "name": "login"}}
    text = '{{ fail ((getResource "a").data.password | b64dec | upper) }}'
    files = using("web", source("web", {"a.yaml": text}, "template"), templateResourceRefs=[login])
    result = propose(sveltos, files)
    assert actions(result) == ["Error web"] and "canary" not in result.stdout.lower()
    assert "CANARY-1" in propose(sveltos, files, "--show-secrets").stdout


def test_a_chart_that_fails_or_is_not_there(fleet, edge, server, sveltos, tmp_path):
    chart = Chart(fleet, server, sveltos, tmp_path / "helm")
    chart.publish("1.0.0", SIZE)
    chart.publish("2.0.0", {"templates/a.yaml": '{{ required "needs a host" .Values.host }}'})
    chart.publish("3.0.0", SIZE)
    del server.files["/app-3.0.0.tgz"]
    chart.deploy(edge)
    registry = {
        "repositoryURL": server.url.replace("http", "oci") + "/charts",
        "registryCredentialsConfig": {"plainHTTP": True},
    }
    for fields in (
        {"chartVersion": "2.0.0"},
        {"chartVersion": "9.0.0"},
        {"chartName": "ap"},
        {"values": "a: b: c"},
        {"valuesFrom": [{"kind": "Secret", "name": "absent"}]},
        registry | {"chartVersion": "9.0.0"},
    ):
        result = chart.propose(**fields)
        assert (result.exit, actions(result)) == (1, ["Error app"]), fields
    assert reasons(chart.propose(chartVersion="3.0.0")) == ["RenderFailed"]
    server.stop()
    assert reasons(chart.propose(chartVersion="2.0.0")) == ["Unreachable"]
    assert reasons(chart.propose(**registry)) == ["RenderFailed"]


@EITHER_WAY
def test_dependencies(fleet, sveltos, flags):
    base = fleet.api.apply(profile("base"))
    web = fleet.api.apply(profile("web", dependsOn=["base"]))
    waiting = fleet.api.apply(profile("waiting", dependsOn=["absent"]))
    result, lines = from_file(sveltos, [edited(web, dependsOn=["base", "bsae"])], *flags)
    assert (result.exit, actions(result), lines) == (1, ["Error web"], ["- bsae"])
    result = propose(sveltos, [edited(base, dependsOn=["web"]), edited(web, tier=5)], *flags)
    assert actions(result) == ["Error base"]
    assert result.items[0]["message"].endswith("base -> web -> base")
    deletion = "--delete", "clusterprofile/base", *flags
    assert actions(propose(sveltos, [profile("renamed")], *deletion)) == ["Error web"]
    assert actions(propose(sveltos, [edited(web, dependsOn=[])], *deletion)) == []
    assert actions(sveltos.json("diff", *deletion, "--delete", "clusterprofile/web")) == []
    result = propose(sveltos, [edited(waiting, tier=5)], *flags)
    assert actions(result) == [] and "absent, which was not found" in notes(result)


def test_a_check_that_cannot_run(fleet, sveltos):
    old = fleet.api.apply(profile("old", validateHealths=[CHECK | {"script": "end"}]))
    files = [
        profile("a", validateHealths=[CHECK | {"script": SCRIPT + "end -- stray\n"}]),
        profile("b", postDeleteChecks=[CHECK | {"script": SCRIPT.replace("evaluate", "check")}]),
        profile("c", preDeployChecks=[CHECK | {"script": SCRIPT}, CHECK]),
        profile("d", preDeleteChecks=[CHECK | {"script": SCRIPT + "goto a\n::a::\n"}]),
        edited(old, tier=5),
    ]
    result, lines = from_file(sveltos, files)
    assert actions(result) == ["Error a", "Error b"] and lines[0] == "end -- stray"
    assert "ClusterProfile/old: up of validateHealths cannot run" in notes(result)
