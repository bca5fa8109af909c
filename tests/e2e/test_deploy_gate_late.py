"""`health --wait` behind a slow controller: edits that leave no stamp, minutes later."""

import json
import re
import time
from datetime import datetime, timedelta

import pytest
import yaml

from support.api import b64, ref
from support.crds import FLUX
from support.deploy import CONTROLLER
from support.input_hash import LAST_APPLIED, input_hash
from support.model import Release, timestamp
from support.objects import config_map
from support.proxy import Proxy
from support.releases import run_version

AT_ONCE = ("health", "--wait", "--timeout=0")
OTHER_HASH = b64(bytes(32))
FORMAT = "%Y-%m-%dT%H:%M:%SZ"
TIME = re.compile(rb"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")


@pytest.fixture
def edge(fleet):
    return fleet.cluster("edge", labels={"env": "prod"})


@pytest.fixture
def later(fleet, sveltos):
    """Runs the plugin as if minutes had passed, by moving back the management cluster's times."""
    passed = []

    def earlier(match):
        moment = datetime.strptime(match[0].decode(), FORMAT) - passed[-1]
        return moment.strftime(FORMAT).encode()

    def age(request):
        status, body, content_type = request.forward()
        request.reply(status, TIME.sub(earlier, body), content_type)
        return True

    def run(*words, minutes=5):
        passed.append(timedelta(minutes=minutes))
        return sveltos.json(*words, "--kubeconfig", proxy.kubeconfig_file())

    with Proxy(fleet.api, age) as proxy:
        yield run


def next_second():
    time.sleep(1.1)  # the server records writes in whole seconds


def outcome(result):
    (item,) = result.items
    return result.exit, item.get("reason"), [gap["reason"] for gap in result.gaps]


PASSES, AWAITED, DOUBTED = (0, None, []), (1, "Undeployed", []), (2, None, ["NoReport"])


def job(image):
    pod = {"restartPolicy": "Never", "containers": [{"name": "main", "image": image}]}
    spec = {"template": {"spec": pod}, "ttlSecondsAfterFinished": 1}
    return ref("batch/v1", "Job", "migrate", "shop") | {"spec": spec}


def respecify(fleet, deployed, **spec):
    fleet.api.patch(deployed.profile.object, {"spec": spec})
    fleet.api.patch(deployed.summary, {"spec": {"clusterProfileSpec": spec}})


@pytest.mark.parametrize("kind", ["ConfigMap", "Secret"])
def test_a_job_that_is_gone(fleet, edge, sveltos, later, kind):
    source = fleet.source("db", [job("migrate:*")], kind=kind)
    fleet.deploy(fleet.profile("db", source), edge)
    edge.api.delete(job(""))
    next_second()
    fleet.api.patch(source.object, {"metadata": {"labels": {"team": "db"}}})
    for flags in ([], ["--for=applied"]):
        assert outcome(sveltos.json(*AT_ONCE, *flags)) == PASSES
    fleet.edit(source, [job("migrate:2")])
    for flags in ([], ["--for=applied"]):
        assert outcome(later(*AT_ONCE, *flags)) == AWAITED
    assert later("health", minutes=20).items[0]["verdict"] == "Unhealthy"


def test_a_removal_that_leaves_no_time(fleet, edge, later):
    source = fleet.source("web", [config_map("a")])
    fleet.api.patch(source.object, {"data": {"more.yaml": "# nothing"}})
    fleet.deploy(fleet.profile("web", source), edge)
    fleet.api.patch(source.object, {"data": {"more.yaml": None}})
    assert outcome(later(*AT_ONCE, "--shallow")) == AWAITED


@pytest.fixture
def fetch(fleet):
    """Gives the GitRepository fleet/apps an artifact."""
    live = fleet.api.apply(ref(FLUX, "GitRepository", "apps", "fleet") | {"spec": {}})

    def run(revision):
        artifact = {"revision": revision, "lastUpdateTime": timestamp()}
        fleet.api.set_status(live, {"artifact": artifact})

    run("main@sha1:1")
    return run


