"""The hash of a feature's inputs that Sveltos v1.14 records, for profiles of the plainer sort."""

import base64
import hashlib
import json

import yaml

from .api import Api, Object, b64, ref
from .crds import FLUX

POLICY_FIELDS = ("namespace", "name", "kind", "path", "deploymentType", "optional", "tier")
CHART_FIELDS = (
    *("repositoryURL", "repositoryName", "chartName", "chartVersion", "releaseName"),
    *("releaseNamespace", "values", "helmChartAction"),
)
TARGET_FIELDS = ("version", "group", "kind", "namespace", "name")
UNMODELLED = ("templateResourceRefs", "patchesFrom", "driftExclusions", "validateHealths")
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


class Unmodelled(Exception):
    pass


def _go_json(value: object) -> str:
    text = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
    return text.translate({ord(c): f"\\u{ord(c):04x}" for c in "<>&"})


def _digest(value: object) -> str:
    return hashlib.sha256(_go_json(value).encode()).hexdigest()


def _struct(entry: Object, fields: tuple[str, ...]) -> Object:
    if any(value and key not in fields for key, value in entry.items()):
        raise Unmodelled
    return {key: entry[key] for key in fields if entry.get(key)}


def _literals(texts: Object, encoded: bool = False) -> str:
    values = [texts[key] for key in sorted(texts) if key != LAST_APPLIED]
    if encoded:
        listed = (", ".join(map(str, base64.b64decode(value))) for value in values)
        return "".join(f"[]uint8{{{each}}}" for each in listed)
    return "".join(json.dumps(value, ensure_ascii=False).replace("*", "&") for value in values)


def _revision(source: Object) -> str:
    return str(source.get("status", {}).get("artifact", {}).get("revision", ""))


def _policies(hub: Api, entries: list[Object]) -> str:
    structs = [_struct(entry, POLICY_FIELDS) for entry in entries]
    structs.sort(key=lambda entry: (entry["kind"], entry.get("namespace", ""), entry["name"]))
    text = _digest(structs)
    for entry in structs:
        version = "v1" if entry["kind"] in ("ConfigMap", "Secret") else FLUX
        if "namespace" not in entry:
            raise Unmodelled
        if source := hub.find(ref(version, entry["kind"], entry["name"], entry["namespace"])):
            text += _revision(source) + _literals(source["metadata"].get("annotations", {}))
            text += _literals(source.get("data", {}), entry["kind"] == "Secret")
            text += _literals(source.get("binaryData", {}), True) + str(entry.get("tier", 0))
    return text


def _charts(hub: Api, entries: list[Object]) -> str:
    if len(entries) != 1:
        raise Unmodelled
    text = _digest(_struct(entries[0], CHART_FIELDS))
    scheme, _, place = entries[0]["repositoryURL"].partition("://")
    if scheme == "gitrepository":
        namespace, name, path = place.split("/", 2)
        source = hub.find(ref(FLUX, "GitRepository", name, namespace)) or {}
        text += _revision(source) + path if "artifact" in source.get("status", {}) else ""
    values = yaml.safe_load(entries[0].get("values") or "{}")
    return text + ("null\n" if values is None else str(yaml.dump(values)))


def input_hash(hub: Api, spec: Object, feature: str) -> str | None:
    """None for what is not modelled. Patches must come rendered."""
    if feature == "Kustomize" or spec["syncMode"] != "Continuous":
        return None
    entries = spec.get("helmCharts" if feature == "Helm" else "policyRefs", [])
    if any(spec.get(key) for key in UNMODELLED) or "{{" in str([entries, spec.get("patches")]):
        return None
    try:
        patches = [
            {"patch": patch["patch"], "target": _struct(patch.get("target", {}), TARGET_FIELDS)}
            for patch in spec.get("patches", [])
        ]
        own = (_charts if feature == "Helm" else _policies)(hub, entries)
    except Unmodelled:
        return None
    settings = (spec.get("reloader", False), spec["tier"], spec.get("continueOnConflict", False))
    text = "Continuous" + "".join(map(json.dumps, settings)) + (_digest(patches) if patches else "")
    return b64(hashlib.sha256((text + own).encode()).digest())
