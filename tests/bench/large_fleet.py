"""A fleet of any size, made of copies of one cluster to which 30 profiles were really deployed."""

import base64
import gzip
import json
import os
import subprocess

import yaml

from support.api import Object, b64, ref
from support.crds import CONFIG, LIB
from support.deploy import content_hash, install_release
from support.fleet import Fleet
from support.model import DRIFT_MODE, INSTALL_NAMESPACE, SVELTOS, Profile, Release
from support.objects import deployment
from support.plugin import BINARY
from support.sources import FileServer

from .copies import BulkServers, Entry, Model, Pattern
from .floor import METADATA, Curl, Read, curl_of, floor_job, listing
from .measure import Job, say
from .replay import Replay
from .workloads import addon, roll_out

PLAIN = [f"plain-{number:02}" for number in range(15)]
TEMPLATED = [f"templated-{number:02}" for number in range(10)]
CHARTS = [f"chart-{number:02}" for number in range(5)]
PROFILES = [*PLAIN, *TEMPLATED, *CHARTS]
FAILING, DRIFTED = PLAIN[0], TEMPLATED[0]
REVISIONS = 3
OWN_NAME = "{{ .Cluster.metadata.name }}"
CLUSTERS_AT_ONCE = 64  # the plugin's default
CURLS = 4  # since one keeps no more than 300 requests in flight


def cluster_name(number: int) -> str:
    return f"edge-{number:04}"


def fails(number: int) -> bool:
    """Whether this cluster's FAILING profile does; that makes 1% of all summaries."""
    return number % 10 in (1, 4, 7)


MODEL = cluster_name(0)


def _secret_path(name: str) -> str:
    return f"/api/v1/namespaces/fleet/secrets/{name}-sveltos-kubeconfig"


def _stamped(site: str) -> list[str]:
    """The hashes of the templated objects."""
    return [content_hash(obj) for name in TEMPLATED for obj in addon(name, site)[0:3:2]]


