"""What a test has put into a fleet: clusters, sources, Helm releases and profiles."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone

from .api import Api, Object

SVELTOS = "projectsveltos.io/"
INSTALL_NAMESPACE = "projectsveltos"
VERSION = "v1.14.0"
DRIFT_MODE = "ContinuousWithDriftDetection"


def timestamp(seconds_ago: float = 0) -> str:
    moment = datetime.now(timezone.utc) - timedelta(seconds=seconds_ago)
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass
class Cluster:
    name: str
    namespace: str
    type: str
    pull: bool
    api: Api
    object: Object

    @property
    def id(self) -> str:
        return f"{self.namespace}/{self.name}"


@dataclass
class Source:
    """`objects` is what Sveltos would render from it."""

    object: Object
    objects: list[Object]
    local: bool = False
    feature: str = "Resources"

    @property
    def reference(self) -> Object:
        metadata = self.object["metadata"]
        return {
            "kind": self.object["kind"],
            "namespace": metadata["namespace"],
            "name": metadata["name"],
            "deploymentType": "Local" if self.local else "Remote",
        }


@dataclass
class Release:
    """`objects` is the chart's manifest; `entry` adds to its helmCharts entry, and `metadata` to
    its stored Chart.yaml."""

    name: str
    namespace: str
    objects: list[Object]
    version: str = "1.0.0"
    values: Object = field(default_factory=dict)
    hooks: list[Object] = field(default_factory=list)
    repository: str = "http://127.0.0.1:1/charts"  # a closed port: no test may leave this machine
    entry: Object = field(default_factory=dict)
    by_helm: bool = False  # the real helm has deployed it, so the harness only records it
    metadata: Object = field(default_factory=dict)

    @property
    def chart(self) -> str:
        return f"example/{self.name}"


@dataclass
class Profile:
    object: Object
    sources: list[Source]
    releases: list[Release]

    @property
    def name(self) -> str:
        return str(self.object["metadata"]["name"])

    @property
    def kind(self) -> str:
        return str(self.object["kind"])

    @property
    def spec(self) -> Object:
        return dict(self.object["spec"])

    @property
    def owner_reference(self) -> Object:
        return {
            "apiVersion": self.object["apiVersion"],
            "kind": self.kind,
            "name": self.name,
            "uid": self.object["metadata"]["uid"],
        }
