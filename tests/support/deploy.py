"""Writes objects into a cluster the way Sveltos v1.14 and its Helm library do."""

import copy
import gzip
import hashlib
import json

import yaml

from .api import Api, Object, b64, ref
from .model import SVELTOS, Cluster, Profile, Release, Source, timestamp

FIELD_MANAGER = "application/apply-patch"
CONTROLLER = "manager"


def content_hash(obj: Object) -> str:
    """The projectsveltos.io/hash stamp: SHA-256 of the object as Go writes JSON."""
    whole = json.loads(
        json.dumps(obj), parse_float=lambda s: int(float(s)) if s.endswith(".0") else float(s)
    )
    text = json.dumps(whole, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    escaped = text.translate({ord(c): f"\\u{ord(c):04x}" for c in "<>&\u2028\u2029"})
    return f"sha256:{hashlib.sha256(escaped.encode()).hexdigest()}"


def _placed(api: Api, obj: Object, default_namespace: str) -> Object:
    obj = copy.deepcopy(obj)
    if api.is_namespaced(obj):
        obj["metadata"].setdefault("namespace", default_namespace)
    else:
        obj["metadata"].pop("namespace", None)
    return obj


def _stamp(obj: Object, labels: Object, annotations: Object) -> None:
    for key, stamps in (("labels", labels), ("annotations", annotations)):
        obj["metadata"][key] = {**(obj["metadata"].get(key) or {}), **stamps}


def apply_source(api: Api, cluster: Cluster, profile: Profile, source: Source) -> list[Object]:
    """Returns the objects as they were sent."""
    reference, sent = source.reference, []
    for wanted in source.objects:
        obj = _placed(api, wanted, "default")
        stamps = {
            "hash": content_hash(obj),
            "reference-kind": reference["kind"],
            "reference-namespace": reference["namespace"],
            "reference-name": reference["name"],
            "reference-tier": "100",
            "owner-kind": profile.kind,
            "owner-name": profile.name,
            "owner-tier": str(profile.spec["tier"]),
            "clustersummary": f"{cluster.type.lower()}-{cluster.namespace}-{cluster.name}",
            "deploymenttype": reference["deploymentType"],
        }
        _stamp(
            obj, {f"{SVELTOS}reason": source.feature}, {SVELTOS + k: v for k, v in stamps.items()}
        )
        _stamp(obj, profile.spec.get("extraLabels", {}), profile.spec.get("extraAnnotations", {}))
        if obj["kind"] == "CustomResourceDefinition":
            _put_definition(api, obj)
        else:
            api.apply(obj, FIELD_MANAGER)
        sent.append(obj)
    return sent


def _put_definition(api: Api, definition: Object) -> None:
    """Sveltos creates or replaces CRDs, where it applies all else."""
    path, query = api.path(definition), f"?fieldManager={CONTROLLER}"
    if live := api.find(definition):
        definition["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"]
        api.request("PUT", path + query, definition)
    else:
        api.request("POST", path.rpartition("/")[0] + query, definition)


def install_release(api: Api, release: Release) -> None:
    """Applies the manifest and stores it as the release's next revision."""
    owner = {
        "meta.helm.sh/release-name": release.name,
        "meta.helm.sh/release-namespace": release.namespace,
    }
    for wanted in release.objects:
        obj = _placed(api, wanted, release.namespace)
        _stamp(obj, {"app.kubernetes.io/managed-by": "Helm"}, owner)
        api.apply(obj, CONTROLLER)
    earlier = [
        stored
        for stored in api.items("v1", "Secret", release.namespace)
        if stored["metadata"]["name"].startswith(f"sh.helm.release.v1.{release.name}.v")
    ]
    for stored in earlier:
        api.patch(stored, {"metadata": {"labels": {"status": "superseded"}}}, CONTROLLER)
    api.apply(release_secret(release, len(earlier) + 1), CONTROLLER)


def release_secret(release: Release, revision: int, status: str = "deployed") -> Object:
    def path(obj: Object) -> str:
        return f"{release.name}/templates/{obj['kind'].lower()}.yaml"

    chart = {"name": release.name, "version": release.version, "appVersion": release.version}
    chart |= release.metadata
    record = {
        "name": release.name,
        "namespace": release.namespace,
        "version": revision,
        "apply_method": "ssa",
        "info": {"first_deployed": timestamp(), "last_deployed": timestamp(), "status": status},
        "chart": {"metadata": {"apiVersion": "v2", **chart}},
        "config": release.values,
        "manifest": "".join(f"---\n# Source: {path(o)}\n{yaml.dump(o)}\n" for o in release.objects),
        "hooks": [
            {
                "name": hook["metadata"]["name"],
                "kind": hook["kind"],
                "path": path(hook),
                "manifest": yaml.dump(hook),
                "events": ["pre-install", "pre-upgrade"],
            }
            for hook in release.hooks
        ],
    }
    stored = ref(
        "v1", "Secret", f"sh.helm.release.v1.{release.name}.v{revision}", release.namespace
    )
    labels = {"owner": "helm", "name": release.name, "status": status, "version": str(revision)}
    stored["metadata"]["labels"] = labels
    payload = b64(b64(gzip.compress(json.dumps(record).encode(), mtime=0)))
    return {**stored, "type": "helm.sh/release.v1", "data": {"release": payload}}