class LargeFleet:
    def __init__(self, servers: BulkServers, charts: FileServer | None = None) -> None:
        """Follow with record(), then grow(). `charts` gains the charts, which `diff` needs."""
        self.servers, self.charts = servers, charts
        self.builder = Fleet(servers)
        self.builder.install()
        self.hub = self.builder.api
        self.edge = self.builder.cluster(MODEL, labels={"env": "edge"})
        self.replay = Replay(servers, self.edge.api)
        self.size = 0

        self.profiles = [self._profile(name) for name in PROFILES]
        deployments = [self.builder.deploy(profile, self.edge) for profile in self.profiles]
        self.to_fail = deployments[PROFILES.index(FAILING)]
        for release in [each for p in self.profiles for each in p.releases] * (REVISIONS - 1):
            install_release(self.edge.api, release)
        self.edge.api.apply(deployment("drift-detection-manager", INSTALL_NAMESPACE))
        roll_out(self.edge.api)
        self.edge.api.patch(addon(DRIFTED, MODEL)[0], {"spec": {"replicas": 5}})

        self.secret = servers.entries(self.hub, [self.hub.request("GET", _secret_path(MODEL))])[0]
        self.cluster_reads = self._cluster_reads()

    def _profile(self, name: str) -> Profile:
        content: Object = {"syncMode": DRIFT_MODE}
        content["clusterSelector"] = {"matchLabels": {"env": "edge"}}
        if name in CHARTS:
            values = {"values": yaml.dump({"site": OWN_NAME})}
            release = Release(name, name, addon(name, MODEL), values={"site": MODEL}, entry=values)
            if self.charts:
                template = yaml.dump_all(release.objects).replace(MODEL, "{{ .Values.site }}")
                self.charts.add_chart(name, release.version, {"templates/all.yaml": template})
                release.repository = self.charts.url
            return self.builder.profile(name, release, **content)
        templated = name in TEMPLATED
        objects = addon(name, MODEL if templated else "everywhere")
        text = yaml.dump_all(objects).replace(MODEL, OWN_NAME)
        source = self.builder.source(name, objects, text=text, template=templated)
        return self.builder.profile(name, source, **content)

    def _model(self) -> Model:
        kinds = (
            (LIB, "SveltosCluster"),
            (CONFIG, "ClusterSummary"),
            (CONFIG, "ClusterConfiguration"),
        )
        objects = [live for kind in kinds for live in self.hub.items(*kind)]
        return Model(self.servers, self.hub, MODEL, objects)

    def _cluster_reads(self) -> list[Read]:
        api = self.edge.api
        stored = [f"sh.helm.release.v1.{name}.v{REVISIONS}" for name in CHARTS]
        return [
            Read(api.collection(LIB, "ResourceSummary", INSTALL_NAMESPACE)),
            listing(api, "v1", "Secret", "owner=helm", METADATA),
            *(
                Read(api.path(ref("v1", "Secret", secret, name)))
                for name, secret in zip(CHARTS, stored, strict=True)
            ),
            *(
                listing(api, obj["apiVersion"], obj["kind"], labels)
                for obj in addon("any", MODEL)
                for labels in (f"{SVELTOS}reason", "app.kubernetes.io/managed-by=Helm")
            ),
        ]

    def record(self, *commands: list[str]) -> None:
        """Learns the model's objects, and its replies to `drift`, the floor and these commands."""
        self.point({0: self.replay.url(MODEL)})
        self.size = 1
        with self.replay.recording():
            drift = [str(BINARY), "drift", f"--kubeconfig={self.hub.kubeconfig_file()}"]
            env = {"PATH": os.environ["PATH"], "HOME": str(self.servers.folder)}
            for command in (drift, self.drift_floor().command, *commands):
                subprocess.run(command, stdout=subprocess.DEVNULL, env=env)
        self.size = 0
        uids = self.replay.uids()
        self.patterns = [Pattern(text, MODEL, uids) for text in self.replay.replies]
        self.stamps = _stamped(MODEL)
        self.working = self._model()
        self.to_fail.set_feature("Resources", status="Failed", failureMessage="webhook timed out")
        self.failing = self._model()

    def _secret(self, number: int, url: str) -> Entry:
        kubeconfig = self.edge.api.kubeconfig()
        kubeconfig["clusters"][0]["cluster"]["server"] = url
        # As long as a service account's, and the cluster's own. The replay takes any.
        if number:
            kubeconfig["users"][0]["user"]["token"] = b64(f"token of cluster {number:04} " * 30)
        key, text = (part.replace(MODEL, cluster_name(number)) for part in self.secret)
        data = {"kubeconfig": b64(json.dumps(kubeconfig))}
        return key, json.dumps({**json.loads(text), "data": data})

    def point(self, urls: dict[int, str]) -> None:
        """Makes these clusters' kubeconfigs name these servers."""
        self.servers.store(self._secret(number, url) for number, url in urls.items())

    def _add_replies(self, number: int) -> None:
        name = cluster_name(number)
        stamps = list(zip(self.stamps, _stamped(name), strict=True))

        def vary(pattern: Pattern) -> str:
            text = pattern.copy(name, number)
            if '"data":{"release":' in text:
                stored = json.loads(text)["data"]["release"]
                record = gzip.decompress(base64.b64decode(base64.b64decode(stored)))
                own = gzip.compress(record.replace(MODEL.encode(), name.encode()), 1)
                return text.replace(stored, b64(b64(own)))
            for old, new in stamps if f"{SVELTOS}hash" in text else []:
                text = text.replace(old, new)
            return text

        self.replay.add(name, list(map(vary, self.patterns)))

    def grow(self, size: int) -> None:
        say(f"growing the fleet to {size} clusters")
        added, self.size = range(self.size, size), size
        self.servers.store(
            entry
            for number in added
            for entry in (self.failing if fails(number) else self.working).copy(
                cluster_name(number), number
            )
        )
        self.point({number: self.replay.url(cluster_name(number)) for number in added})
        for number in added:
            self._add_replies(number)
        match = {"apiVersion": LIB, "kind": "SveltosCluster", "namespace": "fleet"}
        matches = [{**match, "name": cluster_name(number)} for number in range(size)]
        for profile in self.profiles:
            self.hub.set_status(profile.object, {"matchingClusters": matches})

    def _records(self) -> list[Read]:
        return [
            listing(self.hub, CONFIG, "ClusterProfile"),
            listing(self.hub, LIB, "SveltosCluster"),
            listing(self.hub, CONFIG, "ClusterSummary"),
        ]

    def health_floor(self) -> Job:
        return floor_job(self.servers.folder, [curl_of(self.hub, self._records())])

    def drift_floor(self) -> Job:
        names = [cluster_name(number) for number in range(self.size)]
        sources = Read(self.hub.collection("v1", "ConfigMap", "addons"))
        secrets = [Read(_secret_path(name)) for name in names]
        in_flight = CLUSTERS_AT_ONCE // CURLS * len(self.cluster_reads)
        visits = [
            Curl([(self.replay.url(n), r) for n in share for r in self.cluster_reads], in_flight)
            for share in (names[start::CURLS] for start in range(min(CURLS, self.size)))
        ]
        management = curl_of(self.hub, [*self._records(), sources, *secrets])
        return floor_job(self.servers.folder, [management], visits)
