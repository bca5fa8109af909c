"""What a Secret gave stays masked when it is split, becomes a name, or is no longer there."""

import pytest
import yaml

from support.api import b64
from support.model import SVELTOS, Release, timestamp
from support.objects import config_map, secret
from support.programs import require
from support.sources import archive, pointer, profile, render, source

HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web, namespace: shop}\ndata:\n"
READ = '{{ $v := "" }}{{ with getResource "S" }}{{ $v = get .data "value" | b64dec }}{{ end }}\n'
NAMED = "{apiVersion: v1, kind: Namespace, metadata: {name: '{{ . }}'}}"


def reading(namespace):
    vault = {"apiVersion": "v1", "kind": "Secret", "namespace": namespace, "name": "vault"}
    return [{"identifier": "S", "resource": vault, "optional": True}]


def stored(name, data):
    return {**secret(name, data, "addons"), "type": f"addons.{SVELTOS}cluster-profile"}


def assert_hidden(run, *arguments):
    assert "canary" in run(*arguments, "--show-secrets").stdout
    result = run(*arguments)
    assert result.items and "canary" not in result.stdout + result.stderr
    return result


@pytest.mark.parametrize(
    ("value", "template"),
    [
        ("canary-a,canary-b", '{{ range splitList "," $v }}\n---\n' + NAMED + "{{ end }}"),
        ("canary:x", HEAD + '  {{ index (splitList ":" $v) 0 }}: a'),
        ("canary", HEAD + '  {{ $v }}: a{{ if ne $v "canary" }}{{ fail "" }}{{ end }}'),
    ],
    ids=["names", "a key", "a key, with no decoy"],
)
def test_names_and_keys_from_a_secret(offline, value, template):
    content = source("web", {"a.yaml": READ + template}, "template")
    web = profile(policyRefs=[pointer(content)], templateResourceRefs=reading("fleet"))
    objects = [web, content, secret("vault", {"value": value}, "fleet")]
    assert_hidden(lambda *flags: render(offline, objects, *flags))


def test_a_public_value_shows_beside_a_part_of_a_secret(offline):
    text = READ + HEAD + '  size: small\n  host: {{ index (splitList "@" $v) 1 }}'
    content = source("web", {"a.yaml": text}, "template")
    web = profile(policyRefs=[pointer(content)], templateResourceRefs=reading("fleet"))
    objects = [web, content, secret("vault", {"value": "user:password@canary"}, "fleet")]
    (item,) = assert_hidden(lambda *flags: render(offline, objects, *flags)).items
    assert item["manifest"]["data"] == {"size": "small", "host": "***"}


def test_a_generated_name_does_not_confirm_a_guess(offline):
    def names(password, *flags):
        generator = {"secretGenerator": [{"name": "db", "literals": [f"password={password}"]}]}
        packed = source("base", {}, kind="Secret")
        packed["data"] = {
            "kustomize.tar.gz": b64(archive({"kustomization.yaml": yaml.dump(generator)}))
        }
        objects = [profile(kustomizationRefs=[pointer(packed, path=".")]), packed]
        return [item["object"]["name"] for item in render(offline, objects, *flags).items]

    assert names("one", "--show-secrets") != names("other", "--show-secrets")
    assert names("one") == names("other")


@pytest.mark.parametrize("now", [None, {"value": ""}, {"renamed": "something else"}])
def test_the_live_value_of_a_secret_that_has_lost_it(fleet, sveltos, now):
    text = READ + HEAD + '  dsn: {{ $v | default "none" }}'
    content = fleet.source("web", [config_map("web", {"dsn": "canary"})], text=text, template=True)
    web = fleet.profile("web", content, templateResourceRefs=reading("addons"))
    fleet.deploy(web, fleet.cluster("edge")).set_feature("Resources", lastAppliedTime=timestamp(60))
    if now:
        fleet.api.apply(stored("vault", now))
    assert_hidden(sveltos.json, "diff").item("web", action="Update")


@pytest.fixture
def charts(server):
    require("helm")
    return server


def test_what_an_earlier_patch_put_into_a_release(fleet, sveltos, charts):
    charts.add_chart("web", "1.0.0", {"templates/a.yaml": f"{HEAD}  size: small"})
    patch = {
        "patch": "[{op: add, path: /data/dsn, value: rotated}]",
        "target": {"kind": "ConfigMap"},
    }
    patches = fleet.api.apply(stored("patches", {"dsn": yaml.dump(patch)}))
    deployed = config_map("web", {"size": "small", "dsn": "canary"})
    release = Release("web", "shop", [deployed], repository=charts.url)
    edge = fleet.cluster("edge")
    web = fleet.profile("web", release, patchesFrom=[pointer(patches, namespace="addons")])
    fleet.deploy(web, edge).set_feature("Helm", lastAppliedTime=timestamp(60))
    assert_hidden(sveltos.json, "diff")
    edge.api.patch(deployed, {"data": {"dsn": "edited"}})
    assert_hidden(sveltos.json, "drift")


def test_a_stored_value_in_a_query(fleet, sveltos):
    values = {"password": "canary correct horse"}
    vault = fleet.api.apply(stored("values", {"values": yaml.dump(values)}))
    deployed = config_map("web", {"dsn": "db/shop?login=canary+correct+horse"})
    entry = {"values": "", "valuesFrom": [pointer(vault, namespace="addons")]}
    edge = fleet.cluster("edge")
    fleet.deploy(
        fleet.profile("web", Release("web", "shop", [deployed], values=values, entry=entry)), edge
    )
    edge.api.patch(deployed, {"data": {"dsn": "edited"}})
    assert_hidden(sveltos.json, "drift")
