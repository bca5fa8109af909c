"""`render` on real API servers."""

import json

import yaml

from support.api import ApiError, ref
from support.crds import FLUX
from support.model import Release
from support.objects import config_map, deployment, service
from support.programs import require
from support.sources import archive, cluster, digest, notes, only_gap, pointer, profile, source

PROD = {"matchLabels": {"env": "prod"}}


def test_a_render_equals_what_was_deployed_and_only_reads(fleet, sveltos):
    edge = fleet.cluster("edge")
    web = deployment("web")
    fleet.deploy(fleet.profile("web", web), edge)
    edge.api.clear_audit()
    item = sveltos.json("render", "-p", "web", "-c", "edge", user="viewer").item("web")
    live = edge.api.get(web)["metadata"]
    assert item["manifest"]["metadata"]["annotations"] == live["annotations"]
    assert item["manifest"]["metadata"]["labels"] == live["labels"]
    assert not edge.api.writes()


def test_an_unreachable_cluster_is_rendered_with_a_note(fleet, sveltos):
    fleet.cluster("edge", labels={"env": "prod"}, reachable=False, api=fleet.api)
    fleet.profile("web", deployment("web"), clusterSelector=PROD)
    result = sveltos.json("render")
    assert result.exit == 0 and result.item("web") and "without knowing" in notes(result)


def test_a_proposed_source_shows_the_profiles_that_use_it(fleet, sveltos):
    fleet.cluster("edge", labels={"env": "prod"})
    fleet.profile("web", deployment("web"), clusterSelector=PROD)
    fleet.profile("other", service("other"), clusterSelector=PROD)
    edited = config_map("web", {"new.yaml": yaml.dump(deployment("web", replicas=9))}, "addons")
    fleet.api.clear_audit()
    (item,) = sveltos.json("render", "-f", "-", stdin=yaml.dump(edited)).items
    assert item["manifest"]["spec"]["replicas"] == 9 and not fleet.api.writes()


def test_files_that_suffice_cause_no_request(fleet, sveltos):
    content = source("content", {"a.yaml": yaml.dump(config_map("a"))})
    files = [profile(policyRefs=[pointer(content)]), cluster(), content]
    fleet.api.apply(source("content", {"a.yaml": yaml.dump(config_map("live"))}))
    alone = sveltos.json("render", "-v", "6", "-f", "-", stdin=yaml.dump_all(files))
    assert alone.item("a") and str(fleet.api.port) not in alone.stderr
    assert sveltos.json("render", "-f", "-", stdin=yaml.dump_all(files[:2])).item("live")


def test_a_chart_sees_the_cluster_and_its_stored_release(fleet, sveltos, server):
    require("helm")
    seen = (
        "{{ .Capabilities.KubeVersion.Version }} {{ .Release.IsUpgrade }} {{ .Values.old }} "
        '{{ .Capabilities.APIVersions.Has "lib.projectsveltos.io/v1beta1/Classifier" }}'
    )
    template = f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: seen}}\ndata:\n  v: {seen}\n"
    server.add_chart("cache", "1.0.0", {"templates/a.yaml": template})
    edge = fleet.cluster("edge")
    release = Release("cache", "shop", [service("cache")], values={"old": "kept"})
    release.repository = server.url
    release.entry = {"options": {"upgradeOptions": {"reuseValues": True}}}
    web = fleet.profile("web", release)
    fleet.deploy(web, edge)
    charts = [{**web.spec["helmCharts"][0], "values": "new: 1"}]
    fleet.api.patch(web.object, {"spec": {"helmCharts": charts}})
    result = sveltos.json("render")
    version = edge.api.request("GET", "/version")["gitVersion"]
    assert result.item("seen")["manifest"]["data"]["v"] == f"{version} true kept true"
    assert "still has an earlier spec" in notes(result)


def test_a_flux_artifact_comes_through_the_service_proxy(fleet, sveltos, server, home):
    packed = archive({"apps/a.yaml": yaml.dump(config_map("a"))})
    url = "http://source-controller.flux-system.svc.cluster.local./git/1.tar.gz"
    repository = fleet.api.apply(ref(FLUX, "GitRepository", "apps", "fleet"))
    fleet.api.set_status(repository, {"artifact": {"url": url, "digest": digest(packed)}})
    fleet.api.apply(service("source-controller", "flux-system"))
    fleet.cluster("edge", labels={"env": "prod"})
    fleet.profile("web", clusterSelector=PROD, policyRefs=[pointer(repository, path="apps")])
    (gap,) = sveltos.json("render").gaps
    assert "service proxy" in gap["message"] and "--source" in gap["message"]

    # No pod can stand behind a service here, so a relay in front of the server plays the proxy.
    def relay(path):
        try:
            return 200, json.dumps(fleet.api.request("GET", path)).encode()
        except ApiError as error:
            return error.code, b""

    server.fallback = relay
    path = "/api/v1/namespaces/flux-system/services/http:source-controller:80/proxy/git/1.tar.gz"
    server.files[path] = packed
    kubeconfig = fleet.api.kubeconfig()
    kubeconfig["clusters"][0]["cluster"] = {"server": server.url}
    (home / "relayed").write_text(json.dumps(kubeconfig))
    assert sveltos.json("render", "--kubeconfig", "relayed").item("a")
    server.files[path] = archive({"apps/a.yaml": yaml.dump(config_map("swapped"))})
    assert "digest" in only_gap(sveltos.json("render", "--kubeconfig", "relayed"), "RenderFailed")
