"""A chart's crds/ and hooks, which are no part of its release."""

import pytest
import yaml

from support.api import ref, wait_until
from support.charts import data
from support.leftovers import verdicts
from support.proposals import actions, changed_lines
from support.releases import run_version
from support.sources import notes

CONF = {"templates/conf.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: conf}"}
UPGRADED = {"options": {"upgradeOptions": {"upgradeCRDs": True}}}


def crd(kind, *fields):
    spec = {"type": "object", "properties": {field: {"type": "string"} for field in fields}}
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
    plural = f"{kind.lower()}s"
    return {
        **ref("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{plural}.example.com"),
        "spec": {
            "group": "example.com",
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def with_crds(*definitions):
    generated = "# Source: app/templates/crds.yaml\n" + yaml.dump_all(definitions)
    return {**CONF, "crds/all.yaml": generated, "crds/README.md": "Not: a: manifest"}


CUPS, JUGS = "cups.example.com", "jugs.example.com"


def test_an_install_brings_those_of_enabled_subcharts_and_sees_their_kinds(
    chart, edge, either_helm
):
    cup = '{{ if .Capabilities.APIVersions.Has "example.com/v1/Cup" }}\n%s{{ end }}'
    needs = [{"name": "jugs", "version": "1.0.0", "condition": "jugs.enabled"}]
    about = {"apiVersion": "v2", "name": "app", "version": "2.0.0", "dependencies": needs}
    chart.publish("1.0.0", CONF)
    chart.publish(
        "2.0.0",
        {
            "Chart.yaml": yaml.dump(about),
            "crds/cup.yaml": yaml.dump(crd("Cup")),
            "templates/cup.yaml": cup % yaml.dump(ref("example.com/v1", "Cup", "cup")),
            "charts/jugs/Chart.yaml": "{apiVersion: v2, name: jugs, version: 1.0.0}",
            "charts/jugs/crds/jug.yaml": yaml.dump(crd("Jug")),
        },
    )
    chart.deploy(edge)

    def created(**fields):
        result = chart.propose(releaseName="new", chartVersion="2.0.0", **fields)
        return [each[7:] for each in actions(result) if each.startswith("Create ")]

    assert created() == ["cup", CUPS, JUGS, "new"]
    assert created(values="jugs: {enabled: false}") == ["cup", CUPS, "new"]
    assert created(options={"skipCRDs": True}) == ["new"]


@pytest.mark.parametrize(("version", "overwrites"), [("v1.14.0", True), ("v1.6.0", False)])
def test_only_helm_4_installs_over_one_that_is_there(chart, fleet, edge, version, overwrites):
    chart.publish("1.0.0", CONF)
    chart.publish("2.0.0", {"crds/cup.yaml": yaml.dump(crd("Cup", "size"))})
    chart.deploy(edge)
    edge.api.apply(crd("Cup"))
    run_version(fleet, version)
    result = chart.propose(releaseName="new", chartVersion="2.0.0")
    assert (f"Update {CUPS}" in actions(result)) == overwrites


def test_an_upgrade_writes_them_only_under_upgrade_crds(chart, edge, sveltos):
    chart.publish("1.0.0", with_crds(crd("Cup", "size", "colour")))
    chart.publish("2.0.0", with_crds(crd("Cup", "size"), crd("Jug")))
    chart.deploy(edge, entry=UPGRADED)
    assert actions(sveltos.json("diff")) == []
    assert actions(chart.propose(chartVersion="2.0.0", options={})) == ["Update app"]
    skipped = {**UPGRADED["options"], "skipCRDs": True}
    result = chart.propose(chartVersion="2.0.0", options=skipped)
    assert actions(result) == [f"Create {JUGS}", "Update app", f"Update {CUPS}"]
    assert changed_lines(result.item(CUPS)) == ["-colour:", "-type: string"]


def test_one_that_is_gone_is_drift_and_an_edit_only_under_upgrade_crds(chart, edge, sveltos):
    chart.publish("1.0.0", with_crds(crd("Cup", "size"), crd("Jug")))
    chart.deploy(edge)
    assert sveltos("drift").exit == 0
    edge.api.patch(crd("Cup"), {"spec": {"versions": crd("Cup", "other")["spec"]["versions"]}})
    edge.api.delete(crd("Jug"))
    wait_until(lambda: not edge.api.find(crd("Jug")), "the CRD to go")
    assert verdicts(sveltos.json("drift")) == {JUGS: "Missing"}
    assert sveltos("snapshot", "saved").exit == 0
    assert verdicts(sveltos.json("drift", "--from", "saved")) == {JUGS: "Missing"}
    chart.deploy(edge, entry=UPGRADED)
    assert verdicts(sveltos.json("drift")) == {CUPS: "Modified", JUGS: "Missing"}
    chart.deploy(edge, entry={"options": {"skipCRDs": True}})
    assert sveltos("drift").exit == 0


def test_one_that_came_after_the_install_was_never_deployed(chart, edge, sveltos):
    chart.publish("1.0.0", with_crds(crd("Cup")))
    chart.publish("2.0.0", with_crds(crd("Cup"), crd("Jug")))
    chart.deploy(edge)
    chart.deploy(edge, "2.0.0")
    result = sveltos.json("drift")
    assert result.exit == 0 and JUGS in notes(result) and "upgradeCRDs" in notes(result)
    chart.deploy(edge, "2.0.0")
    result = sveltos.json("drift")
    assert result.exit == 0 and "was deleted or else joined" in notes(result)
    edge.api.delete(crd("Cup"))
    wait_until(lambda: not edge.api.find(crd("Cup")), "the CRD to go")
    assert verdicts(sveltos.json("drift"))[CUPS] == "Missing"


def with_subchart(version):
    needs = [{"name": "jugs", "version": "1.0.0", "condition": "jugs.enabled"}]
    about = {"apiVersion": "v2", "name": "app", "version": version, "dependencies": needs}
    return {
        **CONF,
        "Chart.yaml": yaml.dump(about),
        "charts/jugs/Chart.yaml": "{apiVersion: v2, name: jugs, version: 1.0.0}",
        "charts/jugs/crds/jug.yaml": yaml.dump(crd("Jug")),
    }


def test_one_of_a_subchart_that_is_gone_is_drift(chart, edge, sveltos, either_helm):
    chart.publish("1.0.0", with_subchart("1.0.0"))
    chart.deploy(edge)
    assert sveltos("drift").exit == 0
    edge.api.delete(crd("Jug"))
    wait_until(lambda: not edge.api.find(crd("Jug")), "the CRD to go")
    result = sveltos.json("drift")
    assert verdicts(result) == {JUGS: "Missing"} and result.gaps == []
    assert sveltos("snapshot", "saved").exit == 0
    assert verdicts(sveltos.json("drift", "--from", "saved")) == {JUGS: "Missing"}
    assert sveltos.json("reconcile", "--dry-run").items[0]["reason"] == "NeedsDirect"
    assert sveltos("reconcile", "--direct", "--yes").exit == 0 and edge.api.find(crd("Jug"))


def test_a_subchart_that_the_install_left_out_has_deployed_none(chart, edge, sveltos):
    chart.publish("1.0.0", with_subchart("1.0.0"))
    chart.deploy(edge, values={"jugs": {"enabled": False}})
    result = sveltos.json("drift")
    assert result.exit == 0 and JUGS not in notes(result)
    chart.deploy(edge, values={"jugs": {"enabled": True}})
    result = sveltos.json("drift")
    assert result.exit == 0 and f"{JUGS}, which joined" in notes(result)


def test_one_that_joined_a_subchart_after_the_install_was_never_deployed(chart, edge, sveltos):
    chart.publish("1.0.0", {k: v for k, v in with_subchart("1.0.0").items() if "crds/" not in k})
    chart.publish("2.0.0", with_subchart("2.0.0"))
    chart.deploy(edge)
    chart.deploy(edge, "2.0.0")
    result = sveltos.json("drift")
    assert result.exit == 0 and f"{JUGS}, which was deleted or else joined" in notes(result)


def test_subcharts_that_cannot_be_had_are_a_gap(chart, edge, sveltos):
    chart.publish("1.0.0", with_subchart("1.0.0"))
    chart.deploy(edge)
    del chart.server.files["/app-1.0.0.tgz"]
    edge.api.delete(ref("v1", "ConfigMap", "conf", "shop"))
    result = sveltos.json("drift")
    assert result.exit == 2 and "subcharts were not checked" in result.gaps[0]["message"]
    assert list(verdicts(result).values()) == ["Missing"]
    assert sveltos("drift", "-n", "shop").exit == 1


def test_a_library_chart_need_not_be_had(chart, edge, sveltos):
    about = {"apiVersion": "v2", "name": "app", "version": "1.0.0"}
    files = {
        "Chart.yaml": yaml.dump(about | {"dependencies": [{"name": "lib", "version": "1.0.0"}]}),
        "charts/lib/Chart.yaml": yaml.dump(about | {"name": "lib", "type": "library"}),
        "charts/lib/templates/_all.tpl": '{{ define "lib.name" }}named{{ end }}',
        "templates/map.yaml": data('{{ include "lib.name" . }}', "a: b"),
    }
    chart.publish("1.0.0", files)
    chart.deploy(edge)
    del chart.server.files["/app-1.0.0.tgz"]
    assert sveltos("drift").exit == 0


def test_a_snapshot_remembers_that_subcharts_have_no_crds(chart, edge, sveltos):
    about = "{apiVersion: v2, name: db, version: 1.0.0}"
    files = {"charts/db/Chart.yaml": about, "charts/db/templates/db.yaml": data("db", "a: b")}
    chart.publish("1.0.0", files)
    chart.deploy(edge)
    assert sveltos("snapshot", "with").exit == 0
    del chart.server.files["/app-1.0.0.tgz"]
    assert sveltos("snapshot", "without").exit == 0
    assert sveltos("drift", "--from", "with").exit == 0
    assert "subcharts were not checked" in str(sveltos.json("drift", "--from", "without").gaps)


def test_a_chart_that_has_nothing_else(chart, edge, sveltos):
    chart.publish("1.0.0", {"crds/cup.yaml": yaml.dump(crd("Cup"))})
    chart.deploy(edge)
    edge.api.delete(crd("Cup"))
    wait_until(lambda: not edge.api.find(crd("Cup")), "the CRD to go")
    assert verdicts(sveltos.json("drift")) == {CUPS: "Missing"}


def hooks(**events):
    def hook(name, when):
        obj = ref("v1", "ConfigMap", name)
        obj["metadata"]["annotations"] = {"helm.sh/hook": when}
        return obj

    return {**CONF, "templates/hooks.yaml": yaml.dump_all(hook(*each) for each in events.items())}


def test_the_hooks_that_would_run_are_named(chart, edge):
    files = hooks(
        migrate="pre-install, pre-upgrade", seed="post-install", smoke="test", bye="pre-delete"
    )
    chart.publish("1.0.0", CONF)
    chart.publish("2.0.0", files)
    chart.deploy(edge)

    def named(release="app", **options):
        result = chart.propose(releaseName=release, chartVersion="2.0.0", options=options)
        return {h["name"]: h["events"] for h in result.item(release)["release"].get("hooks", [])}

    assert named() == {"migrate": ["pre-upgrade"]}
    assert named("new") == {"migrate": ["pre-install"], "seed": ["post-install"]}
    assert named(upgradeOptions={"disableHooks": True}) == {}
    assert named(disableHooks=True, runTests=True) == {"smoke": ["test"]}
    said = chart.propose(chartVersion="2.0.0").item("app")["notes"]
    assert said == ["the upgrade runs hooks: ConfigMap migrate (pre-upgrade)"]


def test_an_exclusion_that_a_hook_lacks_fails_the_upgrade(chart, edge):
    chart.publish("1.0.0", CONF)
    chart.publish("2.0.0", hooks(migrate="pre-upgrade"))
    chart.deploy(edge, driftExclusions=[{"paths": ["/data"], "target": {"name": "migrate"}}])
    assert actions(chart.propose(chartVersion="2.0.0")) == ["Error app"]
    unpatched = chart.propose(chartVersion="2.0.0", options={"postRenderStrategy": "nohooks"})
    assert actions(unpatched) == ["Update app"]
