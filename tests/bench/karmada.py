"""`health` on a real Karmada control plane with 10,000 bindings, each with two Works."""

from collections.abc import Iterator

from support.api import Api, Object, ref
from support.karmada import BINDING, MEMBERS, Propagation, join
from support.members import POLICY
from support.model import timestamp
from support.objects import rolled_out

from .copies import BulkServers, Model, bulk_servers
from .floor import METADATA, curl_of, floor_job, listing
from .measure import Bench, kubectl_into_jq, plugin_job, say
from .table import Row, figure, times_floor
from .workloads import application

ROWS = ("karmada",)
COUNT = 10_000
WORK = "work.karmada.io/v1alpha1"
POLICIES = [
    f"{wide}{role}Policy" for wide in ("", "Cluster") for role in ("Propagation", "Override")
]
COUNT_UNHEALTHY = (
    '[.items[] | select(.kind == "ResourceBinding")'
    ' | select(any(.status.aggregatedStatus[]; .health != "Healthy"))] | length'
)


def _name(number: int) -> str:
    return f"app-{number:05}"


def _model(servers: BulkServers, api: Api, name: str, health: str) -> Model:
    """With the members' statuses, which make up much of what real controllers write."""
    propagation = Propagation(api, application(name, "shop"))
    api.set_status(propagation.template, rolled_out(propagation.template))
    status = {**rolled_out(propagation.template), "generation": 1, "resourceTemplateGeneration": 1}
    del status["conditions"]
    applied = {"type": "Applied", "status": "True", "lastTransitionTime": timestamp()}
    identifier: Object = {"group": "apps", "version": "v1", "kind": "Deployment", "name": name}
    reported: Object = {"health": health, "status": status}
    works = [ref(WORK, "Work", propagation.name, f"karmada-es-{member}") for member in MEMBERS]
    for work in works:
        manifests = [{"identifier": identifier, **reported}]
        api.set_status(work, {"conditions": [applied], "manifestStatuses": manifests})
    members = [{"clusterName": member, "applied": True, **reported} for member in MEMBERS]
    api.set_status(propagation.binding, {"aggregatedStatus": members})
    objects = [propagation.template, propagation.binding, *works]
    return Model(servers, api, name, [api.get(obj) for obj in objects])


def _verdicts(report: Object) -> list[tuple[str, str]]:
    return [(item["template"]["name"], item["verdict"]) for item in report["items"]]


def measure(bench: Bench) -> Iterator[Row]:
    with bulk_servers(bench.folder) as servers:
        say(f"storing {COUNT} Karmada bindings")
        api = servers.get("karmada")
        for member in MEMBERS:
            join(api, member)
        verdicts = [(_name(n), "Healthy" if n % 100 else "Unhealthy") for n in range(COUNT)]
        models = {health: _model(servers, api, name, health) for name, health in verdicts[:2]}
        servers.store(
            entry
            for number, (name, health) in enumerate(verdicts)
            for entry in models[health].copy(name, number)
        )
        reads = [
            listing(api, "cluster.karmada.io/v1alpha1", "Cluster"),
            *(listing(api, POLICY, kind) for kind in POLICIES),
            listing(api, BINDING, "ResourceBinding"),
            listing(api, WORK, "Work"),
            listing(api, "apps/v1", "Deployment", accept=METADATA),
        ]
        plugin, floor, peer = bench.compare(
            "karmada",
            3,
            plugin_job(api, ["health"], 1, _verdicts, verdicts),
            floor_job(bench.folder, [curl_of(api, reads)]),
            kubectl_into_jq(
                api, "resourcebindings,works,deployments", COUNT_UNHEALTHY, COUNT // 100
            ),
        )
        share = f"{figure(100 * plugin.megabytes / peer.megabytes)}% of the peer's memory"
        work = f"`health`, {COUNT:,} Karmada bindings with their Works and templates"
        comparisons = [times_floor(plugin, floor), share]
        yield Row(work, plugin, comparisons, floor, ("kubectl into jq", peer))
