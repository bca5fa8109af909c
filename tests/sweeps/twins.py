"""A fleet that takes Secret values through a template, Lua, Kustomize, Helm and a Secret source.
Two of them, built from different values, must be told apart by nothing that the plugin prints."""

import json
import random
import string
from dataclasses import dataclass

import yaml

from support.api import Object, b64, ref
from support.controller import Deployment
from support.fleet import Fleet
from support.model import SVELTOS, Release, Source
from support.objects import config_map, deployment, secret
from support.plugin import Plugin
from support.sources import FileServer, archive, pointer

ROUTES = ("template", "lua", "kustomize", "helm")
# Each also names a namespace, an object, an image or a cluster here.
PLAIN_WORDS = ("shop", "edge", "registry", "template", "helm", "fleet", "addons", "example")
# The same in each route's own language: VALUE(key) is a Secret's value.
OBJECTS = """apiVersion: v1
kind: ConfigMap
metadata: {name: ROUTE, namespace: shop}
data:
  public: visible-ROUTE
  word: {{ VALUE(word) }}
  cut: {{ VALUE(comment) }}
  quoted: {{ VALUE(awkward) | quote }}
  derived: "{{ VALUE(password) | upper }}"
  digest: "{{ VALUE(password) | sha256sum }}"
  file: |
    port=8080
    password={{ VALUE(password) }}{{ VALUE(pem) | nindent 4 }}
    log=visible
  {{- VALUE(block) | nindent 2 }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ROUTE, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: web
        image: registry.example.com/shop:1
        args: [--port=80, "--key={{ VALUE(password) }}"]
        env: [{name: DSN, value: "host=db password={{ VALUE(password) }}"}]
"""
LUA = """function evaluate(resources)
  local data = resources.S.data
  return {resources = [[
apiVersion: v1
kind: ConfigMap
metadata: {name: lua, namespace: shop}
data:
  public: visible-lua
  word: ]] .. base64Decode(data.word) .. [[

  derived: x]] .. string.reverse(base64Decode(data.password))}
end
"""


def values(chance: random.Random, word: str) -> dict[str, str]:
    def letters() -> str:
        return "p" + "".join(chance.choices(string.ascii_letters, k=chance.randint(9, 40)))

    pem = [
        "-----BEGIN KEY-----",
        *(letters() for _ in range(chance.randint(1, 5))),
        "-----END-----",
    ]
    return {
        "word": word,
        "password": letters(),
        "comment": f"{letters()} #{letters()}",
        "awkward": f"{letters()}\\t\"'<&: é",
        "pem": "\n".join(pem),
        "block": yaml.dump({"hook": f"https://{letters()}/{letters()}", "user": letters()}),
    }


def _objects(route: str, expression: str) -> str:
    text = OBJECTS.replace("ROUTE", route)
    for key in ("word", "comment", "awkward", "password", "pem", "block"):
        text = text.replace(f"VALUE({key})", expression.format(key))
    return text


@dataclass
class Twin:
    fleet: Fleet
    charts: FileServer
    plugin: Plugin

    def build(self, old: dict[str, str], new: dict[str, str]) -> None:
        """Deploys `old`, edits a public and a secret field by hand, and rotates one password."""
        self.fleet.install()
        self.edge = self.fleet.cluster("edge", labels={"env": "prod"})
        self._store(old)
        deployed = [self._deploy(name, *parts) for name, parts in self._profiles(old).items()]
        for route in ROUTES:
            edits = {"public": "edited", "word": new["comment"]}
            self.edge.api.patch(config_map(route), {"data": edits})
            if route != "lua":
                image = [{"name": "web", "image": "registry.example.com/shop:2"}]
                patch = {"spec": {"template": {"spec": {"containers": image}}}}
                self.edge.api.kubectl(
                    "patch", "deployment", route, "-n", "shop", "-p", json.dumps(patch)
                )
        self.edge.api.patch(config_map("held"), {"data": {"added": new["password"]}})
        refusal = f'Invalid value: "{new["password"]}": and {old["password"]} is too short'
        deployed[0].set_feature("Resources", status="Failed", failureMessage=refusal)

    def rotate(self, current: dict[str, str]) -> None:
        self._store(current)

    def _store(self, data: dict[str, str]) -> None:
        for name, held in (("vault", data), ("values", {"values": yaml.dump(data)})):
            stored = secret(name, held, "addons")
            self.fleet.api.apply({**stored, "type": f"addons.{SVELTOS}cluster-profile"})

    def _profiles(self, data: dict[str, str]) -> dict[str, tuple[Source | Release, Object]]:
        fleet = self.fleet
        vault = {"apiVersion": "v1", "kind": "Secret", "namespace": "addons", "name": "vault"}
        reads = {"templateResourceRefs": [{"identifier": "S", "resource": vault}]}
        text = _objects("template", '((getResource "S").data.{} | b64dec)')
        script = fleet.source("lua", [], text=LUA)
        fleet.api.patch(script.object, {"metadata": {"annotations": {f"{SVELTOS}lua": "ok"}}})

        built = config_map("kustomize", {"public": "visible-kustomize", "word": "{{ .word }}"})
        built["data"] |= {"cut": "{{ .comment }}", "derived": "{{ .password | upper }}"}
        web = deployment("kustomize", image="registry.example.com/shop:1")
        web["spec"]["template"]["spec"]["containers"][0] |= {
            "name": "web",
            "args": ["{{.password}}"],
        }
        files = {"kustomization.yaml": "resources: [a.yaml]", "a.yaml": yaml.dump_all([built, web])}
        packed = ref("v1", "ConfigMap", "kustomize", "addons")
        packed = fleet.api.apply(
            {**packed, "binaryData": {"kustomize.tar.gz": b64(archive(files))}}
        )
        kustomized = Source(packed, [], feature="Kustomize")
        entry = {
            **kustomized.reference,
            "valuesFrom": [pointer(secret("vault", {}), namespace="addons")],
        }

        self.charts.add_chart("helm", "1.0.0", {"templates/a.yaml": _objects("helm", ".Values.{}")})
        release = Release("helm", "shop", [], values={**data, "size": "small"})
        release.repository = self.charts.url
        release.entry = {
            "values": "size: small",
            "valuesFrom": [pointer(secret("values", {}), namespace="addons")],
        }
        held = config_map("held", data)
        held["metadata"]["labels"] = {"owner": data["password"]}
        return {
            "template": (fleet.source("template", [], text=text, template=True), reads),
            "lua": (script, reads),
            "kustomize": (kustomized, {"kustomizationRefs": [entry]}),
            "helm": (release, {}),
            "held": (fleet.source("held", [held], kind="Secret"), {}),
        }

    def _deploy(self, name: str, content: Source | Release, spec: Object) -> Deployment:
        selector = {"matchLabels": {"env": "prod"}}
        profile = self.fleet.profile(name, content, clusterSelector=selector, **spec)
        rendered = self.plugin.json(
            "render", "-c", "edge", "-p", name, "--show-secrets", "--no-stamps"
        )
        assert rendered.exit == 0 and rendered.items, rendered.stdout
        content.objects = [item["manifest"] for item in rendered.items]
        return self.fleet.deploy(profile, self.edge)