def chart_in_flux(**entry):
    repository = "gitrepository://fleet/apps/app"
    return Release("app", "shop", [config_map("a")], repository=repository, entry=entry)


def test_a_pinned_chart_in_a_flux_source(fleet, edge, fetch, later):
    fleet.deploy(fleet.profile("app", chart_in_flux()), edge)
    next_second()
    fetch("main@sha1:2")
    assert outcome(later(*AT_ONCE)) == PASSES, "Sveltos leaves a release that has that version"


def test_a_chart_in_a_flux_source(fleet, edge, fetch, later):
    deployed = fleet.deploy(fleet.profile("app", chart_in_flux(chartVersion="")), edge)
    next_second()
    fetch("main@sha1:1")
    assert outcome(later(*AT_ONCE)) == PASSES
    fetch("main@sha1:2")
    assert outcome(later(*AT_ONCE)) == AWAITED
    # A revision whose files are the same wakes no controller.
    assert outcome(later(*AT_ONCE, minutes=20)) == DOUBTED
    nightly = later("health", minutes=20)
    assert outcome(nightly) == PASSES and "are deployed" in nightly.items[0]["unchecked"][0]
    deployed.run()
    assert outcome(later(*AT_ONCE)) == PASSES


def test_a_restart_that_overwrites_the_hash_of_helm(fleet, edge, later):
    release = Release("app", "shop", [config_map("a")], values={"size": 1})
    deployed = fleet.deploy(fleet.profile("app", release), edge)
    next_second()
    (chart,) = deployed.profile.spec["helmCharts"]
    spec = deployed.profile.spec | {"helmCharts": [chart | {"values": "size: 2\n"}]}
    respecify(fleet, deployed, **spec)
    assert outcome(later(*AT_ONCE, "--shallow")) == AWAITED
    next_second()
    deployed.set_feature("Helm", hash=input_hash(fleet.api, spec, "Helm"))
    run_version(fleet, "v1.14.1")
    assert outcome(later(*AT_ONCE, "--shallow")) == DOUBTED


def test_a_label_that_a_patch_reads(fleet, edge, sveltos, later):
    def patches(value):
        patch = f"[{{op: replace, path: /data/key, value: '{value}'}}]"
        return [{"patch": patch, "target": {"kind": "ConfigMap"}}]

    text = yaml.dump(config_map("a", {"key": "", "zone": "{{ .Cluster.metadata.labels.zone }}"}))
    rendered = config_map("a", {"key": "prod", "zone": "eu"})
    fleet.api.patch(edge.object, {"metadata": {"labels": {"zone": "eu"}}})
    source = fleet.source("zone", [rendered], text=text, template=True)
    profile = fleet.profile("zone", source, patches=patches("{{ .Cluster.metadata.labels.env }}"))
    deployed = fleet.deploy(profile, edge)
    hashed = input_hash(fleet.api, profile.spec | {"patches": patches("prod")}, "Resources")
    deployed.set_feature("Resources", hash=hashed)
    next_second()
    fleet.api.patch(edge.object, {"metadata": {"labels": {"zone": "us"}}})
    result = sveltos.json(*AT_ONCE)
    assert outcome(result) == PASSES and "the cluster has changed" in result.items[0]["notes"][0]
    fleet.api.patch(edge.object, {"metadata": {"labels": {"env": "test"}}})
    for flags in ([], ["--shallow"]):
        assert outcome(later(*AT_ONCE, *flags)) == AWAITED


def test_a_source_whose_gap_is_allowed(fleet, edge, later):
    def source(version):
        text = yaml.dump(config_map("stamp", {"at": "{{ now }}", "version": version}))
        return fleet.source("web", [config_map("stamp")], text=text, template=True)

    deployed = fleet.deploy(fleet.profile("web", source("1")), edge)
    source("2")
    assert outcome(later(*AT_ONCE, "--allow-gaps")) == (1, "Undeployed", ["Unsupported"])
    deployed.run()
    assert later(*AT_ONCE, "--allow-gaps").exit == 0


