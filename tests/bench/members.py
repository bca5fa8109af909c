"""`drift` over 100 Karmada members, whose 20,000 Works are on a real control plane."""

import json
from collections.abc import Iterator
from pathlib import Path

from support.api import Object
from support.members import Copy, Member

from .copies import BulkServers, Model, Pattern, bulk_servers
from .floor import Curl, curl_of, floor_job, listing
from .large_fleet import CLUSTERS_AT_ONCE, CURLS
from .measure import Bench, plugin_job, say
from .replay import Replay
from .table import Row, times_floor
from .workloads import addon, roll_out

ROWS = ("karmada-drift",)
MEMBERS = [f"member-{number:03}" for number in range(100)]
ADDONS = 40
WORK = "work.karmada.io/v1alpha1"


def _deploy(servers: BulkServers) -> tuple[Member, list[Object]]:
    """The first member, with one object that has drifted."""
    model = Member(servers, MEMBERS[0])
    templates = [obj for number in range(ADDONS) for obj in addon(f"addon-{number:02}", "shop")]
    copies = [Copy(model, template) for template in templates]
    roll_out(model.api)
    model.api.patch(templates[0], {"spec": {"replicas": 5}})
    records = [model.plane.get(obj) for obj in (model.cluster, *(each.work for each in copies))]
    like_it = Model(servers, model.plane, model.name, records)
    servers.store(e for n, name in enumerate(MEMBERS) if n for e in like_it.copy(name, n))
    return model, templates


def _ways_in(model: Member, replay: Replay, folder: Path) -> Path:
    entries = []
    for name in MEMBERS:
        kubeconfig = model.api.kubeconfig()
        kubeconfig["clusters"][0]["cluster"]["server"] = replay.url(name)
        (folder / f"{name}.kubeconfig").write_text(json.dumps(kubeconfig))
        entries.append({"name": f"Karmada/{name}", "kubeconfig": f"{name}.kubeconfig"})
    (folder / "members.yaml").write_text(json.dumps({"clusters": entries}))
    return folder / "members.yaml"


def _drifted(report: Object) -> tuple[list[tuple[str, str]], int]:
    found = [(item["cluster"], item["verdict"]) for item in report["items"]]
    return found, report["summary"]["objects"]


def measure(bench: Bench) -> Iterator[Row]:
    with bulk_servers(bench.folder) as servers:
        say(f"storing the Works of {len(MEMBERS)} members")
        model, templates = _deploy(servers)
        replay = Replay(servers, model.api)
        drift = ["drift", f"--config={_ways_in(model, replay, bench.folder)}"]
        with replay.recording():
            answer = ([(model.name, "Modified")], len(templates))
            bench.once(plugin_job(model.plane, [*drift, "-c", model.name], 1, _drifted, answer))
        patterns = [Pattern(text, model.name, replay.uids()) for text in replay.replies]
        for number, name in enumerate(MEMBERS):
            replay.add(name, [pattern.copy(name, number) for pattern in patterns])

        kinds = sorted({(obj["apiVersion"], obj["kind"]) for obj in templates})
        lists = [replay.recorded(listing(model.api, *kind).path) for kind in kinds]
        records = [
            listing(model.plane, model.cluster["apiVersion"], "Cluster"),
            listing(model.plane, WORK, "Work"),
        ]
        in_flight = CLUSTERS_AT_ONCE // CURLS * len(lists)
        visits = [
            Curl([(replay.url(name), read) for name in share for read in lists], in_flight)
            for share in (MEMBERS[start::CURLS] for start in range(CURLS))
        ]
        count = len(MEMBERS) * len(templates)
        answer = ([(name, "Modified") for name in MEMBERS], count)
        with replay.serving():
            plugin, floor = bench.compare(
                "karmada-drift",
                3,
                plugin_job(model.plane, drift, 1, _drifted, answer),
                floor_job(bench.folder, [curl_of(model.plane, records)], visits),
            )
        work = f"`drift`, {len(MEMBERS)} Karmada members with {count:,} Works"
        yield Row(work, plugin, [times_floor(plugin, floor)], floor)
