"""An unmerged file may not choose where the cluster's Secrets, or the caller's logins, are sent."""

import json

import pytest
import yaml

from support.api import b64, ref
from support.crds import FLUX
from support.model import Release
from support.objects import config_map, secret
from support.programs import require
from support.proposals import actions, edited, propose, relabelled
from support.sources import (
    FileServer,
    archive,
    digest,
    only_gap,
    packed_source,
    pointer,
    profile,
    source,
    write_tree,
)

CHART = {"templates/a.yaml": yaml.dump(config_map("conf"))}
LOGIN = {"credentials": {"name": "login", "namespace": "addons"}}
VAULT = {"apiVersion": "v1", "kind": "Secret", "namespace": "addons", "name": "login"}
READS = [{"identifier": "S", "resource": VAULT}]
PASSWORD = '{{ (getResource "S").data.password | b64dec }}'


@pytest.fixture
def repositories():
    require("helm")
    started = FileServer(), FileServer()
    for server in started:
        for version in ("1.0.0", "2.0.0"):
            server.add_chart("cache", version, CHART)
    yield started
    for server in started:
        server.stop()


@pytest.fixture
def edge(fleet):
    fleet.api.apply(secret("login", {"username": "robot", "password": "canary-login"}, "addons"))
    return fleet.cluster("edge", labels={"env": "prod"})


def chart(url, **more):
    names = {"repositoryName": "example", "chartName": "example/cache", "chartVersion": "1.0.0"}
    return [
        {"repositoryURL": url, "releaseName": "new", "releaseNamespace": "new", **names, **more}
    ]


def deploy(fleet, edge, url, entry=None, **spec):
    release = Release("cache", "shop", [config_map("conf")], repository=url, entry=entry or {})
    deployed = fleet.deploy(fleet.profile("cache", release, **spec), edge)
    return fleet.api.get(deployed.profile.object)


def with_chart(live, **fields):
    return edited(live, helmCharts=[live["spec"]["helmCharts"][0] | fields])


def refused(sveltos, *objects):
    message = only_gap(propose(sveltos, list(objects), "--only-proposed"), "NoAccess")
    assert "--allow-remote" in message and "canary" not in message
    return message


def test_a_login_goes_only_where_a_live_profile_sends_it(fleet, edge, sveltos, repositories):
    ours, theirs = repositories
    ours.authorization = f"Basic {b64('robot:canary-login')}"
    live = deploy(fleet, edge, ours.url, {"registryCredentialsConfig": LOGIN})
    assert actions(propose(sveltos, [with_chart(live, chartVersion="2.0.0")])) == ["Update cache"]
    newcomer = profile("new", helmCharts=chart(ours.url, registryCredentialsConfig=LOGIN))
    assert not propose(sveltos, [newcomer]).gaps

    elsewhere = with_chart(live, repositoryURL=theirs.url, chartVersion="2.0.0")
    assert "Secret login" in refused(sveltos, elsewhere)
    refused(sveltos, with_chart(live, repositoryURL=f"{ours.url}@{theirs.host}"))
    refused(sveltos, with_chart(live, options={"passCredentialsAll": True}))
    refused(
        sveltos, with_chart(live, registryCredentialsConfig=LOGIN | {"insecureSkipTLSVerify": True})
    )
    assert not theirs.requests

    theirs.authorization = ours.authorization
    assert actions(propose(sveltos, [elsewhere], "--allow-remote")) == ["Update cache"]


def test_a_file_may_bring_its_own_login(edge, sveltos, repositories):
    server = repositories[0]
    server.authorization = f"Basic {b64('author:own-password')}"
    own = secret("login", {"username": "author", "password": "own-password"}, "addons")
    proposed = profile("new", helmCharts=chart(server.url, registryCredentialsConfig=LOGIN))
    edge.api.ensure_namespace("shop")
    assert actions(propose(sveltos, [proposed, own])) == ["Create conf", "Create new"]


def test_a_proposed_label_does_not_redirect_a_live_login(fleet, edge, sveltos, repositories):
    ours, theirs = repositories
    fleet.api.patch(edge.object, {"metadata": {"labels": {"port": ours.host.split(":")[1]}}})
    url = "http://127.0.0.1:{{ .Cluster.metadata.labels.port }}"
    deploy(fleet, edge, url, {"registryCredentialsConfig": LOGIN})
    refused(sveltos, relabelled(edge.object, env="prod", port=theirs.host.split(":")[1]))
    assert ours.requests and not theirs.requests


@pytest.mark.parametrize("field", ["repositoryURL", "chartName", "chartVersion"])
def test_a_secret_does_not_shape_a_new_address(edge, sveltos, repositories, field):
    server = repositories[0]
    (entry,) = chart(server.url)
    entry[field] += f"/{PASSWORD}"
    refused(sveltos, profile("new", helmCharts=[entry], templateResourceRefs=READS))
    assert not server.requests


def test_a_secret_does_not_choose_between_addresses(edge, sveltos, repositories):
    server, asked = repositories[0], []
    for guess in ("canary", "other"):
        values = (
            f'{{{{ if hasPrefix "{guess}" ({PASSWORD[3:-3]}) }}}}{{{{ fail "" }}}}{{{{ end }}}}'
        )
        entry = chart(server.url, values=f"{values}a: 1")
        propose(sveltos, [profile("new", helmCharts=entry, templateResourceRefs=READS)])
        asked.append(server.requests[:1])
        server.requests.clear()
    assert asked == [["/index.yaml"], ["/index.yaml"]]

    branch = f'{{{{ if hasPrefix "x" ({PASSWORD[3:-3]}) }}}}/x{{{{ end }}}}'
    entry = chart(server.url + branch)
    refused(sveltos, profile("new", helmCharts=entry, templateResourceRefs=READS))
    assert not server.requests