def test_a_spec_that_is_newer_than_its_status(fleet, edge, sveltos, later):
    deployed = fleet.deploy(fleet.profile("web", config_map("a")), edge)
    next_second()
    respecify(fleet, deployed, continueOnError=True)
    assert outcome(sveltos.json(*AT_ONCE)) == PASSES
    respecify(fleet, deployed, reloader=True)
    for flags in ([], ["--for=applied"]):
        assert outcome(later(*AT_ONCE, *flags)) == AWAITED


def test_an_annotation_on_a_profile_whose_hash_differs_anyway(fleet, edge, later):
    """As it does for good after `flux reconcile`, which wakes no controller."""
    release = Release("app", "shop", [config_map("a")])
    deployed = fleet.deploy(fleet.profile("app", release), edge)
    deployed.set_feature("Helm", hash=OTHER_HASH)
    next_second()
    copied = fleet.api.get(deployed.summary)
    del copied["status"], copied["metadata"]["managedFields"]
    copied["metadata"]["annotations"] = {"team": "shop"}
    fleet.api.apply(copied, CONTROLLER)
    assert outcome(later(*AT_ONCE)) == PASSES
    (chart,) = deployed.profile.spec["helmCharts"]
    respecify(fleet, deployed, helmCharts=[chart | {"chartVersion": "*"}])
    assert outcome(later(*AT_ONCE)) == AWAITED, "a range brings the newest chart"


@pytest.mark.parametrize("version", ["v1.6.0", "v1.12.0", "v1.14.1"])
def test_a_label_on_a_source_whose_hash_is_not_confirmed(fleet, edge, later, version):
    run_version(fleet, version)
    source = fleet.source("db", [job("migrate:1")])
    deployed = fleet.deploy(fleet.profile("db", source), edge)
    edge.api.delete(job(""))
    next_second()
    deployed.set_feature("Resources", hash=OTHER_HASH, lastAppliedTime=timestamp())
    next_second()
    fleet.api.patch(source.object, {"metadata": {"labels": {"team": "db"}}}, "kubectl-label")
    assert outcome(later(*AT_ONCE)) == PASSES
    assert outcome(later("health", minutes=20)) == PASSES
    fleet.edit(source, [job("migrate:2")])
    assert later(*AT_ONCE).exit != 0


def test_values_that_are_only_a_comment(fleet, edge, later):
    release = Release("app", "shop", [config_map("a")], entry={"values": "# none yet\n"})
    deployed = fleet.deploy(fleet.profile("app", release), edge)
    next_second()
    respecify(fleet, deployed, continueOnError=True)
    assert outcome(later(*AT_ONCE, "--for=applied")) == PASSES


def test_a_secret_that_the_controller_does_not_cache(fleet, edge, later):
    fleet.install(arguments=["--disable-secret-caching"])
    run_version(fleet, "v1.13.0")
    source = fleet.source("web", [config_map("a")], kind="Secret")

    def annotate(annotations):
        fleet.api.patch(source.object, {"metadata": {"annotations": annotations}})

    annotate({"stand-in": "{}"})  # only values are hashed
    deployed = fleet.deploy(fleet.profile("web", source), edge)
    next_second()
    annotate({"stand-in": None, LAST_APPLIED: "{}"})
    assert outcome(later(*AT_ONCE, "--for=applied")) == PASSES
    respecify(fleet, deployed, reloader=True)
    assert outcome(later(*AT_ONCE, "--for=applied")) == AWAITED


