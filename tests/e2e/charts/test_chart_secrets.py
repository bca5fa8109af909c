"""A Secret that a chart looks up shows nowhere, whatever the chart makes of it."""

import re
from base64 import b64decode

import pytest
import yaml

from support.charts import SIZE, data
from support.objects import config_map, deployment, secret
from support.programs import output_of
from support.proposals import changed_lines

STOLEN = '{{ $it := (lookup "v1" "Secret" "vault" "key").data.key | b64dec }}'
SPELT = "{{ $it | trimPrefix `can` | replace `-` `x` }}"
UNLESS_DECOY = "{{ if not (hasPrefix `can` $it) }}{{ fail `no` }}{{ end }}"


@pytest.mark.parametrize(
    "template",
    [
        data("size", f"size: {SPELT}"),
        data("out", f"{SPELT}: a"),
        data(f"out-{SPELT}", "a: b"),
        data(f"'a/{SPELT}'", "a: b"),
        data("out", "a: b") + f"{SPELT}: b\n",
        UNLESS_DECOY + data(f"out-{SPELT}", f"{SPELT}: a") + f"{SPELT}: b\n",
        f"apiVersion: v1\nkind: K{SPELT}\nmetadata: {{name: out}}",
        f"apiVersion: {SPELT}/v1\nkind: Cup\nmetadata: {{name: out}}",
        f"apiVersion: v1\nkind: Pod\nmetadata:\n  name: {SPELT}\n"
        "  annotations: {helm.sh/hook: pre-upgrade}",
        data("size", f"{SPELT}: x{{{{ randAlpha 9 }}}}"),
        "{{ fail ($it | trimPrefix `can` | replace `-` `x`) }}",
        "{{ lookup `v1` `ConfigMap` `a` ($it | trimPrefix `can` | replace `-` `x`) | toJson }}",
        "{{ $_ := lookup `v1` `Secret` `` `` | toJson | fail }}",
    ],
    ids="value key name bad-name field no-decoy kind group hook place failure lookup list".split(),
)
def test_a_proposed_chart_cannot_print_a_secret_that_it_looks_up(chart, edge, template):
    edge.api.apply(secret("key", {"key": "canary-hunter-two"}, "vault"))
    chart.publish("1.0.0", SIZE)
    chart.publish("2.0.0", {"templates/size.yaml": STOLEN + template})
    chart.deploy(edge)
    result = chart.propose("--full", chartVersion="2.0.0")
    assert result.items and result.exit in (1, 2)
    assert "hunter" not in result.stdout + result.stderr and "Y2FuYXJ5" not in result.stdout
    shown = chart.propose("--full", "--show-secrets", "-v", "6", chartVersion="2.0.0")
    assert "hunter" in shown.stdout + shown.stderr or "Y2FuYXJ5" in shown.stdout


def test_the_log_does_not_tell_what_a_secret_made_a_chart_look_up(chart, edge):
    edge.api.apply(secret("key", {"key": "canary-hunter-two"}, "vault"))
    chart.publish("1.0.0", SIZE)
    asks = "{{ $_ := lookup `v1` `ConfigMap` `a` (trimPrefix `can` $it) }}"
    chart.publish("2.0.0", {**SIZE, "templates/ask.yaml": STOLEN + asks})
    chart.deploy(edge)
    result = chart.propose("-v", "9", chartVersion="2.0.0")
    assert "may come from a Secret" in result.stderr and "hunter" not in result.stderr


def test_a_secret_that_only_the_deployed_chart_looks_up_stays_masked(chart, edge):
    edge.api.apply(secret("key", {"key": "canary-hunter-two"}, "vault"))
    chart.publish("1.0.0", {"templates/size.yaml": STOLEN + data("size", f"size: {SPELT}")})
    chart.publish("2.0.0", SIZE)
    chart.deploy(edge)
    result = chart.propose(chartVersion="2.0.0")
    assert changed_lines(result.item("size")) == ["-size: '***'", '+size: "1"']


COPIED = '{{ $it := lookup "v1" "Secret" "vault" "key" | dig "data" "key" "" | b64dec }}' + data(
    "db", "dsn: 'app:{{ $it }}@db'\n  sum: {{ sha256sum $it | quote }}\n  port: p1"
)


@pytest.fixture
def made(chart, edge):
    """Deploys a chart that copies a Secret into a ConfigMap. Gives what must not show."""
    edge.api.apply(secret("key", {"key": "canary-hunter-two"}, "vault"))
    chart.publish("1.0.0", {**SIZE, "templates/db.yaml": COPIED})
    chart.publish("2.0.0", SIZE)
    chart.deploy(edge)
    return ["hunter", edge.api.get(config_map("db"))["data"]["sum"]]


