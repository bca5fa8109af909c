"""Builds a Sveltos installation on real API servers, playing both its user and its controller."""

import json
from collections.abc import Sequence

import yaml

from .api import Api, Object, ref
from .controller import Deployment
from .crds import CAPI, CONFIG, LIB
from .model import (
    INSTALL_NAMESPACE,
    SVELTOS,
    VERSION,
    Cluster,
    Profile,
    Release,
    Source,
    timestamp,
)
from .objects import config_map, deployment, secret
from .servers import Servers, free_port

CONTROLLERS = (
    ("addon-controller", "addon-controller", "controller"),
    ("classifier", "classifier-manager", "manager"),
)


def chart_entry(release: Release) -> Object:
    return {
        "repositoryURL": release.repository,
        "repositoryName": "example",
        "chartName": release.chart,
        "chartVersion": release.version,
        "releaseName": release.name,
        "releaseNamespace": release.namespace,
        "helmChartAction": "Install",
        **({"values": yaml.dump(release.values)} if release.values else {}),
        **release.entry,
    }


class Fleet:
    def __init__(self, servers: Servers) -> None:
        self.servers = servers
        self.api = servers.get("management")
        self.agentless = False
        self._managed = 0

    def install(self, agentless: bool = False, arguments: Sequence[str] = ()) -> None:
        """The controllers' Deployments, from which the mode is read. May be called again."""
        self.agentless = agentless
        mode = f"--agent-in-mgmt-cluster={str(agentless).lower()}"
        for label, name, container in CONTROLLERS:
            image = f"docker.io/projectsveltos/{label}:{VERSION}"
            obj = deployment(name, INSTALL_NAMESPACE, 1, image)
            obj["metadata"]["labels"] = {"control-plane": label}
            obj["spec"]["template"]["spec"]["containers"][0] |= {
                "name": container,
                "args": ["--shard-key=", f"--version={VERSION}", mode, *arguments],
            }
            self.api.apply(obj)

    def cluster(
        self,
        name: str,
        namespace: str = "fleet",
        *,
        capi: bool = False,
        pull: bool = False,
        labels: Object | None = None,
        annotations: Object | None = None,
        spec: Object | None = None,
        api: Api | None = None,
        user: str = "admin",
        reachable: bool = True,
    ) -> Cluster:
        """Registers a ready cluster, by default on a server of its own. Its Secret holds `user`'s
        kubeconfig, which names a closed port unless `reachable`; a pull-mode one has no Secret."""
        if not api:
            self._managed += 1
            api = self.servers.get(f"managed-{self._managed}")
        if capi:
            obj = ref(CAPI, "Cluster", name, namespace)
            obj["status"] = {"initialization": {"controlPlaneInitialized": True}}
        else:
            obj = ref(LIB, "SveltosCluster", name, namespace)
            obj["status"] = {"ready": True, "connectionStatus": "Healthy", "version": "v1.34.3"}
        obj["metadata"] |= {"labels": labels or {}, "annotations": annotations or {}}
        obj["spec"] = dict(spec or {})
        if pull:
            obj["spec"]["pullMode"] = True
            obj["status"]["agentLastReportTime"] = timestamp()
        else:
            kubeconfig = api.kubeconfig(user)
            if not reachable:
                kubeconfig["clusters"][0]["cluster"]["server"] = f"https://127.0.0.1:{free_port()}"
            suffix, key = ("kubeconfig", "value") if capi else ("sveltos-kubeconfig", "kubeconfig")
            self.api.apply(secret(f"{name}-{suffix}", {key: json.dumps(kubeconfig)}, namespace))
        kind = "Capi" if capi else "Sveltos"
        return Cluster(name, namespace, kind, pull, api, self.api.apply(obj))

    def source(
        self,
        name: str,
        objects: Sequence[Object],
        namespace: str = "addons",
        *,
        kind: str = "ConfigMap",
        text: str | None = None,
        template: bool = False,
        local: bool = False,
    ) -> Source:
        """A ConfigMap or Secret holding `objects`, or holding `text` that renders to them."""
        data = {"content.yaml": yaml.dump_all(objects) if text is None else text}
        if kind == "Secret":
            obj = secret(name, data, namespace)
            obj["type"] = f"addons.{SVELTOS}cluster-profile"
        else:
            obj = config_map(name, data, namespace)
        if template:
            obj["metadata"]["annotations"] = {f"{SVELTOS}template": "ok"}
        return Source(self.api.apply(obj), list(objects), local)

    def edit(self, source: Source, objects: Sequence[Object]) -> None:
        """Changes what a plain source holds, without deploying it."""
        metadata = source.object["metadata"]
        edited = self.source(
            metadata["name"], objects, metadata["namespace"], kind=source.object["kind"]
        )
        source.object, source.objects = edited.object, edited.objects

    def profile(
        self,
        name: str,
        *contents: Source | Release | Object,
        namespace: str | None = None,
        metadata: Object | None = None,
        **spec: object,
    ) -> Profile:
        """A ClusterProfile, or with a namespace a Profile; other keywords go into its spec.
        Bare objects among `contents` are put into a source named like the profile."""
        sources = [each for each in contents if isinstance(each, Source)]
        releases = [each for each in contents if isinstance(each, Release)]
        if bare := [each for each in contents if isinstance(each, dict)]:
            sources.append(self.source(name, bare, namespace or "addons"))
        sections = {
            "policyRefs": [each.reference for each in sources if each.feature == "Resources"],
            "kustomizationRefs": [
                each.reference for each in sources if each.feature == "Kustomize"
            ],
            "helmCharts": [chart_entry(release) for release in releases],
        }
        obj = ref(CONFIG, "Profile" if namespace else "ClusterProfile", name, namespace)
        obj["metadata"] |= metadata or {}
        obj["spec"] = {
            "syncMode": "Continuous",
            "stopMatchingBehavior": "WithdrawPolicies",
            "tier": 100,
            **{key: value for key, value in sections.items() if value},
            **spec,
        }
        return Profile(self.api.apply(obj), sources, releases)

    def deploy(self, profile: Profile, cluster: Cluster) -> Deployment:
        """Deploys and records it. A profile with no selector gains the cluster in clusterRefs."""
        spec = self.api.get(profile.object)["spec"]
        target = {key: cluster.object[key] for key in ("apiVersion", "kind")}
        target |= {"namespace": cluster.namespace, "name": cluster.name}
        listed = spec.get("clusterRefs", [])
        if not {"clusterSelector", "setRefs"} & spec.keys() and target not in listed:
            self.api.patch(profile.object, {"spec": {"clusterRefs": [*listed, target]}}, "harness")
        deployed = Deployment(self.api, self.agentless, profile, cluster)
        deployed.run()
        return deployed
