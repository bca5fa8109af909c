"""A Job with ttlSecondsAfterFinished is meant to vanish, and every command agrees."""

import time

import yaml

from support.api import ref
from support.crds import CONFIG
from support.leftovers import refusal, verdicts
from support.model import Release, Source
from support.objects import config_map
from support.sources import archive, packed_source


def job(name, **spec):
    pod = {"restartPolicy": "Never", "containers": [{"name": "main", "image": "job:1"}]}
    return ref("batch/v1", "Job", name, "shop") | {"spec": {"template": {"spec": pod}, **spec}}


def brief(name, seconds=60):
    return job(name, ttlSecondsAfterFinished=seconds)


def remove(api, *jobs):
    for each in jobs:
        api.kubectl("delete", "job", "-n", "shop", each["metadata"]["name"])


def test_only_a_job_without_a_ttl_is_missing(fleet, sveltos):
    edge = fleet.cluster("edge")
    plain, built, charted, lasting = (
        brief("plain", 0),
        brief("built"),
        brief("charted"),
        job("stay"),
    )
    files = {"kustomization.yaml": "resources: [job.yaml]", "job.yaml": yaml.dump(built)}
    packed = fleet.api.apply(packed_source("built", archive(files)))
    sources = (Source(packed, [built], feature="Kustomize"), Release("db", "shop", [charted]))
    fleet.deploy(fleet.profile("jobs", plain, lasting, *sources), edge)
    remove(edge.api, plain, built, charted)
    result = sveltos.json("drift", "--all")
    assert result.exit == 0 and set(verdicts(result).values()) == {"InSync"}
    assert "ttlSecondsAfterFinished" in result.item("charted")["notes"][0]
    assert sveltos("health").exit == 1  # for the Job that is still running
    assert not sveltos.json("reconcile", "--dry-run").items

    remove(edge.api, lasting)
    assert verdicts(sveltos.json("drift")) == {"stay": "Missing"}
    assert sveltos("health").exit == 0
    assert sveltos("reconcile", "--direct", "--yes").exit == 0
    assert [each["metadata"]["name"] for each in edge.api.items("batch/v1", "Job")] == ["stay"]


def test_a_redeploy_says_that_it_runs_the_job_again(fleet, sveltos):
    edge = fleet.cluster("edge")
    fleet.deploy(fleet.profile("jobs", brief("load"), config_map("conf")), edge)
    remove(edge.api, brief("load"))
    edge.api.delete(config_map("conf"))
    [item] = sveltos.json("reconcile", "--dry-run").items
    ships = {each["object"]["name"]: (each["action"], each["repairs"]) for each in item["ships"]}
    assert ships == {"load": ("Create", False), "conf": ("Create", True)}


def test_a_job_that_has_yet_to_run_is_pending(fleet, sveltos):
    edge = fleet.cluster("edge")
    profile = fleet.profile("jobs", brief("load"))
    fleet.deploy(profile, edge)
    remove(edge.api, brief("load"))
    time.sleep(1)  # the times of writes are in seconds
    fleet.edit(profile.sources[0], [brief("load", 5), brief("new")])
    fleet.api.patch(edge.object, {"spec": {"paused": True}})
    assert verdicts(sveltos.json("drift")) == {"load": "Pending", "new": "Pending"}


def test_without_a_record_a_deploy_that_worked_vouches_for_it(fleet, sveltos):
    edge = fleet.cluster("edge")
    fleet.deploy(fleet.profile("jobs", brief("load"), job("stay")), edge)
    remove(edge.api, brief("load"), job("stay"))
    fleet.api.delete(ref(CONFIG, "ClusterConfiguration", "sveltos--edge", "fleet"))
    assert verdicts(sveltos.json("drift")) == {"stay": "Pending"}


def test_a_finished_job_does_not_hold_up_pruning(fleet, sveltos):
    edge = fleet.cluster("edge")
    profile = fleet.profile("web", config_map("kept"), config_map("old"))
    deployed = fleet.deploy(profile, edge)
    fleet.edit(profile.sources[0], [config_map("kept"), brief("load")])
    assert "Job shop/load is not there" in refusal(sveltos.json("stale"))
    deployed.run()
    remove(edge.api, brief("load"))
    assert sveltos.json("stale").item("old")["prunable"]
