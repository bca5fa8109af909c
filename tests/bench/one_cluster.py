"""`diff -f` and `drift` on 500 Deployments, with both clusters real."""

import copy
import json
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from support.api import Api, Object
from support.crds import CONFIG, LIB
from support.fleet import Fleet
from support.model import SVELTOS
from support.objects import config_map

from .copies import bulk_servers
from .floor import Read, curl_of, floor_job, listing
from .measure import Bench, Job, plugin_job, say
from .table import Row, figure, times_floor
from .workloads import application, roll_out

ROWS = ("diff", "drift")
COUNT = 500
KUBECTL_DIFF = "`kubectl diff --server-side`"


def _kubectl_diff(api: Api, file: Path, objects: list[Object], differing: list[str]) -> Job:
    file.write_text(yaml.dump_all(objects))
    command = ["kubectl", f"--kubeconfig={api.kubeconfig_file()}", "diff", "--server-side"]
    command += ["--force-conflicts", "-f", str(file)]

    def names(text: str) -> list[str]:
        return re.findall(r"^diff .*\.shop\.(\S+)$", text, re.MULTILINE)

    return Job("kubectl diff", command, 1, names, differing, most_runs=3)


def _outcomes(report: Object) -> list[tuple[str, str]]:
    return [(i["object"]["name"], i.get("verdict") or i["action"]) for i in report["items"]]


def measure(bench: Bench) -> Iterator[Row]:
    with bulk_servers(bench.folder) as servers:
        say(f"deploying {COUNT} Deployments")
        fleet = Fleet(servers)
        fleet.install()
        hub, edge = fleet.api, fleet.cluster("edge")
        objects = [application(f"app-{number:03}", "shop") for number in range(COUNT)]
        source = fleet.source("shop", objects)
        fleet.deploy(fleet.profile("shop", source), edge)
        roll_out(edge.api)
        some = [obj["metadata"]["name"] for obj in objects[::100]]
        manifests = bench.folder / "manifests.yaml"

        records = [
            listing(hub, LIB, "SveltosCluster"),
            listing(hub, CONFIG, "ClusterSummary"),
            Read(hub.path(source.object)),
            Read("/api/v1/namespaces/fleet/secrets/edge-sveltos-kubeconfig"),
        ]
        live = listing(edge.api, "apps/v1", "Deployment", f"{SVELTOS}reason")
        floor_fetch = floor_job(bench.folder, [curl_of(hub, records)], [curl_of(edge.api, [live])])

        if "diff" in bench.rows:
            changed = copy.deepcopy(objects)
            for obj in changed[::100]:
                obj["spec"]["template"]["spec"]["containers"][0]["image"] += "-fixed"
            proposal = bench.folder / "proposal.json"
            data = {"content.yaml": yaml.dump_all(changed)}
            proposal.write_text(json.dumps(config_map("shop", data, "addons")))
            updates = [(name, "Update") for name in some]
            plugin, peer = bench.compare(
                "diff",
                9,
                plugin_job(hub, ["diff", "-f", str(proposal)], 1, _outcomes, updates),
                _kubectl_diff(edge.api, manifests, changed, some),
            )
            faster = f"{figure(peer.wall / plugin.wall)}x as fast"
            work = f"`diff -f`, {COUNT} Deployments in one cluster, 1% changed"
            yield Row(work, plugin, [faster], peer=(KUBECTL_DIFF, peer))

        if "drift" in bench.rows:
            for obj in objects[::100]:
                edge.api.patch(obj, {"spec": {"replicas": 5}})
            plugin, floor, peer = bench.compare(
                "drift",
                9,
                plugin_job(hub, ["drift"], 1, _outcomes, [(name, "Modified") for name in some]),
                floor_fetch,
                _kubectl_diff(edge.api, manifests, objects, some),
            )
            work = f"`drift`, {COUNT} Deployments in one cluster, 1% drifted"
            yield Row(work, plugin, [times_floor(plugin, floor)], floor, (KUBECTL_DIFF, peer))
