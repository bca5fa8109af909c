"""A fleet with a canary in each place where a secret can be. An "old" value is in no Secret any
more, so nothing can know it in advance."""

import json

import yaml

from support.api import Object, b64, ref
from support.crds import CONFIG, LIB
from support.fleet import Fleet
from support.leftovers import orphaned
from support.model import DRIFT_MODE, SVELTOS, Cluster, Release
from support.objects import config_map, deployment, secret, service
from support.servers import free_port
from support.sources import FileServer, archive, pointer
from sweeps.canaries import Canaries

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
PULL = f"pullmode.{SVELTOS}"
CHART = {
    "templates/a.yaml": """apiVersion: v1
kind: Secret
metadata: {name: db}
data: {word: {{ .Values.db.word | b64enc }} }
---
apiVersion: v1
kind: ConfigMap
metadata: {name: db}
data: {url: "db://app:{{ .Values.db.word }}@db"}
"""
}


def _with_env(name: str, value: str) -> Object:
    obj = deployment(name)
    container = obj["spec"]["template"]["spec"]["containers"][0]
    container |= {"env": [{"name": "WORD", "value": value}], "args": [f"--word={value}"]}
    return obj


def _reads(name: str) -> list[Object]:
    resource = {"apiVersion": "v1", "kind": "Secret", "namespace": "addons", "name": name}
    return [{"identifier": "S", "resource": resource}]


def _diff(kind: str, key: str, old: str, new: str, context: str) -> str:
    lines = [" data:", f"   other: {context}", f"-  {key}: {old}", f"+  {key}: {new}"]
    return f"--- deployed: {kind} x\n+++ proposed: {kind} x\n@@ -1,3 +1,3 @@\n" + "\n".join(lines)


