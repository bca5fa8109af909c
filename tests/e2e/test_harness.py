"""The other tests are only as good as the harness's likeness to Sveltos and its isolation."""

import json

import jsonschema
import pytest

from support import crds
from support.api import ref
from support.deploy import content_hash
from support.model import DRIFT_MODE, Release
from support.objects import config_map, deployment, service
from support.plugin import SCHEMAS, validate


def test_hash_equals_that_of_sveltos():
    obj = config_map("a", {"k": "a<b & é"}, "default")
    digest = "a67dd0b349fb7d3300c6055d0cdb4fede0bcf6cbae42949f50f316196950ab4c"
    assert content_hash(obj) == f"sha256:{digest}"


def test_the_schemas_are_valid():
    files = list(SCHEMAS.glob("*.json"))
    assert files
    for file in files:
        jsonschema.Draft7Validator.check_schema(json.loads(file.read_text()))


@pytest.mark.parametrize("report", [{}, {"kind": "DriftReprot"}, {"kind": "common"}])
def test_a_report_of_unknown_kind_fails(report):
    with pytest.raises(AssertionError, match="no schema"):
        validate(report)


def test_a_report_that_breaks_its_schema_fails():
    with pytest.raises(jsonschema.ValidationError):
        validate({"kind": "DriftReport"})


def test_deploy_stamps_and_records(fleet):
    edge = fleet.cluster("edge")
    web, cache = deployment("web"), Release("cache", "cache", [service("cache", "cache")])
    deployed = fleet.deploy(fleet.profile("web", web, cache, syncMode=DRIFT_MODE), edge)

    metadata = edge.api.get(web)["metadata"]
    assert metadata["annotations"]["projectsveltos.io/hash"] == content_hash(web)
    assert [entry["manager"] for entry in metadata["managedFields"]] == ["application/apply-patch"]
    assert edge.api.find(ref("v1", "Secret", "sh.helm.release.v1.cache.v1", "cache"))
    features = fleet.api.get(deployed.summary)["status"]["featureSummaries"]
    assert [entry["featureID"] for entry in features] == ["Resources", "Helm"]
    assert deployed.report_drift()["spec"]["resources"][0]["name"] == "web"


def test_reset_undoes_a_test(servers, management):
    held = config_map("held")
    held["metadata"]["finalizers"] = ["example.com/for-ever"]
    management.apply(held)
    management.delete(crds.crd(crds.CAPI, "Cluster"))
    servers.reset()
    assert not management.find(held)
    assert not management.find(ref("v1", "Namespace", "shop"))
    assert management.apply(ref(crds.CAPI, "Cluster", "again", "fleet"))


def test_overwrite_backdates(servers, management):
    live = management.apply(config_map("old"))
    live["metadata"]["creationTimestamp"] = "2020-01-01T00:00:00Z"
    servers.overwrite(management, live)
    assert management.get(live)["metadata"]["creationTimestamp"] == "2020-01-01T00:00:00Z"
