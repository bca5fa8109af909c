"""Plays Karmada's controllers on a real API server."""

from .api import Api, Object, ref

BINDING = "work.karmada.io/v1alpha2"
MEMBERS = ("one", "two")


def join(api: Api, name: str, ready: bool = True) -> None:
    cluster = ref("cluster.karmada.io/v1alpha1", "Cluster", name)
    cluster["metadata"]["labels"] = {"member": name}
    api.apply({**cluster, "status": {"conditions": [{"type": "Ready", "status": str(ready)}]}})


class Propagation:
    """A template that is scheduled to both members, applied and healthy."""

    def __init__(self, api: Api, template: Object) -> None:
        self.api = api
        self.template = api.apply(template)
        metadata = self.template["metadata"]
        self.namespace = metadata.get("namespace")
        self.name = f"{metadata['name']}-{template['kind']}".lower().replace(":", ".")
        kind = "ResourceBinding" if self.namespace else "ClusterResourceBinding"
        self.prefix = f"{kind.lower()}.karmada.io/"
        self.labels = {f"{self.prefix}permanent-id": metadata["uid"]}
        self.binding = ref(BINDING, kind, self.name, self.namespace)
        self.binding["metadata"]["labels"] = self.labels
        resource = {key: metadata[key] for key in ("namespace", "name", "uid") if key in metadata}
        resource |= {key: template[key] for key in ("apiVersion", "kind")}
        clusters = [{"name": member} for member in MEMBERS]
        spec = {"resource": resource, "placement": {}, "clusters": clusters}
        api.apply({**self.binding, "spec": spec})
        self.dispatch()
        self.report()

    def dispatch(self) -> None:
        """Writes the template as it now stands into the Works."""
        live = self.api.get(self.template)
        kept = {key: value for key, value in live["metadata"].items() if key in ("name", "labels")}
        manifest = {**live, "metadata": kept}
        if generation := live["metadata"].get("generation"):
            stamp = {"resourcetemplate.karmada.io/generation": str(generation)}
            manifest["metadata"]["annotations"] = stamp
        for member in MEMBERS:
            work = ref("work.karmada.io/v1alpha1", "Work", self.name, f"karmada-es-{member}")
            work["metadata"]["labels"] = self.labels
            work["metadata"]["annotations"] = {
                f"{self.prefix}namespace": self.namespace or "",
                f"{self.prefix}name": self.name,
            }
            self.api.apply({**work, "spec": {"workload": {"manifests": [manifest]}}})

    def report(self, **health: str) -> None:
        """FullyApplied, with every member Healthy but for those named."""
        items = [
            {"clusterName": member, "applied": True, "health": health.get(member, "Healthy")}
            for member in MEMBERS
        ]
        conditions = [{"type": each, "status": "True"} for each in ("Scheduled", "FullyApplied")]
        status = {"schedulerObservedGeneration": 1, "conditions": conditions}
        self.api.set_status(self.binding, {**status, "aggregatedStatus": items})
