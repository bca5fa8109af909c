"""One pass of the Sveltos controller over a profile and a cluster, less its pruning."""

import hashlib
import json

import yaml

from .api import Api, Object, b64, ref
from .crds import CONFIG, LIB
from .deploy import CONTROLLER, apply_source, install_release
from .input_hash import input_hash
from .model import (
    DRIFT_MODE,
    INSTALL_NAMESPACE,
    SVELTOS,
    VERSION,
    Cluster,
    Profile,
    Release,
    timestamp,
)
from .objects import config_map

WATCHED_SECTIONS = {"Resources": "resources", "Kustomize": "kustomizeResources"}


def _identity(obj: Object) -> Object:
    group, _, version = obj["apiVersion"].rpartition("/")
    names = {key: obj["metadata"][key] for key in ("namespace", "name") if key in obj["metadata"]}
    return {"group": group, "version": version, "kind": obj["kind"], **names}


def _watched(obj: Object) -> Object:
    ignored = f"{SVELTOS}driftDetectionIgnore" in obj["metadata"].get("annotations", {})
    return {**_identity(obj), "ignoreForConfigurationDrift": ignored}


def _release_summary(release: Release) -> Object:
    return {
        "releaseName": release.name,
        "releaseNamespace": release.namespace,
        "chartName": release.chart,
        "chartVersion": release.version,
        "repoURL": release.repository,
        "status": "Managing",
        "valuesHash": b64(hashlib.sha256(yaml.dump(release.values).encode()).digest()),
    }


