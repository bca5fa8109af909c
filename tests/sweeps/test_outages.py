"""Faults that a real API server makes by itself."""

import json
import sys
import time

from support import crds
from support.api import ref, token, wait_until
from support.leftovers import dropped
from support.objects import config_map, deployment
from support.proxy import Proxy
from sweeps.counts import COUNTS
from sweeps.oracle import check_report

CUPS = "cups.example.com/v1"
EXEC_VERSION = "client.authentication.k8s.io/v1beta1"
LOGIN = f"""import json, os, time
with open("logins", "a") as logins:
    logins.write("x")
    assert logins.tell() <= int(os.environ["LOGINS"]), "the session has ended"
expiry = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 3))
status = dict(token="{token("admin")}", expirationTimestamp=expiry)
print(json.dumps(dict(apiVersion="{EXEC_VERSION}", kind="ExecCredential", status=status)))
"""


def test_an_aggregated_api_that_answers_503(fleet, sveltos):
    edge = fleet.cluster("edge")
    crds.install(edge.api, [crds.crd(CUPS, "Cup")])
    cup, old = ref(CUPS, "Cup", "cup", "shop"), config_map("old")
    profile = fleet.profile("web", cup, old)
    fleet.deploy(profile, edge)
    fleet.edit(profile.sources[0], [cup])
    fleet.deploy(profile, edge)
    right = {name: sveltos.json(name) for name in ("drift", "diff", "stale", "health")}
    assert right["stale"].item("old")["prunable"]

    # The Service does not exist, so the server has nowhere to turn.
    service = ref("apiregistration.k8s.io/v1", "APIService", "v1.cups.example.com")
    labels = {"kube-aggregator.kubernetes.io/automanaged": None}
    spec = {"service": {"namespace": "shop", "name": "absent"}, "insecureSkipTLSVerify": True}
    edge.api.patch(service, {"metadata": {"labels": labels}, "spec": spec})
    wait_until(lambda: sveltos("drift").exit != 0, "discovery to find it stale", 90)
    for name, answer in right.items():
        result = sveltos.json(name)
        assert {gap["reason"] for gap in result.gaps} == {"ServerError"}, name
        check_report(result, answer)
    edge.api.clear_audit()
    assert (sveltos("prune", "--yes").exit, edge.api.writes()) == (2, [])
    COUNTS["faults injected"] += len(right) + 1


def test_an_exec_credential_expires_during_a_run(fleet, sveltos, home):
    """The managed cluster is slow, and the sources are read after it."""
    edge = fleet.cluster("edge")
    dropped(fleet, edge, deployment("old"))
    right = sveltos.json("stale")
    kubeconfig = fleet.api.kubeconfig()
    login = {"apiVersion": EXEC_VERSION, "command": sys.executable, "args": ["-c", LOGIN]}
    kubeconfig["users"][0]["user"] = {"exec": login}
    (home / "config").write_text(json.dumps(kubeconfig))

    def stale(logins):
        (home / "logins").write_text("")
        result = sveltos.json("stale", "--kubeconfig", "config", env={"LOGINS": str(logins)})
        assert len((home / "logins").read_text()) > 1
        check_report(result, right)
        COUNTS["faults injected"] += 1
        return result.exit

    with Proxy(edge.api, lambda request: request.path == "/api" and time.sleep(4)) as proxy:
        proxy.stand_before(fleet, edge)
        assert (stale(logins=100), stale(logins=1)) == (1, 2)
