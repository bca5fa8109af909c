"""What a chart learns of its cluster and release: capabilities, lookups and the revision."""

import json
import shutil

import pytest
import yaml

from support.api import ref
from support.charts import SIZE, data
from support.objects import config_map
from support.proposals import actions, changed_lines
from support.releases import run_version
from support.sources import notes, only_gap, write_tree

FACTS = data(
    "facts",
    "apis: {{ .Capabilities.APIVersions | sortAlpha | join `,` | quote }}\n"
    "  version: {{ toJson .Capabilities.KubeVersion | quote }}",
)
ZONE = data("zone", 'zone: {{ lookup "v1" "ConfigMap" "infra" "site" | dig "data" "zone" "none" }}')
PASSWORD = """
{{- $kept := lookup "v1" "Secret" .Release.Namespace "login" }}
{{- if and .Release.IsUpgrade (not $kept) }}{{ fail "an upgrade needs the password" }}{{ end }}
{{- $password := $kept | dig "data" "password" (print "canary-" (randAlphaNum 9) | b64enc) }}
apiVersion: v1
kind: Secret
metadata: {name: login}
data: {password: {{ $password }}}
---
""" + data("app", "sum: {{ sha256sum $password }}\n  size: {{ .Values.size | default 1 | quote }}")
CERTIFICATE = """
{{- $kept := (lookup "v1" "Secret" .Release.Namespace "ca").data }}
{{- $ca := "" }}
{{- if $kept }}{{ $ca = buildCustomCert (get $kept "ca.crt") (get $kept "ca.key") }}
{{- else }}{{ $ca = genCA "app" 9 }}{{ end }}
apiVersion: v1
kind: Secret
metadata: {name: ca}
data: {ca.crt: {{ b64enc $ca.Cert }}, ca.key: {{ b64enc $ca.Key }}}
---
""" + data("app", "ca: {{ b64enc $ca.Cert }}\n  size: {{ .Values.size | default 1 | quote }}")


def test_capabilities_are_those_that_an_install_saw(chart, edge, sveltos, either_helm):
    chart.publish("1.0.0", {"templates/facts.yaml": FACTS})
    chart.deploy(edge)
    apis = edge.api.get(config_map("facts"))["data"]["apis"].split(",")
    assert "apps/v1/Scale" in apis and "policy/v1beta1" not in apis
    assert actions(sveltos.json("diff")) == []
    assert sveltos("snapshot", "saved").exit == 0
    assert actions(sveltos.json("diff", "--from", "saved")) == []


def test_release_has_the_next_revision(chart, edge, sveltos, either_helm):
    about = "{{ .Release.Revision }} {{ .Release.IsInstall }} {{ .Release.IsUpgrade }}"
    inner = {"Chart.yaml": "{apiVersion: v2, name: inner, version: 1.0.0}"}
    inner["templates/about.yaml"] = data("about", f"about: {about}")
    chart.publish("1.0.0", {f"charts/inner/{path}": text for path, text in inner.items()})
    chart.deploy(edge)
    chart.deploy(edge)
    rendered = sveltos.json("render", "-p", "app").item("about")
    assert rendered["manifest"]["data"] == {"about": "3 false true"}
    created = chart.propose("--full", releaseName="other", releaseNamespace="default")
    assert "+about: 1 true false" in changed_lines(created.item("about", action="Create"))


def test_a_kind_that_is_not_served_yet_does_not_stop_the_render(chart, edge, either_helm):
    chart.publish("1.0.0", SIZE)
    cup = yaml.dump(ref("example.com/v1", "Cup", "cup"))
    chart.publish("2.0.0", {**SIZE, "templates/cup.yaml": cup})
    chart.deploy(edge)
    result = chart.propose(chartVersion="2.0.0")
    assert actions(result) == ["Create cup", "Update app"]
    assert "does not serve example.com/v1 Cup" in result.item("cup")["notes"][0]


