"""Plays Karmada's execution controller, between a control plane and one real member."""

import copy
from datetime import UTC, datetime, timedelta

from .api import Api, Object, ref
from .karmada import BINDING, join
from .servers import Servers

MANAGER = "karmada-controller-manager"
POLICY = "policy.karmada.io/v1alpha1"


def ago(**span: float) -> str:
    return (datetime.now(UTC) - timedelta(**span)).strftime("%Y-%m-%dT%H:%M:%SZ")


class Member:
    def __init__(self, servers: Servers, name: str = "west") -> None:
        self.servers = servers
        self.name = name
        self.plane = servers.get("karmada")
        self.api = servers.get("managed-1")
        self.cluster = ref("cluster.karmada.io/v1alpha1", "Cluster", name)
        join(self.plane, name)

    @property
    def way_in(self) -> str:
        return f"--cluster-kubeconfig=Karmada/{self.name}={self.api.kubeconfig_file()}"

    def go_down(self) -> None:
        join(self.plane, self.name, ready=False)

    def backdate(self, api: Api, obj: Object, **span: float) -> None:
        """As if each of the object's writers had last written that long ago."""
        live = api.get(obj)
        for entry in live["metadata"]["managedFields"]:
            entry["time"] = ago(**span)
        self.servers.overwrite(api, live)


class Copy:
    """A template with its policy, binding and Work, and what Karmada writes into the member."""

    def __init__(self, member: Member, template: Object, written: bool = True) -> None:
        self.member = member
        self.template = template
        plane, metadata = member.plane, template["metadata"]
        self.namespace = metadata.get("namespace")
        name = f"{metadata['name']}-{template['kind']}".lower()
        wide = "" if self.namespace else "Cluster"
        self.policy = ref(POLICY, f"{wide}PropagationPolicy", name, self.namespace)
        self.binding = ref(BINDING, f"{wide}ResourceBinding", name, self.namespace)
        self.work = ref("work.karmada.io/v1alpha1", "Work", name, f"karmada-es-{member.name}")
        self.policy["metadata"]["labels"] = self._id_label(self.policy)
        self.work["metadata"]["labels"] = self._id_label(self.work)
        self.work["metadata"]["annotations"] = self._names(self.binding)
        self.binding["metadata"]["annotations"] = self._names(self.policy)
        selector = {key: template[key] for key in ("apiVersion", "kind")}
        selector["name"] = metadata["name"]
        plane.apply({**self.policy, "spec": {"resourceSelectors": [selector], "placement": {}}})
        self.edit(template)
        self.schedule(member.name)
        if written:
            self.write()

    def _id_label(self, obj: Object) -> dict[str, str]:
        return {f"{obj['kind'].lower()}.karmada.io/permanent-id": f"id-{obj['metadata']['name']}"}

    def _names(self, obj: Object) -> dict[str, str]:
        prefix, metadata = f"{obj['kind'].lower()}.karmada.io/", obj["metadata"]
        return {prefix + key: metadata[key] for key in ("namespace", "name") if key in metadata}

    def schedule(self, *targets: str, health: str = "Healthy") -> None:
        resource = {key: self.template[key] for key in ("apiVersion", "kind")}
        resource |= ref("", "", self.template["metadata"]["name"], self.namespace)["metadata"]
        spec = {"resource": resource, "placement": {}, "clusters": [{"name": t} for t in targets]}
        live = self.member.plane.apply({**self.binding, "spec": spec})
        items = [{"clusterName": t, "applied": True, "health": health} for t in targets]
        status = {
            "schedulerObservedGeneration": live["metadata"]["generation"],
            "conditions": [{"type": "Scheduled", "status": "True"}],
            "aggregatedStatus": items,
        }
        self.member.plane.set_status(self.binding, status)

    def edit(self, template: Object) -> None:
        """Stores the template and puts it into the Work, server defaults included."""
        live = self.member.plane.apply(template)
        metadata = live["metadata"]
        annotations = {
            **metadata.get("annotations", {}),
            **self._names(self.policy),
            **self._names(self.binding),
            **self._names(self.work),
            "resourcetemplate.karmada.io/uid": metadata["uid"],
            "work.karmada.io/conflict-resolution": "abort",
        }
        if "generation" in metadata:
            annotations["resourcetemplate.karmada.io/generation"] = str(metadata["generation"])
        labels = {**metadata.get("labels", {}), "karmada.io/managed": "true"}
        labels |= self._id_label(self.policy) | self._id_label(self.work)
        self.manifest = {key: value for key, value in live.items() if key != "status"}
        self.manifest["metadata"] = ref("", "", metadata["name"], self.namespace)["metadata"]
        self.manifest["metadata"] |= {"labels": labels, "annotations": annotations}
        for key in ("clusterIP", "clusterIPs"):
            self.manifest.get("spec", {}).pop(key, None)
        self.dispatch()

    def dispatch(self, **spec: object) -> None:
        workload = {"manifests": [self.manifest]}
        self.member.plane.apply({**self.work, "spec": {"workload": workload, **spec}})

    def report(self, applied: bool = True, message: str = "") -> None:
        condition = {"type": "Applied", "status": str(applied), "message": message}
        status: Object = {"conditions": [condition]}
        if applied:
            status["manifestStatuses"] = [{"health": "Healthy"}]
        self.member.plane.set_status(self.work, status)

    def write(self, manager: str = MANAGER) -> None:
        """A POST or a PUT of the whole manifest."""
        api, sent = self.member.api, copy.deepcopy(self.manifest)
        if self.namespace:
            api.ensure_namespace(self.namespace)
        if live := api.find(sent):
            sent["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"]
            api.request("PUT", f"{api.path(sent)}?fieldManager={manager}", sent)
        else:
            collection = api.collection(sent["apiVersion"], sent["kind"], self.namespace)
            api.request("POST", f"{collection}?fieldManager={manager}", sent)
        self.report()

    def move_to(self, target: str) -> None:
        """It runs there now, and its copy here has lost its Work."""
        join(self.member.plane, target)
        self.member.plane.delete(self.work)
        self.work["metadata"]["namespace"] = f"karmada-es-{target}"
        self.dispatch()
        self.schedule(target)

    def orphan(self) -> "Copy":
        """All but the policy goes from the control plane, and the copy stays."""
        for obj in (self.work, self.binding, self.template):
            self.member.plane.delete(obj)
        return self
