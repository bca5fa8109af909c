"""Everyday objects to deploy."""

from .api import Object, b64, ref


def config_map(name: str, data: Object | None = None, namespace: str = "shop") -> Object:
    return {**ref("v1", "ConfigMap", name, namespace), "data": data or {"key": "value"}}


def secret(name: str, data: dict[str, str], namespace: str = "shop") -> Object:
    encoded = {key: b64(value) for key, value in data.items()}
    return {**ref("v1", "Secret", name, namespace), "data": encoded}


def deployment(name: str, namespace: str = "shop", replicas: int = 2, image: str = "") -> Object:
    container = {"name": name, "image": image or f"registry.example.com/{name}:1.0.0"}
    return {
        **ref("apps/v1", "Deployment", name, namespace),
        "spec": {
            "replicas": replicas,
            "selector": {"matchLabels": {"app": name}},
            "template": {
                "metadata": {"labels": {"app": name}},
                "spec": {"containers": [container]},
            },
        },
    }


def service(name: str, namespace: str = "shop", port: int = 80) -> Object:
    spec = {"selector": {"app": name}, "ports": [{"name": "http", "port": port}]}
    return {**ref("v1", "Service", name, namespace), "spec": spec}


def rolled_out(live: Object) -> Object:
    """The status of a live Deployment whose pods are all available."""
    counts = ("replicas", "updatedReplicas", "readyReplicas", "availableReplicas")
    return {
        **dict.fromkeys(counts, live["spec"]["replicas"]),
        "observedGeneration": live["metadata"]["generation"],
        "conditions": [
            {"type": "Available", "status": "True", "reason": "MinimumReplicasAvailable"},
            {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"},
        ],
    }


def owned(api_version: str, kind: str, name: str, owner: Object, labels: Object) -> Object:
    obj = ref(api_version, kind, name, owner["metadata"]["namespace"])
    reference = {key: owner[key] for key in ("apiVersion", "kind")}
    reference |= {key: owner["metadata"][key] for key in ("name", "uid")}
    obj["metadata"] |= {"labels": labels, "ownerReferences": [{**reference, "controller": True}]}
    return obj