class Planter:
    def __init__(self, fleet: Fleet, edge: Cluster, charts: FileServer) -> None:
        self.fleet, self.edge, self.charts = fleet, edge, charts
        self.canary = Canaries()

    def plant_all(self) -> None:
        self.secrets()
        self.secret_source()
        self.template()
        self.helm()
        self.kustomize()
        self.errors()
        self.failure_messages()
        self.dry_run_report()
        self.bundles()
        self.kubeconfigs()

    def secrets(self) -> None:
        canary, api = self.canary, self.edge.api
        packed = secret("packed", {"a": canary("data"), "b": canary("data, removed by hand")})
        spelt = {**ref("v1", "Secret", "spelt", "shop"), "stringData": {"a": canary("stringData")}}
        gone, dropped = (secret(n, {"a": canary(f"a {n} Secret")}) for n in ("missing", "dropped"))
        profile = self.fleet.profile("keys", packed, spelt, gone, dropped, syncMode=DRIFT_MODE)
        self.fleet.deploy(profile, self.edge)
        self.fleet.edit(profile.sources[0], [packed, spelt, gone])
        api.delete(gone)
        edits = {"a": canary.encoded("edited by hand"), "c": canary.encoded("added by hand")}
        applied = json.dumps(secret("packed", {"a": canary("last-applied")}))
        metadata = {"annotations": {LAST_APPLIED: applied}}
        api.patch(packed, {"data": {**edits, "b": None}, "metadata": metadata})
        orphaned(self.fleet, self.edge, secret("orphan", {"a": canary("an orphaned Secret")}))

    def secret_source(self) -> None:
        canary = self.canary
        old = {"a": canary("Secret source, old"), "b": canary("Secret source, a removed key")}
        dropped = config_map("dropped", {"a": canary("Secret source, a dropped object")})
        steady = config_map("steady", {"a": canary("Secret source, overwritten by hand")})
        before = [config_map("held", old), _with_env("held", old["a"]), dropped, steady]
        source = self.fleet.source("held", before, kind="Secret")
        self.fleet.deploy(self.fleet.profile("held", source), self.edge)
        new = canary("Secret source")
        self.fleet.edit(source, [config_map("held", {"a": new}), _with_env("held", new), steady])
        self.edge.api.patch(steady, {"data": {"a": canary("Secret source, edited by hand")}})

        lost = config_map("lost", {"a": canary("Secret source, deleted")})
        source = self.fleet.source("lost", [lost], kind="Secret")
        deployed = self.fleet.deploy(self.fleet.profile("lost", source), self.edge)
        for each in (source.object, deployed.summary, deployed.profile.object):
            self.fleet.api.delete(each)

    def template(self) -> None:
        def objects(word: str, loud: str) -> list[Object]:
            data = {"plain": word, "file": f"user=app\nword={word}\n", "loud": loud}
            return [config_map("copied", data), _with_env("copied", word)]

        word = '{{ (getResource "S").data.a | b64dec }}'
        text = yaml.dump_all(objects("WORD_", "LOUD_"), width=999)
        text = text.replace("WORD_", word).replace("LOUD_", word.replace(" }}", " | upper }}"))
        old = self.canary("copied by a template, old")
        dropped = config_map("copy-dropped", {"a": self.canary("copied by a template, dropped")})
        source = self.fleet.source("copy", objects(old, old.upper()), text=text, template=True)
        self.fleet.api.apply(secret("copied", {"a": self.canary("copied by a template")}, "addons"))
        profile = self.fleet.profile("copy", source, templateResourceRefs=_reads("copied"))
        self.fleet.deploy(profile, self.edge)
        kept = config_map("copy-kept")
        profile = self.fleet.profile("shrunk", kept, dropped, templateResourceRefs=_reads("copied"))
        self.fleet.deploy(profile, self.edge)
        self.fleet.edit(profile.sources[0], [kept])
        self.fleet.deploy(profile, self.edge)

    def helm(self) -> None:
        canary = self.canary
        self.charts.add_chart("db", "1.0.0", CHART)
        password = canary("a chart repository's password")
        self.charts.authorization = f"Basic {b64(f'reader:{password}')}"
        login = secret("login", {"username": "reader", "password": password}, "addons")
        values = secret("values", {"v": f"db: {{word: {canary('Helm values')}}}"}, "addons")
        values["type"] = f"addons.{SVELTOS}cluster-profile"
        self.fleet.api.apply(login)
        self.fleet.api.apply(values)
        old = canary("Helm values, old")
        manifest = [
            secret("db", {"word": old, "made": canary("a Helm manifest")}),
            config_map("db", {"url": f"db://app:{old}@db"}),
        ]
        entry = {
            "values": "",
            "valuesFrom": [pointer(values, namespace="addons")],
            "registryCredentialsConfig": {"credentials": {"name": "login", "namespace": "addons"}},
        }
        hook = secret("hook", {"a": canary("a Helm hook")})
        release = Release("db", "shop", manifest, "1.0.0", {"db": {"word": old}}, [hook])
        release.repository, release.entry = self.charts.url, entry
        self.fleet.deploy(self.fleet.profile("db", release), self.edge)

    def kustomize(self) -> None:
        generated = f"secretGenerator: [{{name: made, literals: [a={self.canary('kustomize')}]}}]"
        broken = (
            f"secretGenerator: [{{name: made, literals: [{self.canary('a kustomize error')}]}}]"
        )
        for name, text in (("built", generated), ("unbuilt", broken)):
            source = self.fleet.source(name, [], kind="Secret")
            packed = b64(archive({"kustomization.yaml": text}))
            self.fleet.api.patch(
                source.object, {"data": {"kustomize.tar.gz": packed, "content.yaml": None}}
            )
            source.feature = "Kustomize"
            self.fleet.deploy(self.fleet.profile(name, source), self.edge)

    def errors(self) -> None:
        """Sources that the server, the YAML reader or a template quotes in refusing them."""
        canary = self.canary
        refused = service("refused")
        refused["spec"]["sessionAffinity"] = canary("the server's refusal")
        unpadded = {**secret("unpadded", {}), "data": {"a": canary("bad base64") + "!"}}
        texts = {
            "refused": yaml.dump_all([refused, unpadded]),
            "unparsed": f"kind: Secret\nstringData: {{a: *{canary('a YAML error')}}}",
            "kindless": f"stringData: {{a: {canary('a document with no kind')}}}",
            "failing": f'{{{{ fail "{canary("a template error")}" }}}}',
        }
        for name, text in texts.items():
            source = self.fleet.source(name, [], kind="Secret", text=text, template="{{" in text)
            self.fleet.deploy(self.fleet.profile(name, source), self.edge)

    def failure_messages(self) -> None:
        canary = self.canary
        invalid = 'ConfigMap "x" is invalid: metadata.labels: Invalid value: "{}!": not a label'
        messages = {
            "quoted": f"failed to get policy from Data a: {canary('a quoted source, old')}",
            "present": invalid.format(canary("a failure message")),
            "past": invalid.format(canary("a failure message, old")),
            "typed": f"yaml: cannot unmarshal !!str `{canary('a YAML failure, old')}` into int",
        }
        held = config_map("failed", {"a": canary("a failure message")})
        source = self.fleet.source("failed", [held], kind="Secret")
        for name, message in messages.items():
            profile = self.fleet.profile(name, policyRefs=[source.reference])
            deployed = self.fleet.deploy(profile, self.edge)
            feature = {"featureID": "Resources", "status": "Failed", "failureMessage": message}
            status = {"featureSummaries": [feature], "failureMessage": message}
            self.fleet.api.set_status(deployed.summary, status)
        cluster = {key: self.edge.object[key] for key in ("apiVersion", "kind")}
        cluster |= {"namespace": "fleet", "name": "edge"}
        message = invalid.format(canary("a liveness condition, old"))
        condition = {"type": "Addons:all", "status": "False", "message": message}
        result = {"clusterInfo": {"cluster": cluster}, "conditions": [condition]}
        check = ref(LIB, "ClusterHealthCheck", "addons")
        self.fleet.api.apply({**check, "status": {"clusterCondition": [result]}})

    def dry_run_report(self) -> None:
        canary = self.canary

        def entry(kind: str, action: str, message: str) -> Object:
            resource = {"version": "v1", "kind": kind, "namespace": "shop", "name": action.lower()}
            return {"action": action, "resource": resource, "message": message}

        new, kept = canary("a ClusterReport"), canary("a ClusterReport, context")
        source = self.fleet.source(
            "preview", [config_map("update", {"a": new, "other": kept})], kind="Secret"
        )
        profile = self.fleet.profile("preview", source, syncMode="DryRun")
        self.fleet.deploy(profile, self.edge)
        packed = [canary.encoded(f"a ClusterReport's Secret, {n}") for n in ("old", "new", "same")]
        old, values = canary("a ClusterReport, old"), canary("a ClusterReport's values, old")
        refusal = f'Invalid value: "{canary("a ClusterReport refusal, old")}"'
        release = {"chartName": "x", "releaseNamespace": "shop", "action": "Update Values"}
        report = ref(CONFIG, "ClusterReport", "preview--sveltos--edge", "fleet")
        report["metadata"]["ownerReferences"] = [profile.owner_reference]
        report["spec"] = {"clusterNamespace": "fleet", "clusterName": "edge"}
        report["status"] = {
            "resourceReports": [
                entry("Secret", "Update", _diff("Secret", "a", *packed)),
                entry("ConfigMap", "Update", _diff("ConfigMap", "a", old, new, kept)),
                entry("ConfigMap", "Error", refusal),
            ],
            "releaseReports": [{**release, "message": _diff("values", "a", values, new, kept)}],
        }
        self.fleet.api.apply(report)

    def bundles(self) -> None:
        """Those of a summary that is gone, so they are leftovers and prune shows them."""
        self.fleet.cluster("pulled", pull=True, api=self.edge.api)
        metadata = {
            "labels": {f"{PULL}clustername": "pulled", f"{PULL}requestorkind": "ClusterSummary"},
            "annotations": {f"{PULL}requestorname": "gone-sveltos-pulled"},
        }
        manifests = {
            "ConfigMap": secret("bundled", {"a": self.canary("a bundle")}),
            "Secret": config_map("bundled", {"a": self.canary("a bundle of a Secret source")}),
        }
        for origin, manifest in manifests.items():
            bundle = ref(LIB, "ConfigurationBundle", f"config-{origin.lower()}", "fleet")
            bundle["metadata"] |= metadata
            bundle["spec"] = {"resources": [yaml.dump(manifest)], "referencedObjectKind": origin}
            self.fleet.api.apply(bundle)

    def kubeconfigs(self) -> None:
        canary, closed = self.canary, f"127.0.0.1:{free_port()}"

        def edited(user: Object, **cluster: str) -> str:
            kubeconfig = self.edge.api.kubeconfig()
            kubeconfig["users"][0]["user"] = user
            kubeconfig["clusters"][0]["cluster"] |= cluster
            return str(yaml.dump(kubeconfig))

        key = {"client-certificate-data": b64("x"), "client-key-data": canary.encoded("a key")}
        program = {"command": "login", "args": [canary("an exec argument")]}
        texts = {
            "token": edited({"token": canary("a kubeconfig's token")}),
            "key": edited(key),
            "url": edited({}, server=f"https://u:{canary('a server URL')}@{closed}"),
            "proxy": edited({}, **{"proxy-url": f"http://u:{canary('a proxy URL')}@{closed}"}),
            "exec": edited({"exec": program}),
            "broken": f"users: [{{user: {{token: *{canary('a broken kubeconfig')}}}}}]",
        }
        for name, text in texts.items():
            self.fleet.cluster(name, api=self.edge.api)
            data = {"kubeconfig": text}
            self.fleet.api.apply(secret(f"{name}-sveltos-kubeconfig", data, "fleet"))