class Deployment:
    """A profile on a cluster. `summary` addresses its ClusterSummary, and `resource_summary` on
    `resource_summary_api` the ResourceSummary that the controller would read."""

    def __init__(self, hub: Api, agentless: bool, profile: Profile, cluster: Cluster) -> None:
        self.hub, self.agentless, self.profile, self.cluster = hub, agentless, profile, cluster
        prefix = "p--" if profile.kind == "Profile" else ""
        self.name = f"{prefix}{profile.name}-{cluster.type.lower()}-{cluster.name}"
        self.summary = ref(CONFIG, "ClusterSummary", self.name, cluster.namespace)
        in_hub = agentless or cluster.pull
        bare = agentless and not cluster.pull
        self.resource_summary_api = hub if in_hub else cluster.api
        self.resource_summary = ref(
            LIB,
            "ResourceSummary",
            self.name if bare else f"{cluster.namespace}--{self.name}",
            cluster.namespace if in_hub else INSTALL_NAMESPACE,
        )
        self._labels = {
            f"{SVELTOS}cluster-name": cluster.name,
            f"{SVELTOS}cluster-type": cluster.type,
        }

    def run(self) -> None:
        """Deploys what the profile and its sources now hold. What left them stays behind."""
        self.profile.object = self.hub.get(self.profile.object)
        sent: dict[str, list[Object]] = {}
        for source in self.profile.sources:
            api = self.hub if source.local else self.cluster.api
            objects = apply_source(api, self.cluster, self.profile, source)
            sent.setdefault(source.feature, []).extend(objects)
        for release in self.profile.releases:
            if not release.by_helm:
                install_release(self.cluster.api, release)
        self._record_match()
        self._record_summary(sent)
        self._record_configuration(sent)
        if self.profile.spec["syncMode"] == DRIFT_MODE:
            self._record_watches(sent)

    def set_feature(self, feature: str, **fields: object) -> None:
        """Edits one entry of featureSummaries, such as status="Failed"; None removes a key."""
        entries = self.hub.get(self.summary)["status"]["featureSummaries"]
        edited = [{**e, **fields} if e["featureID"] == feature else e for e in entries]
        kept = [{key: value for key, value in e.items() if value is not None} for e in edited]
        self.hub.set_status(self.summary, {"featureSummaries": kept})

    def report_drift(self, flag: str = "resourcesChanged") -> Object:
        """Raises a flag on the ResourceSummary, as the drift agent does."""
        return self.resource_summary_api.set_status(self.resource_summary, {flag: True})

    def _record_match(self) -> None:
        match = {key: self.cluster.object[key] for key in ("apiVersion", "kind")}
        match |= {"namespace": self.cluster.namespace, "name": self.cluster.name}
        matches = self.profile.object.get("status", {}).get("matchingClusters", [])
        if match not in matches:
            self.hub.set_status(self.profile.object, {"matchingClusters": [*matches, match]})

    def _record_summary(self, sent: dict[str, list[Object]]) -> None:
        label = "profile-name" if self.profile.kind == "Profile" else "cluster-profile-name"
        own = self.profile.object["metadata"]
        metadata = {
            **self.summary["metadata"],
            "labels": {**own.get("labels", {}), **self._labels, SVELTOS + label: self.profile.name},
            "annotations": own.get("annotations", {}),
            "ownerReferences": [self.profile.owner_reference],
            "finalizers": ["clustersummaryfinalizer.projectsveltos.io"],
        }
        spec = {
            "clusterNamespace": self.cluster.namespace,
            "clusterName": self.cluster.name,
            "clusterType": self.cluster.type,
            "clusterProfileSpec": self.profile.spec,
        }
        live = self.hub.apply({**self.summary, "metadata": metadata, "spec": spec}, CONTROLLER)
        # The list of kinds only ever grows.
        kinds = {
            entry["featureID"]: entry["deployedGroupVersionKind"]
            for entry in live.get("status", {}).get("deployedGVKs", [])
        }
        for feature, objects in sent.items():
            new = ["{kind}.{version}.{group}".format(**_identity(obj)) for obj in objects]
            kinds[feature] = list(dict.fromkeys(kinds.get(feature, []) + new))
        # Too short for a real hash, so that the plugin draws nothing from it.
        opaque = b64(hashlib.sha1(json.dumps([spec, sent]).encode()).digest())

        def done(feature: str) -> Object:
            recorded = input_hash(self.hub, live["spec"]["clusterProfileSpec"], feature) or opaque
            return {"status": "Provisioned", "hash": recorded, "lastAppliedTime": timestamp()}

        features = [*sent, "Helm"] if self.profile.releases else list(sent)
        status = {
            "dependencies": "no dependencies",
            "featureSummaries": [{"featureID": feature, **done(feature)} for feature in features],
            "deployedGVKs": [
                {"featureID": feature, "deployedGroupVersionKind": listed}
                for feature, listed in kinds.items()
            ],
            "helmReleaseSummaries": [_release_summary(each) for each in self.profile.releases],
        }
        self.hub.set_status(self.summary, {key: value or None for key, value in status.items()})

    def _record_configuration(self, sent: dict[str, list[Object]]) -> None:
        def resource(obj: Object) -> Object:
            where = obj["metadata"]["annotations"][f"{SVELTOS}deploymenttype"]
            return {**_identity(obj), "deploymentType": where, "lastAppliedTime": timestamp()}

        features: list[Object] = [
            {"featureID": feature, "resources": [resource(obj) for obj in objects]}
            for feature, objects in sent.items()
        ]
        if charts := [
            {
                "repoURL": release.repository,
                "releaseName": release.name,
                "namespace": release.namespace,
                "chartVersion": release.version,
                "appVersion": release.version,
                "lastAppliedTime": timestamp(),
            }
            for release in self.profile.releases
        ]:
            features.append({"featureID": "Helm", "charts": charts})

        name = f"{self.cluster.type.lower()}--{self.cluster.name}"
        record = ref(CONFIG, "ClusterConfiguration", name, self.cluster.namespace)
        old = self.hub.find(record) or record
        owner, owners = self.profile.owner_reference, old["metadata"].get("ownerReferences", [])
        record["metadata"]["ownerReferences"] = owners if owner in owners else [*owners, owner]
        record["metadata"]["labels"] = self._labels
        stem = "profile" if self.profile.kind == "Profile" else "clusterProfile"
        sections = old.get("status", {}).get(f"{stem}Resources", [])
        others = [section for section in sections if section[f"{stem}Name"] != self.profile.name]
        ours = {f"{stem}Name": self.profile.name, "Features": features}
        self.hub.apply({**record, "status": {f"{stem}Resources": [*others, ours]}}, CONTROLLER)

    def _record_watches(self, sent: dict[str, list[Object]]) -> None:
        metadata = dict(self.resource_summary["metadata"])
        metadata["annotations"] = {
            f"{SVELTOS}cluster-summary-name": self.name,
            f"{SVELTOS}cluster-summary-namespace": self.cluster.namespace,
        }
        record = {**self.resource_summary, "metadata": metadata}
        # The mirror of a pull-mode cluster has neither labels nor a spec.
        if not self.cluster.pull:
            metadata["labels"] = {
                f"version.{SVELTOS}clustername": self.cluster.name,
                f"version.{SVELTOS}clustertype": self.cluster.type.lower(),
            }
            record["spec"] = self._watch_list(sent)
        self.resource_summary_api.apply(record, CONTROLLER)
        if self.resource_summary_api is not self.hub:
            version = config_map("drift-detection-version", {"version": VERSION}, INSTALL_NAMESPACE)
            self.cluster.api.apply(version, CONTROLLER)

    def _watch_list(self, sent: dict[str, list[Object]]) -> Object:
        spec = {
            WATCHED_SECTIONS[feature]: [
                _watched(obj)
                for obj in objects
                if obj["metadata"]["annotations"][f"{SVELTOS}deploymenttype"] == "Remote"
            ]
            for feature, objects in sent.items()
        }
        spec["chartResources"] = [
            {
                "chartName": release.chart,
                "releaseName": release.name,
                "releaseNamespace": release.namespace,
                "group": [_watched(obj) for obj in release.objects],
            }
            for release in self.profile.releases
        ]
        spec["patches"] = [
            {"patch": f"- op: remove\n  path: {path}", "target": exclusion.get("target")}
            for exclusion in self.profile.spec.get("driftExclusions", [])
            for path in exclusion["paths"]
        ]
        return {key: value for key, value in spec.items() if value}
