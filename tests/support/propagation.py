"""A Karmada control plane whose controllers have caught up, as objects for a snapshot or server."""

import copy
import json
from pathlib import Path

from .api import Api, Object, ref
from .karmada import BINDING
from .members import POLICY

MEMBERS = ("one", "two", "three")
SERVED = {"v1": "ConfigMap Secret Service", "apps/v1": "Deployment", "example.com/v1": "Widget"}
DEFAULTS = {"schedulerName": "default-scheduler", "conflictResolution": "Abort"}


def on(*members: str) -> Object:
    return {"clusterAffinity": {"clusterNames": list(members)}}


def selecting(template: Object) -> Object:
    kind = {key: template[key] for key in ("apiVersion", "kind")}
    return {**kind, "name": template["metadata"]["name"]}


def policy(template: Object, placement: Object, name: str = "", **spec: object) -> Object:
    head = ref(POLICY, "PropagationPolicy", name or template["metadata"]["name"], "shop")
    selectors = [selecting(template)]
    return {**head, "spec": {"resourceSelectors": selectors, "placement": placement, **spec}}


def override(template: Object, member: str, operator: str, path: str, value: object) -> Object:
    patch = {"operator": operator, "path": path, "value": value}
    rule = {"targetCluster": {"clusterNames": [member]}, "overriders": {"plaintext": [patch]}}
    spec = {"resourceSelectors": [selecting(template)], "overrideRules": [rule]}
    return {**ref(POLICY, "OverridePolicy", "local", "shop"), "spec": spec}


def _cluster(name: str) -> Object:
    served = [
        {"groupVersion": version, "resources": [{"kind": kind} for kind in kinds.split()]}
        for version, kinds in SERVED.items()
    ]
    status = {"apiEnablements": served, "conditions": [{"type": "Ready", "status": "True"}]}
    return {**ref("cluster.karmada.io/v1alpha1", "Cluster", name), "status": status}


class Plane:
    """With an `api`, each object is also applied there, and Works get the server's defaults."""

    def __init__(self, api: Api | None = None) -> None:
        self.api = api
        self.objects: list[Object] = []
        self.members = {name: self.add(_cluster(name)) for name in MEMBERS}
        self.works: dict[tuple[str, str], Object] = {}

    def add(self, obj: Object) -> Object:
        self.objects.append(self.api.apply(obj) if self.api else copy.deepcopy(obj))
        return self.objects[-1]

    def propagate(
        self, template: Object, by: Object | None, shares: dict[str, int], **spec: object
    ) -> Object:
        """Gives the binding. Without a policy, `spec` says what takes the template along."""
        stored = self.add(template)
        name = template["metadata"]["name"]
        binding = ref(BINDING, "ResourceBinding", f"{name}-{template['kind']}".lower(), "shop")
        binding["spec"] = {"resource": {**selecting(template), "namespace": "shop", "uid": name}}
        binding["spec"] |= spec
        if by:
            self._claim(stored, binding, by, shares)
        for member, share in shares.items():
            self.dispatch(stored, member, share, binding)
        scheduled = {"type": "Scheduled", "status": "True"}
        binding["status"] = {"schedulerObservedGeneration": 1, "conditions": [scheduled]}
        return self.add(binding)

    def _claim(self, stored: Object, binding: Object, by: Object, shares: dict[str, int]) -> None:
        prefix = "propagationpolicy.karmada.io/"
        claim = {prefix + key: by["metadata"][key] for key in ("namespace", "name")}
        stored["metadata"].setdefault("annotations", {}).update(claim)
        if self.api:
            self.api.patch(stored, {"metadata": {"annotations": claim}}, "controller-manager")
        spec = {**DEFAULTS, **copy.deepcopy(by["spec"])}
        self.add({**by, "spec": spec})
        applied = {"policy.karmada.io/applied-placement": json.dumps(spec["placement"])}
        binding["metadata"]["annotations"] = claim | applied
        own = ("resourceSelectors", "activationPreference")
        binding["spec"] |= {key: value for key, value in spec.items() if key not in own}
        binding["spec"]["clusters"] = [{"name": m, "replicas": n} for m, n in shares.items()]
        binding["spec"]["replicas"] = stored.get("spec", {}).get("replicas", 0)

    def dispatch(self, stored: Object, member: str, share: int, binding: Object | None) -> None:
        name = stored["metadata"]["name"]
        manifest = copy.deepcopy(stored)
        manifest["metadata"].pop("managedFields", None)
        if share:
            manifest["spec"]["replicas"] = share
        work = ref("work.karmada.io/v1alpha1", "Work", name, f"karmada-es-{member}")
        work["spec"] = {"workload": {"manifests": [manifest]}}
        work["status"] = {"conditions": [{"type": "Applied", "status": "True"}]}
        if binding:
            prefix, spec = "resourcebinding.karmada.io/", binding["spec"]
            names = {prefix + key: binding["metadata"][key] for key in ("namespace", "name")}
            work["metadata"]["annotations"] = names
            work["spec"]["suspendDispatching"] = "suspension" in spec
            work["spec"]["preserveResourcesOnDeletion"] = "preserveResourcesOnDeletion" in spec
        self.works[name, member] = self.add(work)

    def save(self, folder: Path) -> Path:
        """As a snapshot for --from."""
        return save_control_plane(folder, self.objects)


def save_control_plane(folder: Path, objects: list[Object]) -> Path:
    folder.mkdir(exist_ok=True)
    items = {"apiVersion": "v1", "kind": "List", "items": objects}
    (folder / "management.json").write_text(json.dumps(items))
    index = {"version": 1, "members": {"management": {"complete": True}}}
    (folder / "index.json").write_text(json.dumps(index))
    return folder
