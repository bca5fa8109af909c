"""Learning the release of Sveltos, and reading the fleet as that release does."""

import json
import socket
import time

import pytest
import yaml

from support import crds
from support.api import ref, wait_until
from support.model import INSTALL_NAMESPACE
from support.objects import config_map
from support.proposals import actions, changed_lines, edited, holding, propose
from support.releases import ADDON_CONTROLLER, run_version
from support.sources import notes

CAPI_1 = "cluster.x-k8s.io/v1beta1"


def installed(sveltos, *flags, user=None):
    return json.loads(sveltos("version", "-o", "json", *flags, user=user).stdout).get("sveltos")


def serve(api, api_version, kind, *versions):
    """Makes the kind's CRD serve just these versions."""
    definition = crds.crd(api_version, kind)
    (stored,) = definition["spec"]["versions"]
    others = [{**stored, "name": name, "storage": False} for name in versions]
    stored["served"] = stored["name"] in versions
    definition["spec"]["versions"] += [each for each in others if each["name"] != stored["name"]]
    api.apply(definition)

    def discovered():
        listed = api.request("GET", f"/apis/{definition['spec']['group']}")["versions"]
        return set(versions) <= {each["version"] for each in listed}

    wait_until(discovered, f"{kind} as {versions}")


def describe_summaries(api, *fields):
    """Gives the ClusterSummary CRD a schema whose profile spec has policyRefs and these fields."""

    def record(**properties):
        return {"type": "object", "x-kubernetes-preserve-unknown-fields": True} | (
            {"properties": properties} if properties else {}
        )

    references = {"type": "array", "items": record(tier={"type": "integer"})}
    spec = record(
        policyRefs=references, **{f: {"type": "array", "items": record()} for f in fields}
    )
    definition = crds.crd(crds.CONFIG, "ClusterSummary")
    schema = record(spec=record(clusterProfileSpec=spec))
    definition["spec"]["versions"][0]["schema"] = {"openAPIV3Schema": schema}
    api.apply(definition)


def test_version_and_clusters_name_the_release(fleet, sveltos):
    fleet.cluster("edge")
    run_version(fleet, "v1.1.1")
    assert installed(sveltos) == {"version": "v1.1.1", "evidence": "controller"}
    assert installed(sveltos, "--client") is None
    plain = sveltos("version")
    assert (plain.exit, len(plain.stdout.splitlines()), plain.stderr) == (0, 1, "Sveltos v1.1.1\n")
    named = sveltos("version", "--kubeconfig", sveltos.env["KUBECONFIG"])
    assert named.stdout == f"{plain.stdout}Sveltos v1.1.1\n"
    assert sveltos("clusters").stdout.endswith("\nSveltos v1.1.1\n")
    assert sveltos.json("clusters").items[0]["sveltosVersion"] == "v1.1.1"
    sveltos("snapshot", "saved")
    assert installed(sveltos, "--from", "saved")["version"] == "v1.1.1"


def test_version_does_not_wait_for_a_silent_cluster(fleet, sveltos):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        kubeconfig = fleet.api.kubeconfig()
        kubeconfig["clusters"][0]["cluster"]["server"] = (
            f"https://127.0.0.1:{silent.getsockname()[1]}"
        )
        (sveltos.home / "silent").write_text(json.dumps(kubeconfig))
        began = time.monotonic()
        result = sveltos("version", env={"KUBECONFIG": "silent"})
        assert time.monotonic() - began < 8
        assert (result.exit, result.stderr) == (0, "")
        asked = sveltos("version", "--kubeconfig", "silent", "--request-timeout", "1s")
    assert (asked.exit, asked.stdout) == (2, result.stdout)
    assert "cannot tell the release of Sveltos" in asked.stderr