def shows(text, made):
    return any(each in text for each in made)


@pytest.mark.parametrize("value", [None, "", "another-value"])
def test_an_earlier_value_stays_masked(edge, sveltos, made, value):
    edge.api.delete(secret("key", {}, "vault"))
    if value is not None:
        edge.api.apply(secret("key", {"key": value}, "vault"))
    result = sveltos("diff")
    assert "Update ConfigMap shop/db" in result.stdout and not shows(result.stdout, made)


@pytest.mark.parametrize(
    "change", [{"chartVersion": "2.0.0"}, {"releaseName": "new"}, {"helmChartAction": "Uninstall"}]
)
@pytest.mark.parametrize("published", [True, False])
def test_an_object_that_goes_stays_masked(chart, made, change, published):
    if not published:
        del chart.server.files["/app-1.0.0.tgz"]
    shown = chart.propose("--full", **change).item("db", action="Delete")["diff"]
    assert not shows(shown, made) and ("p1" in shown) == published


def test_drift_and_snapshots_know_what_was_looked_up(edge, sveltos, made):
    assert sveltos("snapshot", "saved").exit == 0
    saved = "".join(file.read_text() for file in (sveltos.home / "saved").rglob("*.json"))
    assert "size" in saved and not shows(saved, made)
    edge.api.patch(config_map("db"), {"data": {"dsn": "x", "sum": "y", "port": "p2"}})
    result = sveltos("drift")
    assert "p1" in result.stdout and not shows(result.stdout, made)


SUBCHART = {"charts/db/Chart.yaml": "{apiVersion: v2, name: db, version: 1.0.0}"}
LIBRARY = {
    "charts/db/Chart.yaml": "{apiVersion: v2, name: db, version: 1.0.0, type: library}",
    "charts/db/templates/_db.tpl": '{{ define "db.map" }}' + COPIED + "{{ end }}",
}
WAYS_TO_LOOK_UP = {
    "subchart": ({**SUBCHART, "charts/db/templates/db.yaml": COPIED}, {}),
    "library": ({**LIBRARY, "templates/db.yaml": '{{ include "db.map" . }}'}, {}),
    "value": ({"templates/db.yaml": "{{ tpl .Values.map . }}"}, {"map": COPIED}),
    "file": ({"templates/db.yaml": '{{ tpl (.Files.Get "map") . }}', "map": COPIED}, {}),
}


@pytest.mark.parametrize("way", WAYS_TO_LOOK_UP)
def test_drift_hides_it_wherever_the_lookup_stands(chart, edge, sveltos, way):
    files, values = WAYS_TO_LOOK_UP[way]
    edge.api.apply(secret("key", {"key": "canary-hunter-two"}, "vault"))
    chart.publish("1.0.0", files)
    chart.deploy(edge, values=values)
    made = ["hunter", edge.api.get(config_map("db"))["data"]["sum"]]
    edge.api.patch(config_map("db"), {"data": {"dsn": "x", "sum": "y", "port": "p2"}})
    result = sveltos("drift", "-o", "wide")
    assert "p1" in result.stdout and "p2" in result.stdout and not shows(result.stdout, made)


@pytest.mark.parametrize("lost", ["chart", "secret"])
def test_drift_hides_it_when_no_render_can_find_it(chart, edge, sveltos, lost):
    edge.api.apply(secret("key", {"key": "canary-hunter-two"}, "vault"))
    more = "  size: {{ .Values.size }}\n  path: /{{ $it }}\n"
    chart.publish("1.0.0", {"templates/db.yaml": COPIED + more})
    chart.deploy(edge, values={"size": "extra-large"})
    made = ["hunter", edge.api.get(config_map("db"))["data"]["sum"]]
    if lost == "chart":
        del chart.server.files["/app-1.0.0.tgz"]
    else:
        edge.api.delete(secret("key", {}, "vault"))
    edited = {"dsn": "app:canary-hunter-two@other", "sum": "y", "size": "small", "new": "mine"}
    edited |= {"path": None, "old": "/canary-hunter-two"}
    edge.api.patch(config_map("db"), {"data": edited})
    result = sveltos.json("drift")
    item = result.item("db")
    fields = item["fields"]
    assert not shows(result.stdout, made)
    assert {each["label"]: (each.get("wanted"), each.get("live")) for each in fields} == {
        "data.path": ("***", None),
        "data.old": (None, "***"),
        "data.dsn": ("***", "***"),
        "data.sum": ("***", "***"),
        "data.size": ("extra-large", "small"),
        "data.new": (None, "mine"),
    }
    assert ("cannot be rendered now" in str(item.get("notes"))) == (lost == "chart")