def test_clusters_share_a_render_only_if_their_lookups_agree(chart, fleet, sveltos, tmp_path):
    chart.publish("1.0.0", {"templates/zone.yaml": ZONE})
    first, second = fleet.cluster("a"), fleet.cluster("b")
    clusters = [first, second, fleet.cluster("c", api=second.api)]
    for cluster in clusters:
        chart.deploy(cluster)
    chart.deploy(first)
    log = tmp_path / "calls"
    script = f'#!/bin/sh\necho "$1" >> "{log}"\nexec "{shutil.which("helm")}" "$@"\n'
    (write_tree(tmp_path / "bin", {"helm": script}) / "helm").chmod(0o755)
    sveltos.env["PATH"] = f"{tmp_path}/bin:{sveltos.env['PATH']}"

    def zones():
        log.write_text("")
        items = sveltos.json("render", "-p", "app").items
        runs = log.read_text().split().count("template")
        return [item["manifest"]["data"]["zone"] for item in items], runs

    assert zones() == (["none"] * 3, 1)
    second.api.apply(config_map("site", {"zone": "west"}, "infra"))
    assert zones() == (["none", "west", "west"], 2)
    assert not (sveltos.home / ".kube").exists()


def test_a_list_is_looked_up_and_saved_in_a_snapshot(chart, edge, sveltos, either_helm):
    names = '{{ range (lookup "v1" "ConfigMap" "infra" "").items }}{{ .metadata.name }};{{ end }}'
    chart.publish("1.0.0", {"templates/all.yaml": data("all", f"names: '{names}'")})
    edge.api.apply(config_map("one", {}, "infra"))
    chart.deploy(edge)
    assert actions(sveltos.json("diff")) == []
    edge.api.apply(config_map("two", {}, "infra"))
    edge.api.clear_audit()
    assert sveltos("snapshot", "saved").exit == 0
    for source in ([], ["--from", "saved"]):
        lines = changed_lines(sveltos.json("diff", *source).item("all"))
        assert lines == ["-names: one;", "+names: one;two;"]
    assert edge.api.writes() == []


@pytest.mark.parametrize("template", [PASSWORD, CERTIFICATE], ids=["password", "certificate"])
def test_what_a_lookup_keeps_is_no_change(chart, edge, sveltos, template):
    chart.publish("1.0.0", {"templates/all.yaml": template})
    chart.deploy(edge)
    result = sveltos.json("diff")
    assert (result.exit, notes(result)) == (0, "")
    result = chart.propose(values="size: 2")
    assert actions(result) == ["Update app", "Update app"] and "regenerated" not in result.stdout
    changed = result.item("app", source={"kind": "HelmRelease", "namespace": "shop", "name": "app"})
    assert changed_lines(changed) == ['-size: "1"', '+size: "2"']
    assert "canary" not in result.stdout and "LS0t" not in result.stdout

    assert sveltos("snapshot", "whole", "--show-secrets").exit == 0
    assert actions(sveltos.json("diff", "--from", "whole")) == []
    assert sveltos("snapshot", "masked").exit == 0
    masked = sveltos.json("diff", "--from", "masked")
    assert not masked.items and {gap["reason"] for gap in masked.gaps} == {"NotInSnapshot"}
    assert "are not known" in notes(masked)


@pytest.mark.parametrize("optional", ["", '{{ $_ := lookup "v1" "Secret" "shop" "absent" }}'])
def test_a_value_change_shows_from_a_snapshot_that_withheld_the_secret(
    chart, edge, sveltos, optional
):
    about = "{apiVersion: v2, name: db, version: 1.0.0}"
    files = {"charts/db/Chart.yaml": about, "charts/db/templates/all.yaml": optional + PASSWORD}
    chart.publish("1.0.0", files)
    chart.deploy(edge)
    assert sveltos("snapshot", "masked").exit == 0
    result = chart.propose("--from", "masked", values="db: {size: 2}")
    (changed,) = (item for item in result.items if item["object"]["kind"] == "ConfigMap")
    assert changed_lines(changed) == ["-size: '***'" if optional else '-size: "1"', '+size: "2"']
    assert "the snapshot withheld" in changed["notes"][0]