def test_without_the_deployment_agents_and_then_crds_tell(fleet, sveltos):
    run_version(fleet, "main")
    assert installed(sveltos) == {"evidence": "none"}
    describe_summaries(fleet.api, "patchesFrom")
    by_crds = {"version": "v1.5 to v1.6", "evidence": "crds"}
    assert installed(sveltos) == by_crds
    wait_until(lambda: installed(sveltos, user="tenant") == by_crds, "the schema in OpenAPI")
    fleet.api.delete(ADDON_CONTROLLER)
    fleet.api.apply(config_map("drift-detection-version", {"version": "v1.2.1"}, INSTALL_NAMESPACE))
    assert installed(sveltos) == {"version": "v1.2.1", "evidence": "agents"}
    agentless = config_map("sa-sveltos-edge", {"version": "v1.4.0"}, "fleet")
    agentless["metadata"]["labels"] = {"version.projectsveltos.io/agenttype": "sveltos-agent"}
    fleet.api.apply(agentless)
    sveltos("snapshot", "saved")
    assert installed(sveltos, "--from", "saved") == {"version": "v1.4.0", "evidence": "agents"}


@pytest.mark.parametrize(
    ("version", "said"), [("v1.14.7", []), ("v1.15.0", ["newer"]), ("v0.57.2", ["older"])]
)
def test_a_release_that_is_not_known_is_said_once(fleet, sveltos, version, said):
    source = fleet.source("web", [config_map("web")])
    fleet.deploy(fleet.profile("web", source), fleet.cluster("edge"))
    run_version(fleet, version)
    result = propose(sveltos, [holding(source, config_map("web"))], "--only-proposed")
    assert result.exit == 0
    assert [line.split()[3] for line in result.stderr.splitlines()] == said


@pytest.fixture
def capi(fleet):
    """A Cluster API cluster, and a template that tells which version of it was read."""
    cluster = fleet.cluster("edge", capi=True, labels={"env": "prod"})
    ready = {"initialization": {"controlPlaneInitialized": True}, "controlPlaneReady": True}
    fleet.api.set_status(cluster.object, ready)
    text = yaml.dump(config_map("web", {"read": "{{ .Cluster.apiVersion }}"}))
    source = fleet.source("web", [config_map("web", {"read": "-"})], text=text, template=True)
    selector = {"matchLabels": {"env": "prod"}}
    fleet.deploy(fleet.profile("web", source, clusterSelector=selector), cluster)
    return cluster


@pytest.mark.parametrize(
    ("version", "served", "read", "held"),
    [
        ("v1.2.1", ["v1beta1"], "v1beta1", False),
        ("v1.2.1", ["v1beta1", "v1beta2"], "v1beta1", False),
        ("v1.3.0", ["v1beta1", "v1beta2"], "v1beta2", False),
        ("v1.14.0", ["v1beta1"], "v1beta1", True),
        ("main", ["v1beta1"], "v1beta1", False),
    ],
)
def test_cluster_api_is_read_as_the_release_reads_it(
    fleet, sveltos, capi, version, served, read, held
):
    run_version(fleet, version)
    serve(fleet.api, crds.CAPI, "Cluster", *served)
    wait_until(lambda: read in sveltos("render", "-p", "web").stdout, "discovery", 30)
    sveltos("snapshot", "saved")
    for flags in ([], ["--from", "saved"]):
        item = sveltos.json("diff", *flags).item("web", action="Update")
        assert changed_lines(item)[-1] == f"+read: cluster.x-k8s.io/{read}"
        assert ("does not read the served version" in str(item.get("notes"))) == held
        assert (sveltos.json("health", *flags).items[0]["verdict"] == "Blocked") == held
    refusal = sveltos("reconcile", "--dry-run", "--force", "-p", "web").stdout
    assert ("so Sveltos deploys nothing to it" in refusal) == held


def test_a_v1beta1_cluster_is_ready_by_its_own_field(fleet, sveltos, capi):
    run_version(fleet, "v1.2.1")
    serve(fleet.api, crds.CAPI, "Cluster", "v1beta1", "v1beta2")
    for ready in (True, False):
        fleet.api.set_status(capi.object, {"initialization": None, "controlPlaneReady": ready})
        assert sveltos.json("clusters").items[0]["ready"] is ready
    result = propose(sveltos, [ref(crds.CAPI, "Cluster", "edge", "fleet")])
    assert f"shows templates this cluster as {CAPI_1}" in notes(result)


