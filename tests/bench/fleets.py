"""`health --shallow` and `drift` on hundreds and thousands of clusters."""

import socket
from collections.abc import Collection, Iterator

from support.api import Object

from .copies import bulk_servers
from .large_fleet import DRIFTED, FAILING, PROFILES, LargeFleet, cluster_name, fails
from .measure import Bench, Cost, Job, kubectl_into_jq, plugin_job, say
from .table import Row, figure, times_floor

ROWS = ("health-300", "drift-300", "silent", "drift-3000")
OBJECTS_A_CLUSTER = 5 * len(PROFILES)
DEADLINE_SECONDS = 15  # the plugin's default
COUNT_FAILED = '[.items[] | select(any(.status.featureSummaries[]; .status == "Failed"))] | length'


def _ids(numbers: Collection[int]) -> list[str]:
    return [f"fleet/{cluster_name(number)}" for number in numbers]


def _health(bench: Bench, fleet: LargeFleet) -> Row:
    def outcome(report: Object) -> object:
        bad = [item for item in report["items"] if item["verdict"] != "Healthy"]
        return len(report["items"]), [(i["cluster"], i["profile"], i["verdict"]) for i in bad]

    failing = _ids(list(filter(fails, range(fleet.size))))
    failures = [(cluster, f"ClusterProfile/{FAILING}", "Failed") for cluster in failing]
    answer = (fleet.size * len(PROFILES), failures)
    plugin, floor, peer = bench.compare(
        "health-300",
        3,
        plugin_job(fleet.hub, ["health", "--shallow"], 1, outcome, answer),
        fleet.health_floor(),
        kubectl_into_jq(fleet.hub, "clustersummaries", COUNT_FAILED, len(failing)),
    )
    work = f"`health --shallow`, {fleet.size} clusters x {len(PROFILES)} profiles"
    return Row(work, plugin, [times_floor(plugin, floor)], floor, ("kubectl into jq", peer))


def _drift(fleet: LargeFleet, silent: Collection[int] = ()) -> Job:
    def outcome(report: Object) -> object:
        return (
            report["summary"]["objects"],
            [(i["cluster"], i["object"]["name"], i["verdict"]) for i in report["items"]],
            [(gap["cluster"], gap["reason"]) for gap in report["gaps"]],
        )

    heard = _ids([number for number in range(fleet.size) if number not in silent])
    answer = (
        len(heard) * OBJECTS_A_CLUSTER,
        [(cluster, DRIFTED, "Modified") for cluster in heard],
        [(cluster, "Unreachable") for cluster in _ids(silent)],
    )
    return plugin_job(fleet.hub, ["drift"], 2 if silent else 1, outcome, answer)


def _silent(bench: Bench, fleet: LargeFleet, usual: Cost) -> Row:
    silent = range(9, fleet.size, 10)
    # It takes connections, and never says a word.
    with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener:
        fleet.point(dict.fromkeys(silent, f"https://127.0.0.1:{listener.getsockname()[1]}"))
        (plugin,) = bench.compare("silent", 1, _drift(fleet, silent))
    fleet.point({number: fleet.replay.url(cluster_name(number)) for number in silent})
    added = (plugin.wall - usual.wall) / DEADLINE_SECONDS
    delay = f"adds {figure(added)} deadlines of {DEADLINE_SECONDS} s"
    return Row(f"the same, when {len(silent)} clusters never answer", plugin, [delay])


def _drift_rows(bench: Bench, fleet: LargeFleet) -> Iterator[Row]:
    """The others are held against the first, so that is always measured."""
    usual, floor = bench.compare("drift-300", 3, _drift(fleet), fleet.drift_floor())
    work = (
        f"`drift`, {fleet.size} clusters x {len(PROFILES)} profiles, "
        f"{OBJECTS_A_CLUSTER} objects a cluster"
    )
    yield Row(work, usual, [times_floor(usual, floor)], floor)
    if "silent" in bench.rows:
        yield _silent(bench, fleet, usual)
    if "drift-3000" in bench.rows:
        fleet.grow(3000)
        plugin, floor = bench.compare("drift-3000", 1, _drift(fleet), fleet.drift_floor())
        growth = f"{figure(plugin.wall / usual.wall)}x the time of 300"
        yield Row(
            f"`drift`, {fleet.size:,} clusters", plugin, [times_floor(plugin, floor), growth], floor
        )


def measure(bench: Bench) -> Iterator[Row]:
    with bulk_servers(bench.folder) as servers:
        say(f"deploying {len(PROFILES)} profiles to the model cluster")
        fleet = LargeFleet(servers)
        fleet.record()
        fleet.grow(300)
        with fleet.replay.serving():
            if "health-300" in bench.rows:
                yield _health(bench, fleet)
            if bench.rows - {"health-300"}:
                yield from _drift_rows(bench, fleet)