SHAPED = """
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
  labels: {tier: 'l-{{ $it }}'}
  annotations: {'k-{{ $it }}': a}
spec:
  replicas: 1
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec: {containers: [{name: 'c-{{ $it }}', image: api, env: [{name: A, value: '{{ $it }}'}]}]}
"""


@pytest.fixture(params=["chart", "secret", "nothing"])
def shaped(request, chart, edge):
    """A subchart has made keys, names and values of a Secret. Then one of the two is lost."""
    edge.api.apply(secret("key", {"key": "canary-hunter-two"}, "vault"))
    template = COPIED + "  k-{{ $it }}: a\n---" + SHAPED
    chart.publish("1.0.0", {**SIZE, **SUBCHART, "charts/db/templates/db.yaml": template})
    chart.deploy(edge)
    if request.param == "chart":
        del chart.server.files["/app-1.0.0.tgz"]
    elif request.param == "secret":
        edge.api.delete(secret("key", {}, "vault"))


def test_drift_hides_the_keys_and_names_that_a_secret_shaped(edge, sveltos, shaped):
    edge.api.patch(config_map("db"), {"data": {"k-canary-hunter-two": "b"}})
    live = edge.api.get(deployment("api"))
    live["spec"]["replicas"] = 7
    live["spec"]["template"]["spec"]["containers"][0]["image"] = "hotfix"
    edge.api.patch(deployment("api"), {"spec": live["spec"]})
    result = sveltos.json("drift")
    assert [result.item(name)["verdict"] for name in ("db", "api")] == ["Modified"] * 2
    assert "spec.replicas" in result.stdout
    assert "hunter" not in result.stdout + sveltos("drift", "-o", "wide").stdout


def test_a_snapshot_withholds_the_objects_that_a_secret_shaped(edge, sveltos, shaped):
    pod = {"apiVersion": "v1", "kind": "Pod"} | edge.api.get(deployment("api"))["spec"]["template"]
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "api-5d9", "uid": "1"}
    pod["metadata"] |= {"name": "api-5d9-x", "namespace": "shop", "ownerReferences": [owner]}
    edge.api.apply(pod)
    edge.api.patch(config_map("size"), {"data": {"size": "9"}})
    assert sveltos("snapshot", "saved").exit == 0
    saved = "".join(file.read_text() for file in (sveltos.home / "saved").rglob("*.json"))
    for data_of_release in re.findall(r'"release":"([^"]+)"', saved):
        saved += b64decode(b64decode(data_of_release)).decode()
    assert "api-5d9-x" in saved and "kind: Deployment" in saved and "hunter" not in saved
    result = sveltos.json("drift", "--from", "saved")
    assert [(item["object"]["name"], item["verdict"]) for item in result.items] == [
        ("size", "Modified")
    ]
    assert "NotInSnapshot" in [gap["reason"] for gap in result.gaps]


def test_a_value_that_the_chart_keeps_in_its_own_object(chart, fleet, edge, sveltos):
    kept = '{{ lookup "v1" "ConfigMap" "shop" "db" | dig "data" "dsn" .Values.dsn }}'
    chart.publish("1.0.0", {"templates/db.yaml": data("db", f"dsn: {kept}\n  port: p1")})
    given = secret("values", {"v": "dsn: canary-hunter-two"}, "fleet")
    fleet.api.apply({**given, "type": "addons.projectsveltos.io/cluster-profile"})
    entry = {"valuesFrom": [{"kind": "Secret", "name": "values"}], "values": ""}
    chart.deploy(edge, values={"dsn": "canary-hunter-two"}, entry=entry)
    shown = sveltos.json("render", "-p", "app").item("db")["manifest"]["data"]
    assert shown == {"dsn": "***", "port": "p1"}


def test_values_show_the_name_of_a_secret_and_not_what_goes_into_one(chart, edge, sveltos):
    params = "apiVersion: v1\nkind: Secret\nmetadata: {name: dh}\nstringData: {a: {{ .Values.dh }}}"
    chart.publish("1.0.0", {**SIZE, "templates/dh.yaml": params})
    values = {"dh": "canary-hunter-two", "tlsSecret": "shop-tls", "clientSecret": "abc-def"}
    chart.deploy(edge, values=values)
    shown = chart.propose(values=yaml.dump(values | {"size": 2})).item("app")["diff"]
    assert "shop-tls" in shown and "hunter" not in shown and "abc-def" not in shown


def test_the_name_of_a_secret_is_saved_in_a_snapshot(chart, edge, sveltos):
    chart.publish("1.0.0", SIZE)
    chart.deploy(edge, values={"registrySecret": "pull"})
    assert sveltos("snapshot", "saved").exit == 0
    assert sveltos("drift", "--from", "saved").exit == 0