@pytest.mark.parametrize(
    ("version", "namespace"), [("v1.10.0", INSTALL_NAMESPACE), ("v1.11.0", "elsewhere")]
)
def test_the_install_namespace_is_fixed_before_v1_11(fleet, sveltos, version, namespace):
    fleet.install(arguments=["--lua-methods=methods"])
    run_version(fleet, version)
    controller = fleet.api.get(ADDON_CONTROLLER)
    fleet.api.delete(controller)
    moved = ref("apps/v1", "Deployment", "addon-controller", "elsewhere")
    moved["metadata"]["labels"] = controller["metadata"]["labels"]
    fleet.api.apply({**moved, "spec": controller["spec"]})
    source = fleet.source("web", [], text="function evaluate() return {} end")
    fleet.api.patch(source.object, {"metadata": {"annotations": {"projectsveltos.io/lua": "ok"}}})
    fleet.deploy(fleet.profile("web", source), fleet.cluster("edge"))
    assert f"ConfigMap {namespace}/methods" in sveltos.json("diff").gaps[0]["message"]


def test_a_file_with_a_field_that_the_release_lacks(fleet, sveltos):
    profile = fleet.profile("web", config_map("web"))
    fleet.deploy(profile, fleet.cluster("edge"))
    live = fleet.api.get(profile.object)
    gated = [edited(live, preDeployChecks=[{"name": "up", "featureID": "Helm"}])]
    tiered = [edited(live, policyRefs=[live["spec"]["policyRefs"][0] | {"tier": 100}])]

    def refusal(files):
        result = propose(sveltos, files)
        assert result.exit == 1 and actions(result) == ["Error web"]
        return result.items[0]["message"]

    assert propose(sveltos, gated).exit == 0
    run_version(fleet, "v1.1.1")
    assert "spec.preDeployChecks came with Sveltos v1.9, and v1.1.1 is" in refusal(gated)
    assert actions(propose(sveltos, tiered)) == []
    describe_summaries(fleet.api, "preDeployChecks")
    assert "the controller would ignore it" in refusal(gated)
    run_version(fleet, "v1.14.0")
    describe_summaries(fleet.api)
    assert "the server would refuse spec.preDeployChecks" in refusal(gated)


@pytest.mark.parametrize(("version", "warned"), [("v1.6.1", False), ("v1.7.0", True)])
def test_a_flux_source_at_v1beta2(fleet, sveltos, version, warned):
    run_version(fleet, version)
    serve(fleet.api, crds.FLUX, "Bucket", "v1beta2")
    older = "source.toolkit.fluxcd.io/v1beta2"
    wait_until(lambda: fleet.api.serves(older, "Bucket"), older)
    fleet.api.apply(ref(older, "Bucket", "web", "flux"))
    (sveltos.home / "bucket").mkdir()
    (sveltos.home / "bucket/web.yaml").write_text(yaml.dump(config_map("web")))
    references = [{"kind": "Bucket", "namespace": "flux", "name": "web"}]
    fleet.deploy(fleet.profile("web", policyRefs=references), fleet.cluster("edge"))
    result = sveltos.json("diff", "--source", "Bucket/flux/web=bucket")
    assert actions(result) == ["Create web"]
    assert ("reads Bucket as source.toolkit.fluxcd.io/v1," in notes(result)) == warned


def test_a_snapshot_may_hold_the_other_version_of_cluster_api(fleet, sveltos, capi):
    """As one does that was saved before the release was followed."""
    serve(fleet.api, crds.CAPI, "Cluster", "v1beta1", "v1beta2")
    sveltos("snapshot", "saved")
    saved = sveltos.home / "saved/management.json"
    saved.write_text(saved.read_text().replace("v1.14.0", "v1.2.1"))
    assert installed(sveltos, "--from", "saved")["version"] == "v1.2.1"
    assert actions(sveltos.json("diff", "--from", "saved")) == ["Update web"]


def test_render_shows_the_stamps_of_the_release(fleet, sveltos):
    fleet.deploy(fleet.profile("web", config_map("web")), fleet.cluster("edge"))
    for version, place in (("v1.1.1", "labels"), ("v1.2.0", "annotations")):
        run_version(fleet, version)
        metadata = yaml.safe_load(sveltos("render", "-p", "web").stdout)["metadata"]
        assert metadata[place]["projectsveltos.io/reference-name"] == "web"
        assert "projectsveltos.io/deploymenttype" not in metadata["annotations"]