def test_a_lookup_that_cannot_be_answered_is_a_gap(chart, fleet, sveltos):
    chart.publish("1.0.0", {"templates/zone.yaml": ZONE})
    chart.publish("2.0.0", {"templates/zone.yaml": ZONE.replace('"site"', '"other"')})
    edge = fleet.cluster("edge")
    edge.api.apply(config_map("site", {"zone": "west"}, "infra"))
    chart.deploy(edge)
    assert sveltos("snapshot", "saved").exit == 0
    unsaved = chart.propose("--from", "saved", chartVersion="2.0.0")
    assert "looks up ConfigMap infra/other" in only_gap(unsaved, "NotInSnapshot")
    assert [item["object"]["kind"] for item in unsaved.items] == ["HelmRelease"]

    reads = [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}]
    edge.api.grant("tenant", reads, "shop")
    fleet.cluster("edge", api=edge.api, user="tenant")
    refused = sveltos.json("diff")
    assert "infra/site" in only_gap(refused, "Forbidden") and not refused.items

    scope = {"agent.projectsveltos.io/watch-namespaces": "shop"}
    fleet.cluster("edge", api=edge.api, annotations=scope)
    edge.api.clear_audit()
    assert "watch-namespaces" in only_gap(sveltos.json("diff"), "NoAccess")
    assert "infra" not in json.dumps(edge.api.audit())


def test_pull_mode_looks_nothing_up(chart, fleet, sveltos):
    chart.publish("1.0.0", {"templates/zone.yaml": ZONE})
    edge = fleet.cluster("edge", pull=True)
    edge.api.apply(config_map("site", {"zone": "west"}, "infra"))
    chart.deploy(edge)
    way_in = f"fleet/edge={edge.api.kubeconfig_file()}"
    result = sveltos.json("render", "-p", "app", "--cluster-kubeconfig", way_in)
    assert result.item("zone")["manifest"]["data"] == {"zone": "none"}


def test_a_range_is_rendered_at_its_newest_match(chart, edge, sveltos):
    chart.publish("1.0.0", SIZE)
    chart.deploy(edge, entry={"chartVersion": "1.x"})
    assert actions(sveltos.json("diff")) == []
    for version in ("1.1.0", "2.0.0"):
        chart.publish(version, {**SIZE, "templates/new.yaml": data(f"v{version[0]}", "a: b")})
    result = sveltos.json("diff")
    assert actions(result) == ["Create v1", "Update app"]
    assert result.item("app")["release"]["proposedVersion"] == "1.1.0"


def test_a_snapshot_judges_a_chart_that_looks_up_a_secret_and_its_own_claim(chart, edge, sveltos):
    kept = 'lookup "v1" "Secret" "shop" "login" | dig "data" "key" (randAlpha 9 | b64enc)'
    login = "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\ndata:\n  key: {{ %s }}"
    bound = '{{ if lookup "v1" "ConfigMap" "shop" "claim" }}\nimmutable:\n{{ end }}'
    claim = data("claim", "a: b") + bound
    chart.publish("1.0.0", {"templates/login.yaml": login % kept, "templates/claim.yaml": claim})
    chart.deploy(edge)
    assert sveltos("snapshot", "saved").exit == 0
    result = sveltos.json("diff", "--from", "saved")
    assert not result.items and "shop/login" in only_gap(result, "NotInSnapshot")


def test_a_renumbered_port_keeps_its_node_port_under_helm_3(chart, fleet, edge, sveltos):
    ports = "[{name: web, targetPort: 8080, port: {{ .Values.port | default 80 }}}]"
    head = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\n"
    chart.publish("1.0.0", {"templates/a.yaml": f"{head}spec:\n  type: NodePort\n  ports: {ports}"})
    chart.program = "helm3"
    chart.deploy(edge)
    run_version(fleet, "v1.6.0")
    as_sveltos = {"op": "replace", "path": "/metadata/managedFields/0/manager", "value": "manager"}
    edge.api.patch(ref("v1", "Service", "web", "shop"), [as_sveltos])
    assert sveltos("snapshot", "saved").exit == 0
    for way_in in ([], ["--from", "saved"]):
        changed = changed_lines(chart.propose(*way_in, values="port: 81").item("web"))
        assert changed == ["-port: 80", "+port: 81"]
