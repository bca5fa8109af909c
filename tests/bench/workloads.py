"""What the benchmark deploys."""

from support.api import Api, Object, ref
from support.objects import config_map, deployment, rolled_out, service


def application(name: str, namespace: str, site: str = "shop") -> Object:
    """A Deployment with as many settings as a small real one."""
    obj = deployment(name, namespace)
    obj["spec"]["template"]["spec"]["containers"][0] |= {
        "env": [{"name": "SITE", "value": site}, {"name": "LOG_LEVEL", "value": "info"}],
        "ports": [{"name": "http", "containerPort": 8080}],
        "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}},
    }
    return obj


def addon(name: str, site: str) -> list[Object]:
    """Five objects of five kinds. Two of them mention `site`."""
    rule = {"apiGroups": [""], "resources": ["pods", "services"], "verbs": ["get", "list"]}
    objects = [
        application(name, name, site),
        service(name, name),
        config_map(name, {"site": site, "settings.ini": "[server]\nport = 8080\n"}, name),
        ref("v1", "ServiceAccount", name, name),
        {**ref("rbac.authorization.k8s.io/v1", "ClusterRole", name), "rules": [rule]},
    ]
    for obj in objects:
        obj["metadata"]["labels"] = {"app.kubernetes.io/instance": name}
    return objects


def roll_out(api: Api) -> None:
    for live in api.items("apps/v1", "Deployment"):
        api.set_status(live, rolled_out(live))
