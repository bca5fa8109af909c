"""Writes snapshots for --from, so that a fleet of any size needs no server."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from .api import Object, ref
from .crds import CONFIG
from .deploy import FIELD_MANAGER, content_hash, release_secret
from .fleet import chart_entry
from .model import SVELTOS, Release, timestamp
from .sources import cluster, pointer, profile

EDITOR: Object = {"manager": "kubectl-edit", "operation": "Update", "time": timestamp()}


def deployed(wanted: Object, source: Object, *writers: Object, **changes: object) -> Object:
    """`wanted` as it stands once the profile web has deployed it and `writers` changed it."""
    stamps = {
        "hash": content_hash(wanted),
        "reference-kind": source["kind"],
        "reference-namespace": source["metadata"]["namespace"],
        "reference-name": source["metadata"]["name"],
        "owner-kind": "ClusterProfile",
        "owner-name": "web",
    }
    own = {"manager": FIELD_MANAGER, "operation": "Apply", "fieldsV1": {"f:metadata": {}}}
    metadata = {
        **wanted["metadata"],
        "labels": {f"{SVELTOS}reason": "Resources"},
        "annotations": {SVELTOS + key: value for key, value in stamps.items()},
        "managedFields": [own, *writers],
    }
    return {**wanted, **changes, "metadata": metadata}


def _summary(name: str, spec: Object, kinds: list[str]) -> Object:
    summary = ref(CONFIG, "ClusterSummary", f"web-sveltos-{name}", "fleet")
    summary["metadata"] |= {
        "labels": {f"{SVELTOS}cluster-profile-name": "web"},
        "ownerReferences": [{"apiVersion": CONFIG, "kind": "ClusterProfile", "name": "web"}],
    }
    target = {"clusterNamespace": "fleet", "clusterName": name, "clusterType": "Sveltos"}
    features = ["Resources", "Helm"] if spec["helmCharts"] else ["Resources"]
    done = {"status": "Provisioned", "lastAppliedTime": timestamp()}
    status = {
        "featureSummaries": [{"featureID": feature, **done} for feature in features],
        "deployedGVKs": [{"featureID": "Resources", "deployedGroupVersionKind": kinds}],
        "helmReleaseSummaries": [{**chart, "status": "Managing"} for chart in spec["helmCharts"]],
    }
    return {**summary, "spec": {**target, "clusterProfileSpec": spec}, "status": status}


def _configuration(name: str, objects: list[Object], releases: Sequence[Release]) -> Object:
    resources = [
        {"group": group, "version": version, "kind": obj["kind"]}
        | {key: obj["metadata"][key] for key in ("namespace", "name")}
        for obj in objects
        for group, _, version in [obj["apiVersion"].rpartition("/")]
    ]
    features = [{"featureID": "Resources", "resources": resources}]
    if charts := [{"releaseName": each.name, "namespace": each.namespace} for each in releases]:
        features.append({"featureID": "Helm", "charts": charts})
    record = ref(CONFIG, "ClusterConfiguration", f"sveltos--{name}", "fleet")
    labels = {f"{SVELTOS}cluster-name": name, f"{SVELTOS}cluster-type": "Sveltos"}
    record["metadata"]["labels"] = labels
    sections = [{"clusterProfileName": "web", "Features": features}]
    return {**record, "status": {"clusterProfileResources": sections}}


def write_snapshot(
    folder: Path,
    sources: Sequence[Object],
    live: Callable[[str], list[Object]],
    clusters: int = 1,
    releases: Sequence[Release] = (),
    **more_spec: object,
) -> Path:
    """One profile, web, on every cluster. `live` gives the objects of the cluster of that name."""
    charts = [chart_entry(release) for release in releases]
    web = profile(
        "web", policyRefs=[pointer(each) for each in sources], helmCharts=charts, **more_spec
    )
    web["spec"]["syncMode"] = "Continuous"
    members = {"management": [web, *sources]}
    matches: list[Object] = []
    for name in (f"edge-{number}" for number in range(clusters)):
        objects = live(name)
        types = {(obj["kind"], *obj["apiVersion"].rpartition("/")) for obj in objects}
        kinds = [f"{kind}.{version}.{group}" for kind, group, _, version in sorted(types)]
        ready: Object = {**cluster(name), "status": {"ready": True, "version": "v1.34.3"}}
        matches.append(
            {"apiVersion": ready["apiVersion"], "kind": ready["kind"], **ready["metadata"]}
        )
        members["management"] += [
            ready,
            _summary(name, web["spec"], kinds),
            _configuration(name, objects, releases),
        ]
        stored = [release_secret(release, 1) for release in releases]
        members[f"clusters/Sveltos/fleet/{name}"] = [*stored, *objects]
    web["status"] = {"matchingClusters": matches}
    for member, items in members.items():
        items.append(ref("v1", "Namespace", "kube-system"))
        items[-1]["metadata"]["uid"] = member
        path = folder / f"{member}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    index = {"version": 1, "members": {member: {"complete": True} for member in members}}
    (folder / "index.json").write_text(json.dumps(index))
    return folder
