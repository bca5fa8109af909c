"""How helm gets into a chart repository or registry."""

import json

import pytest

from support.api import b64
from support.objects import secret
from support.programs import require
from support.sources import FileServer, notes, only_gap, profile, render, write_tree

CHART = {"templates/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}"}
HUB = ["docker.io", "index.docker.io", "registry-1.docker.io"]
HUB_KEY = "https://index.docker.io/v1/"


def charted(url, **config):
    entry = {"repositoryURL": url, "repositoryName": "lab", "chartName": "cache"}
    entry |= {"chartVersion": "1.0.0", "releaseName": "cache", "releaseNamespace": "shop"}
    return profile(helmCharts=[entry | {"registryCredentialsConfig": config}])


@pytest.mark.parametrize("address", ["https://{}", "oci://{}/charts"])
def test_a_certificate_is_checked_unless_the_profile_says_not_to(offline, servers, address):
    require("helm")
    server = FileServer(servers.client_certificate("nobody"))
    try:
        server.add_chart("cache", "1.0.0", CHART)
        url = address.format(server.host)
        assert "certificate" in render(offline, [charted(url)]).gaps[0]["message"]
        assert render(offline, [charted(url, insecureSkipTLSVerify=True)]).item("a")
    finally:
        server.stop()


@pytest.fixture
def logins(offline, tmp_path):
    """Puts a helm on PATH that contacts nobody. Gives a function for the logins that it got."""
    kept = tmp_path / "registry.json"
    script = (
        '#!/bin/sh\n[ "$1" != version ] || exec echo v3.19.0\n'
        f'for word; do case $word in --registry-config=*) cp "${{word#*=}}" "{kept}";; esac; done\n'
        "exit 1\n"
    )
    (write_tree(tmp_path / "bin", {"helm": script}) / "helm").chmod(0o755)
    offline.env["PATH"] = f"{tmp_path}/bin:{offline.env['PATH']}"
    return lambda: json.loads(kept.read_text())["auths"]


def pull(offline, host, data):
    web = charted(f"oci://{host}/team", credentials={"name": "login"})
    return render(offline, [web, secret("login", data, "fleet")])


def docker_config(key):
    return {".dockerconfigjson": json.dumps({"auths": {key: {"auth": b64("ann:word")}}})}


@pytest.mark.parametrize("host", HUB)
def test_docker_hubs_login_is_filed_where_helm_looks(offline, logins, host):
    secrets = [{"username": "ann", "password": "word"}, *map(docker_config, [HUB_KEY, *HUB])]
    for data in secrets:
        result = pull(offline, host, data)
        assert "no entry" not in result.stdout
        assert logins() == dict.fromkeys([host, HUB_KEY], {"auth": b64("ann:word")})
    assert ("Sveltos may refuse" in notes(result)) == (host != HUB[-1])


def test_docker_hubs_login_is_for_no_other_registry(offline, logins):
    result = pull(offline, "127.0.0.1:1", docker_config(HUB_KEY))
    assert "no entry for 127.0.0.1:1" in only_gap(result, "RenderFailed")
    pull(offline, "127.0.0.1:1", docker_config("127.0.0.1:1"))
    assert list(logins()) == ["127.0.0.1:1"]