@pytest.mark.parametrize("held", ["not", "by a pause", "until a poll", "by a restart"])
def test_a_controller_that_has_answered_a_later_edit(fleet, edge, sveltos, held):
    """It has then seen this one too, unless it could not look at it."""
    release = Release("app", "shop", [config_map("a")])
    app = fleet.deploy(fleet.profile("app", release), edge)
    other = fleet.deploy(fleet.profile("other", config_map("b")), edge)
    status = {
        "by a pause": {"reconciliationSuspended": True},
        "until a poll": {"nextReconcileTime": timestamp(-60)},
    }
    fleet.api.set_status(app.summary, status.get(held, {}))
    app.set_feature("Helm", lastAppliedTime=timestamp(600))
    (chart,) = app.profile.spec["helmCharts"]
    respecify(fleet, app, helmCharts=[chart | {"values": "size: 2\n"}])
    other.set_feature("Resources", lastAppliedTime=timestamp(60))

    def written(obj, entry):
        """Seconds ago."""
        if obj["metadata"]["name"] == other.name:
            return 60 if "subresource" in entry else 70
        if obj["metadata"]["name"] == "addon-controller" and held == "by a restart":
            return 75
        return 600 if "subresource" in entry else 240

    def redate(request):
        code, body, content_type = request.forward()
        reply = json.loads(body)
        for obj in reply.get("items") or [reply]:
            if "managedFields" in obj.get("metadata", {}):
                obj["metadata"]["creationTimestamp"] = timestamp(900)
                for entry in obj["metadata"]["managedFields"]:
                    entry["time"] = timestamp(written(obj, entry))
        request.reply(code, json.dumps(reply).encode(), content_type)
        return True

    with Proxy(fleet.api, redate) as proxy:
        result = sveltos.json(*AT_ONCE, "--for=applied", "--kubeconfig", proxy.kubeconfig_file())
    reasons = [item.get("reason") for item in result.items if item["object"]["name"] == app.name]
    assert (result.exit, reasons) == ((0, [None]) if held == "not" else (1, ["Undeployed"]))


def test_an_edit_after_sveltos_gave_up(fleet, edge, sveltos, later):
    deployed = fleet.deploy(fleet.profile("web", config_map("a")), edge)
    deployed.set_feature("Resources", status="FailedNonRetriable", failureMessage="no such kind")
    fleet.edit(deployed.profile.sources[0], [config_map("b")])
    (item,) = later(*AT_ONCE).items
    assert [cause["reason"] for cause in item["causes"]] == ["DeployFailed", "Undeployed"]


def test_a_release_whose_hash_is_not_known(fleet, edge, sveltos, later):
    run_version(fleet, "v1.6.0")
    deployed = fleet.deploy(fleet.profile("web", config_map("a")), edge)
    shallow = (*AT_ONCE, "--shallow", "-p", "web")
    assert outcome(later(*shallow)) == PASSES
    next_second()
    respecify(fleet, deployed, continueOnError=True)
    assert outcome(sveltos.json(*shallow))[0] == 1
    assert outcome(later(*shallow)) == DOUBTED
    assert outcome(later(*AT_ONCE)) == PASSES, "the stamps tell"


def test_what_a_shallow_wait_cannot_read(fleet, edge, sveltos):
    deployed = fleet.deploy(fleet.profile("web", config_map("a")), edge)
    respecify(fleet, deployed, policyRefs=[{"remoteURL": {"url": "http://127.0.0.1:1/a.yaml"}}])
    next_second()
    deployed.set_feature("Resources", lastAppliedTime=timestamp())
    assert outcome(sveltos.json(*AT_ONCE, "--shallow")) == (2, None, ["NoAccess"])


def test_an_edit_at_an_address_is_stuck_once_its_poll_is_overdue(fleet, edge, server, later):
    deployed = fleet.deploy(fleet.profile("web", config_map("a")), edge)
    server.files["/a.yaml"] = yaml.dump(config_map("a", {"key": "2"})).encode()
    respecify(fleet, deployed, policyRefs=[{"remoteURL": {"url": f"{server.url}/a.yaml"}}])
    fleet.api.set_status(deployed.summary, {"nextReconcileTime": timestamp(-10 * 60)})
    verdicts = [
        later("health", "--allow-remote", minutes=minutes).items[0]["verdict"]
        for minutes in (20, 30)
    ]
    assert verdicts == ["Progressing", "Unhealthy"]
