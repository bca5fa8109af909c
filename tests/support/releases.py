"""Older releases of Sveltos: the controller's version, and what they leave on objects."""

import copy

from .api import Api, Object, ref
from .deploy import CONTROLLER, FIELD_MANAGER
from .fleet import Fleet
from .model import INSTALL_NAMESPACE, SVELTOS

ADDON_CONTROLLER = ref("apps/v1", "Deployment", "addon-controller", INSTALL_NAMESPACE)
REFERENCES = [f"{SVELTOS}reference-{part}" for part in ("kind", "namespace", "name")]


def run_version(fleet: Fleet, version: str) -> None:
    pod = fleet.api.get(ADDON_CONTROLLER)["spec"]["template"]
    container = pod["spec"]["containers"][0]
    others = [each for each in container["args"] if not each.startswith("--version=")]
    container["args"] = [*others, f"--version={version}"]
    container["image"] = f"{container['image'].rpartition(':')[0]}:{version}"
    fleet.api.patch(ADDON_CONTROLLER, {"spec": {"template": pod}})


def stamp_as_v1_1(api: Api, obj: Object) -> None:
    """Applies a deployed object again, with its references as labels."""
    metadata = api.get(obj)["metadata"]
    annotations = metadata["annotations"]
    labels = metadata["labels"] | {key: annotations.pop(key) for key in REFERENCES}
    for later in ("reference-tier", "clustersummary", "deploymenttype"):
        del annotations[SVELTOS + later]
    stamped = obj["metadata"] | {"labels": labels, "annotations": annotations}
    api.apply({**obj, "metadata": stamped}, FIELD_MANAGER)


def create_as_helm_3(api: Api, obj: Object) -> None:
    """Makes a chart's deployed object anew, by POST."""
    marks = api.get(obj)["metadata"]
    made = copy.deepcopy(obj)
    made["metadata"] |= {key: marks[key] for key in ("labels", "annotations")}
    api.delete(obj)
    api.request("POST", f"{api.path(obj).rpartition('/')[0]}?fieldManager={CONTROLLER}", made)