def test_an_address_that_a_live_profile_shapes_is_contacted(fleet, edge, sveltos, repositories):
    server = repositories[0]
    server.files = {f"/canary-login{path}": content for path, content in server.files.items()}
    live = deploy(fleet, edge, f"{server.url}/{PASSWORD}", templateResourceRefs=READS)
    assert actions(propose(sveltos, [with_chart(live, chartVersion="2.0.0")])) == ["Update cache"]
    absent = propose(sveltos, [with_chart(live, chartVersion="3.0.0")])
    assert actions(absent) == ["Error cache"] and "canary" not in absent.stdout


def test_a_snapshot_does_not_choose_where_a_login_goes(fleet, edge, sveltos, repositories):
    server = repositories[0]
    deploy(fleet, edge, server.url, {"registryCredentialsConfig": LOGIN})
    assert sveltos("snapshot", "saved", "--show-secrets").exit == 0
    server.requests.clear()
    only_gap(sveltos.json("diff", "--from", "saved"), "NoAccess")
    assert not server.requests


def test_a_proposed_flux_status_is_not_fetched(edge, sveltos, repositories):
    server = repositories[0]
    server.files["/a.tgz"] = packed = archive({"a.yaml": yaml.dump(config_map("a"))})
    source = ref(FLUX, "GitRepository", "apps", "fleet")
    source["status"] = {"artifact": {"url": f"{server.url}/a.tgz", "digest": digest(packed)}}
    proposed = [source, profile("new", policyRefs=[pointer(source)])]
    refused(sveltos, *proposed)
    assert not server.requests
    assert actions(propose(sveltos, proposed, "--allow-remote")) == ["Create a"]


def test_a_proposed_kubeconfig_is_not_used(fleet, edge, sveltos, repositories):
    kubeconfig = edge.api.kubeconfig()
    kubeconfig["clusters"][0]["cluster"] = {"server": repositories[0].url}
    proposed = secret("edge-sveltos-kubeconfig", {"kubeconfig": json.dumps(kubeconfig)}, "fleet")
    fleet.deploy(fleet.profile("web", config_map("web")), edge)
    assert not actions(propose(sveltos, [proposed])) and not repositories[0].requests


def test_helm_does_not_ask_the_callers_keychain(edge, sveltos, repositories, home):
    server = repositories[0]
    server.authorization = f"Basic {b64('operator:keychain')}"
    answer = json.dumps({"Username": "operator", "Secret": "keychain"})
    stores = ("pass", "secretservice", "osxkeychain")
    script = f"#!/bin/sh\ntouch {home}/asked\necho '{answer}'\n"
    helpers = write_tree(home / "bin", {f"docker-credential-{s}": script for s in stores})
    for helper in helpers.iterdir():
        helper.chmod(0o755)
    sveltos.env["PATH"] = f"{helpers}:{sveltos.env['PATH']}"
    entry = chart(f"oci://{server.host}/charts", registryCredentialsConfig={"plainHTTP": True})
    assert propose(sveltos, [profile("new", helmCharts=entry)]).gaps
    assert server.requests and not (home / "asked").exists()


def test_the_remote_resources_of_k_need_allow_remote(edge, sveltos, repositories, home):
    server = repositories[0]
    server.files["/a.yaml"] = yaml.dump(config_map("a", namespace="addons")).encode()
    files = {
        "top/kustomization.yml": "resources: [../link]",
        "deep/base/kustomization.yaml": "resources: [../inner]",
        "deep/inner/Kustomization": f"resources: ['{server.url}/a.yaml']",
    }
    (write_tree(home, files) / "link").symlink_to("deep/base")
    for directory in ("top", f"{server.url}/repository.git"):
        result = sveltos("diff", "-k", directory)
        assert (result.exit, result.stdout) == (2, "") and "--allow-remote" in result.stderr
    assert not server.requests
    assert sveltos("diff", "-k", "top", "--allow-remote").exit == 0 and server.requests


def test_a_nested_profile_cannot_choose_an_address_by_a_secret(fleet, edge, sveltos, repositories):
    theirs = repositories[1]
    branch = "{{ if hasPrefix `zzz` (getResource `S`).data.password }}yes{{ else }}no{{ end }}"
    inner = yaml.dump(profile("inner", helmCharts=chart(f"{theirs.url}/PATH")))
    holder = source("holder", {"a.yaml": inner.replace("PATH", branch)}, "template")
    references = [pointer(holder, deploymentType="Local")]
    refused(sveltos, holder, profile("outer", templateResourceRefs=READS, policyRefs=references))
    assert not theirs.requests


def test_no_failure_quotes_a_name_or_path_that_a_secret_made(fleet, edge, sveltos, repositories):
    url = repositories[0].url
    packed = packed_source("packed", archive({"base/kustomization.yaml": "resources: []"}))
    for spec in (
        {"kustomizationRefs": [pointer(packed, path=PASSWORD)]},
        {"helmCharts": chart(url, valuesFrom=[{"kind": "ConfigMap", "name": PASSWORD}])},
        {"helmCharts": chart(url, releaseName=PASSWORD, values="a: [")},
        {"helmCharts": chart(url, releaseNamespace=PASSWORD, chartVersion="9.0.0")},
    ):
        result = propose(sveltos, [packed, profile(templateResourceRefs=READS, **spec)])
        assert result.exit and "canary" not in result.stdout, spec


def test_no_refusal_quotes_a_value_that_slipped_out_of_its_place(fleet, edge, sveltos):
    slipped = secret("login", {}, "addons") | {"canary": None, "stringData": {"canary!a": 1}}
    result = propose(sveltos, [slipped])
    assert result.exit == 1 and "canary" not in result.stdout
