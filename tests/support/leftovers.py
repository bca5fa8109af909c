"""The usual ways in which objects come to be left over."""

from .api import Api, Object
from .controller import Deployment
from .fleet import Fleet
from .model import SVELTOS, Cluster
from .objects import config_map
from .plugin import Result


def dropped(fleet: Fleet, cluster: Cluster, *objects: Object, syncMode: str = "") -> Deployment:
    """Profile `web` deployed the objects with ConfigMap `kept`; its source, and the record
    of its next deploy, have only that."""
    profile = fleet.profile("web", config_map("kept"), *objects, syncMode=syncMode or "Continuous")
    deployed = fleet.deploy(profile, cluster)
    fleet.edit(profile.sources[0], [config_map("kept")])
    deployed.run()
    return deployed


def force_off(fleet: Fleet, deployed: Deployment) -> None:
    """Removes the summary before the controller can clean up after it."""
    fleet.api.patch(deployed.summary, {"metadata": {"finalizers": None}})
    fleet.api.delete(deployed.summary)


def orphaned(fleet: Fleet, cluster: Cluster, *objects: Object) -> Deployment:
    """Profile `retired` deployed the objects, and was removed with its finalizers forced off."""
    deployed = fleet.deploy(fleet.profile("retired", *objects), cluster)
    force_off(fleet, deployed)
    fleet.api.delete(deployed.profile.object)
    return deployed


def annotate(api: Api, obj: Object, **stamps: str | None) -> None:
    annotations = {f"{SVELTOS}{key.replace('_', '-')}": value for key, value in stamps.items()}
    api.patch(obj, {"metadata": {"annotations": annotations}})


def refusal(result: Result, name: str = "old") -> str:
    item = result.item(name)
    assert not item["prunable"]
    return str(item["refusal"])


def verdicts(result: Result, key: str = "verdict") -> dict[str, str]:
    return {item["object"]["name"]: item[key] for item in result.items}
