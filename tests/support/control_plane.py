"""A Karmada control plane in memory, as its controllers leave it, to edit and then save."""

import copy
import json
from pathlib import Path

from .api import Object, ref
from .crds import KARMADA
from .karmada import BINDING, MEMBERS
from .members import MANAGER, POLICY
from .objects import deployment

# Minutes past nine. The snapshot is taken at NOW.
SETTLED, LONG_AGO, LATELY, NOW = 0, 10, 29, 30
CLAIM = {
    "propagationpolicy.karmada.io/namespace": "shop",
    "propagationpolicy.karmada.io/name": "web",
}
RECORDS = {
    "OverridePolicy": "policy.karmada.io/applied-overrides",
    "ClusterOverridePolicy": "policy.karmada.io/applied-cluster-overrides",
}


def _time(minute: float) -> str:
    return f"2026-03-02T09:{int(minute):02}:{int(minute % 1 * 60):02}Z"


def wrote(obj: Object, minute: float, manager: str = "kubectl", part: str = "spec") -> Object:
    entry = {"manager": manager, "operation": "Update", "time": _time(minute)}
    entry |= {"subresource": "status"} if part == "status" else {}
    entries = obj["metadata"].setdefault("managedFields", [])
    entries.append(entry | {"fieldsV1": {f"f:{part}": {}}})
    return obj


def replace(path: str, value: object) -> Object:
    return {"plaintext": [{"path": path, "operator": "replace", "value": value}]}


class ControlPlane:
    """The policy `web` has put one template into both members, where it works."""

    def __init__(self, template: Object | None = None) -> None:
        self.template = wrote(copy.deepcopy(template or deployment("web")), SETTLED)
        self.template["metadata"] |= {"annotations": dict(CLAIM), "labels": {"app": "web"}}
        if "spec" in self.template:
            self.template["metadata"]["generation"] = 2
        self.selector = {key: self.template[key] for key in ("apiVersion", "kind")}
        self.selector |= {key: self.template["metadata"][key] for key in ("namespace", "name")}
        self.members = {name: self._member(name) for name in (*MEMBERS, "spare")}
        self.policy = wrote(ref(POLICY, "PropagationPolicy", "web", "shop"), SETTLED)
        copied = {
            "placement": {"clusterAffinity": {"clusterNames": list(MEMBERS)}},
            "schedulerName": "default-scheduler",
            "conflictResolution": "Abort",
        }
        self.policy["spec"] = {"resourceSelectors": [dict(self.selector)], **copy.deepcopy(copied)}
        self.binding = self._binding(copied)
        self.works = {name: self._work(name) for name in MEMBERS}
        self.objects = [self.template, self.policy, self.binding]
        self.objects += [*self.members.values(), *self.works.values()]

    def _member(self, name: str) -> Object:
        member = wrote(ref("cluster.karmada.io/v1alpha1", "Cluster", name), SETTLED)
        member["metadata"]["labels"] = {"member": name}
        return member | {"status": {"conditions": [{"type": "Ready", "status": "True"}]}}

    def _binding(self, copied: Object) -> Object:
        name = f"{self.selector['name']}-{self.selector['kind']}".lower()
        binding = wrote(ref(BINDING, "ResourceBinding", name, "shop"), SETTLED, MANAGER)
        binding["metadata"] |= {"annotations": dict(CLAIM), "generation": 2}
        share: Object = {"replicas": 2} if self.selector["kind"] == "Deployment" else {}
        clusters = [{"name": member, **share} for member in MEMBERS]
        binding["spec"] = {"resource": self.selector, "clusters": clusters, **share, **copied}
        items = [{"clusterName": each, "applied": True, "health": "Healthy"} for each in MEMBERS]
        binding["status"] = {
            "schedulerObservedGeneration": 2,
            "conditions": [{"type": "Scheduled", "status": "True"}],
            "aggregatedStatus": items,
        }
        return binding

    def _work(self, member: str) -> Object:
        name = self.binding["metadata"]["name"]
        work = ref("work.karmada.io/v1alpha1", "Work", name, f"karmada-es-{member}")
        work["metadata"]["annotations"] = {
            "resourcebinding.karmada.io/namespace": "shop",
            "resourcebinding.karmada.io/name": name,
        }
        manifest = copy.deepcopy(self.template)
        if generation := manifest["metadata"].pop("generation", None):
            stamp = {"resourcetemplate.karmada.io/generation": str(generation)}
            manifest["metadata"]["annotations"] |= stamp
        work["spec"] = {"workload": {"manifests": [manifest]}}
        return wrote(wrote(work, SETTLED, MANAGER), SETTLED, MANAGER, "status")

    def manifest(self, member: str) -> Object:
        manifest: Object = self.works[member]["spec"]["workload"]["manifests"][0]
        return manifest

    def report(self, member: str, status: Object) -> None:
        self.binding["status"]["aggregatedStatus"][MEMBERS.index(member)]["status"] = status

    def add(self, obj: Object) -> Object:
        self.objects.append(obj)
        return obj

    def override(
        self, overriders: Object, minute: float = SETTLED, kind: str = "OverridePolicy"
    ) -> Object:
        """Adds the policy `tune`, for the member `two`."""
        policy = ref(POLICY, kind, "tune", "shop" if kind == "OverridePolicy" else None)
        target = {"labelSelector": {"matchLabels": {"member": "two"}}}
        rules = [{"targetCluster": target, "overriders": overriders}]
        policy["spec"] = {"resourceSelectors": [dict(self.selector)], "overrideRules": rules}
        return self.add(wrote(policy, minute))

    def record(self, overriders: Object, kind: str = "OverridePolicy") -> None:
        """Notes `tune` on the Work of `two`, and leaves the manifest to the caller."""
        entries = [{"policyName": "tune", "overriders": overriders}]
        self.works["two"]["metadata"]["annotations"][RECORDS[kind]] = json.dumps(entries)

    def release(self) -> None:
        """What Karmada does when the policy is deleted."""
        self.objects.remove(self.policy)
        for obj in (self.template, self.binding):
            obj["metadata"]["annotations"] = {}
        self.template["metadata"]["generation"] += 1

    def save(self, folder: Path) -> Path:
        folder.mkdir(exist_ok=True)
        items = [*self.objects, *KARMADA, ref("v1", "Namespace", "shop")]
        listing = {"apiVersion": "v1", "kind": "List", "items": items}
        (folder / "management.json").write_text(json.dumps(listing))
        index = {"version": 1, "takenAt": _time(NOW), "members": {"management": {"complete": True}}}
        (folder / "index.json").write_text(json.dumps(index))
        return folder
