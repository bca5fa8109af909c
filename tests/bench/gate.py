"""`diff --base` as a merge gate on 300 clusters, against a `diff` of everything."""

import contextlib
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import yaml

from support.api import Object, ref
from support.crds import CONFIG, LIB
from support.objects import config_map
from support.plugin import BINARY
from support.proposals import edited
from support.sources import FileServer, write_tree

from .copies import bulk_servers
from .large_fleet import MODEL, OWN_NAME, PLAIN, PROFILES, TEMPLATED, LargeFleet, cluster_name
from .measure import Bench, Job, plugin_job, say
from .table import Row, figure
from .workloads import addon

ROWS = ("gate-three", "gate-all")
SIZE = 300
CANARIES = [cluster_name(number) for number in range(3)]
MOST_COMMENT_LINES = 149


def _repository(fleet: LargeFleet) -> dict[str, list[Object]]:
    """Each profile in a file with its source, as they were applied."""
    files = {}
    for name, profile in zip(PROFILES, fleet.profiles, strict=True):
        files[name] = [edited(profile.object)]
        for source in profile.sources:
            obj = config_map(name, source.object["data"], "addons")
            obj["metadata"]["annotations"] = source.object["metadata"].get("annotations", {})
            files[name].append(obj)
    return files


def _canary() -> list[Object]:
    """A new profile for three clusters."""
    content = yaml.dump(config_map("canary", {"on": "yes"}, PLAIN[1]))
    cluster = {"apiVersion": LIB, "kind": "SveltosCluster", "namespace": "fleet"}
    spec = {
        "clusterRefs": [{**cluster, "name": name} for name in CANARIES],
        "policyRefs": [{"kind": "ConfigMap", "namespace": "addons", "name": "canary"}],
    }
    return [
        {**ref(CONFIG, "ClusterProfile", "canary"), "spec": spec},
        config_map("canary", {"content.yaml": content}, "addons"),
    ]


def _rollout(profile: Object, source: Object) -> list[Object]:
    """A label on five objects, a new image, and two settings that differ for each cluster."""
    objects = addon(source["metadata"]["name"], MODEL)
    for obj in objects:
        obj["metadata"]["labels"]["cost-centre"] = "retail"
    objects[0]["spec"]["template"]["spec"]["containers"][0]["image"] = "example.com/web:2.0"
    objects[2]["data"] |= {"host": f"{MODEL}.example.com", "shard": "SHARD"}
    text = yaml.dump_all(objects).replace(MODEL, OWN_NAME)
    text = text.replace("SHARD", "s{{ .Cluster.metadata.name | adler32sum }}")
    return [profile, {**source, "data": {"content.yaml": text}}]


def _write(folder: Path, files: dict[str, list[Object]]) -> str:
    texts = {f"{name}.yaml": yaml.dump_all(objects) for name, objects in files.items()}
    return str(write_tree(folder, texts))


def _outcome(report: Object) -> object:
    return Counter(item["action"] for item in report["items"]), report["gaps"]


def _jobs(bench: Bench, fleet: LargeFleet) -> tuple[Job, Job, Job]:
    files = _repository(fleet)
    base = _write(bench.folder / "base", files)
    three = _write(bench.folder / "three", files | {"canary": _canary()})
    every = _write(bench.folder / "every", files | {TEMPLATED[1]: _rollout(*files[TEMPLATED[1]])})
    gate = ["diff", "--base", base, "-R", "-f"]
    comment = [str(BINARY), *gate, every, f"--kubeconfig={fleet.hub.kubeconfig_file()}"]
    return (
        plugin_job(fleet.hub, ["diff"], 1, _outcome, ({"Update": SIZE}, [])),
        plugin_job(fleet.hub, [*gate, three], 1, _outcome, ({"Create": len(CANARIES)}, [])),
        Job(
            "plugin",
            [*comment, "-o", "markdown"],
            1,
            lambda text: (text.partition("\n")[0], text.count("\n") <= MOST_COMMENT_LINES),
            (f"### Sveltos diff: Fails on {5 * SIZE} updates", True),
        ),
    )


def _three(bench: Bench, fleet: LargeFleet, full: Job, three: Job) -> Iterator[Row]:
    (whole,) = bench.compare("diff-300", 1, full)
    yield Row(f"`diff`, {SIZE} clusters x {len(PROFILES)} profiles", whole, [])
    fleet.replay.take_contacted()
    (cost,) = bench.compare("gate-three", 3, three)
    if (contacted := fleet.replay.take_contacted()) != set(CANARIES) and not bench.hold:
        sys.exit(f"a change to {CANARIES} contacted {sorted(contacted)}")
    shares = (
        f"{figure(100 * cost.wall / whole.wall)}% of the time and "
        f"{figure(100 * cost.cpu / whole.cpu)}% of the CPU of that `diff`"
    )
    yield Row("`diff --base`, a change to 3 of them", cost, ["contacts only those", shares])


def measure(bench: Bench) -> Iterator[Row]:
    with bulk_servers(bench.folder) as servers, contextlib.ExitStack() as stack:
        charts = FileServer()
        stack.callback(charts.stop)
        say(f"deploying {len(PROFILES)} profiles to the model cluster")
        fleet = LargeFleet(servers, charts)
        full, three, every = _jobs(bench, fleet)
        fleet.record(full.command, three.command, every.command)
        fleet.grow(SIZE)
        stack.enter_context(fleet.replay.serving(logged=True))
        if "gate-three" in bench.rows:
            yield from _three(bench, fleet, full, three)
        if "gate-all" in bench.rows:
            (cost,) = bench.compare("gate-all", 1, every)
            lines = (bench.folder / "stdout").read_text().count("\n") if not bench.hold else 0
            work = f"`diff --base -o markdown`, a change to 5 objects in all {SIZE}"
            yield Row(work, cost, [f"a comment of {lines} lines"])