@pytest.mark.parametrize("published", [True, False])
def test_a_snapshot_keeps_only_the_checksums_that_are_known_to_be_public(
    chart, fleet, edge, sveltos, published
):
    given = secret("values", {"v": "word: canary-hunter-two"}, "fleet")
    fleet.api.apply({**given, "type": "addons.projectsveltos.io/cluster-profile"})
    sums = {"open": "`public`", "shut": ".Values.word"}
    text = "sum: {{ sha256sum %s }}"
    files = {f"templates/{name}.yaml": data(name, text % of) for name, of in sums.items()}
    chart.publish("1.0.0", files)
    entry = {"valuesFrom": [{"kind": "Secret", "name": "values"}], "values": ""}
    chart.deploy(edge, values={"word": "canary-hunter-two"}, entry=entry)
    if not published:
        del chart.server.files["/app-1.0.0.tgz"]
    assert sveltos("snapshot", "saved").exit == 0
    saved = "".join(file.read_text() for file in (sveltos.home / "saved").rglob("*.json"))
    kept = [name for name in sums if edge.api.get(config_map(name))["data"]["sum"] in saved]
    assert kept == (["open"] if published else [])


def saved_text(sveltos):
    assert sveltos("snapshot", "saved").exit == 0
    saved = "".join(file.read_text() for file in (sveltos.home / "saved").rglob("*.json"))
    releases = re.findall(r'"release":"([^"]+)"', saved)
    return saved + "".join(b64decode(b64decode(each)).decode() for each in releases)


def test_a_snapshot_withholds_what_a_hand_upgrade_looked_up(chart, edge, sveltos):
    edge.api.apply(secret("key", {"key": "canary-hunter-two"}, "vault"))
    template = "{{ if .Values.copy }}" + COPIED + "{{ end }}"
    chart.publish("1.0.0", {**SIZE, "templates/db.yaml": template})
    chart.deploy(edge, values={"copy": False})
    output_of(
        chart.program,
        *("upgrade", "app", chart.folder / "app.tgz", "--namespace=shop", "--set=copy=true"),
        env={"KUBECONFIG": str(edge.api.kubeconfig_file()), "HOME": str(chart.folder)},
    )
    assert edge.api.find(config_map("db"))
    assert "hunter" not in saved_text(sveltos)


def test_a_snapshot_withholds_what_a_list_of_secrets_once_gave(chart, edge, sveltos):
    edge.api.apply(secret("key", {"key": "canary-hunter-two"}, "vault"))
    each = '{{ range (lookup "v1" "Secret" "vault" "").items }}{{ b64dec .data.key }}{{ end }}'
    chart.publish("1.0.0", {"templates/db.yaml": data("db", f"all: 'of {each}'")})
    chart.deploy(edge)
    edge.api.delete(secret("key", {}, "vault"))
    assert "hunter" not in saved_text(sveltos)


def test_a_snapshot_withholds_what_a_chart_made_of_its_own_secret(chart, edge, sveltos):
    own = '{{ $it := lookup "v1" "Secret" "shop" "own" | dig "data" "key" "eA==" | b64dec }}'
    kept = "apiVersion: v1\nkind: Secret\nmetadata: {name: own}\ndata: {key: {{ b64enc $it }}}\n"
    summed = data("summed", "sum: {{ sha256sum $it }}")
    template = own + "---\n".join([kept, data("db", f"word: {SPELT}\n"), summed])
    chart.publish("1.0.0", {**SIZE, "templates/db.yaml": template})
    chart.deploy(edge)
    edge.api.patch(secret("own", {}, "shop"), {"stringData": {"key": "canary-hunter-two"}})
    chart.deploy(edge)
    saved = saved_text(sveltos)
    assert "hunter" not in saved and edge.api.get(config_map("summed"))["data"]["sum"] not in saved
    judged = sveltos.json("drift", "--all", "--from", "saved")
    assert judged.item("summed")["verdict"] == "InSync"


def test_a_snapshot_withholds_what_events_say_of_a_shaped_pod(edge, sveltos, shaped):
    pod = {"apiVersion": "v1", "kind": "Pod"} | edge.api.get(deployment("api"))["spec"]["template"]
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "api-5d9", "uid": "1"}
    pod["metadata"] |= {"name": "api-5d9-x", "namespace": "shop", "ownerReferences": [owner]}
    edge.api.apply(pod)
    about = {"kind": "Pod", "name": "api-5d9-x", "namespace": "shop"}
    event = {"apiVersion": "v1", "kind": "Event", "metadata": {"name": "e", "namespace": "shop"}}
    event["involvedObject"] = about | {"fieldPath": "spec.containers{c-canary-hunter-two}"}
    event |= {"type": "Warning", "reason": "Failed", "message": "no c-canary-hunter-two"}
    edge.api.apply(event)
    assert "hunter" not in saved_text(sveltos)
