"""The manifests and the join of docs/scaling.md."""

import json

import yaml

from support.api import ref
from support.objects import config_map
from support.plugin import ROOT
from support.programs import output_of, require

SCALING = ROOT / "docs/scaling"
ACCOUNT = ref("v1", "ServiceAccount", "fleet-checks", "fleet-checks")


def spec_of(name):
    return yaml.safe_load((SCALING / name).read_text())["spec"]


def join(shards, files, exit=0):
    require("jq")
    program = ["-f", SCALING / "join.jq"]
    return output_of("jq", "-s", "--argjson", "shards", str(shards), *program, *files, exit=exit)


def test_the_server_accepts_the_manifests_and_their_pod(management):
    for name in ("access.yaml", "job.yaml", "cronjob.yaml"):
        management.kubectl("apply", "--validate=strict", "-f", str(SCALING / name))
    job = spec_of("job.yaml")
    assert spec_of("cronjob.yaml")["jobTemplate"]["spec"] == job
    # Pod security refuses pods, but only warns of Jobs.
    management.apply({**ref("v1", "Pod", "shard", "fleet-checks"), "spec": job["template"]["spec"]})


def test_the_jobs_shards_joined_are_one_run(fleet, sveltos, home):
    fleet.api.kubectl("apply", "-f", str(SCALING / "access.yaml"))
    first = fleet.cluster("edge-0")
    clusters = [first, *(fleet.cluster(f"edge-{n}", api=first.api) for n in range(1, 8))]
    clusters.append(fleet.cluster("dead", api=first.api, reachable=False))
    for cluster in clusters:
        maps = [config_map(f"{cluster.name}-{fate}") for fate in ("edited", "deleted", "kept")]
        fleet.deploy(fleet.profile(cluster.name, *maps), cluster)
        first.api.patch(maps[0], {"data": {"key": "edited"}})
        first.api.delete(maps[1])
    whole = sveltos.json("drift").report
    assert whole["summary"]["counts"] == {"Missing": 8, "Modified": 8} and len(whole["gaps"]) == 1

    issued = fleet.api.request("POST", f"{fleet.api.path(ACCOUNT)}/token", {"spec": {}})
    job = spec_of("job.yaml")
    shards = job["completions"]
    files = [home / f"shard-{index}.json" for index in range(shards)]
    for index, file in enumerate(files):
        (container,) = job["template"]["spec"]["containers"]
        words = [word.replace("$(JOB_COMPLETION_INDEX)", str(index)) for word in container["args"]]
        result = sveltos(*words, "--token", issued["status"]["token"])
        assert len(result.items) < len(whole["items"])
        file.write_text(result.stdout)

    assert json.loads(join(shards, files)) == whole
    assert join(shards, files[1:], exit=5) == ""
