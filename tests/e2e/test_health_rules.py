"""A profile's CEL, metric and Job checks, and the config file's rules for whole kinds."""

import pytest
import yaml

from support.api import b64
from support.objects import config_map, deployment, secret
from support.proposals import actions, edited, holding, propose
from support.sources import profile

CHECK = {"name": "up", "featureID": "Resources", "version": "v1"}
CHECK |= {"kind": "ConfigMap", "namespace": "shop"}
TRUE, FALSE = "resource.data.key == 'value'", "resource.data.key.endsWith('x')"
RAISES, INVALID = "resource.data.absent == ''", "resource.data.key.lowerAscii() == 'value'"
BEYOND = "type(resource) != google.protobuf.Any"
JOB = {"jobCheck": {"jobRef": {"kind": "ConfigMap", "namespace": "addons", "name": "smoke"}}}
METRIC = {
    "metricSource": {"url": "http://127.0.0.1:9"},
    "metricQueries": [{"name": "errors", "query": "up"}],
    "script": "function evaluate() return {healthy = metrics.errors == 0} end",
}


def cel(*rules, **fields):
    named = [{"name": f"r{i}", "rule": rule} for i, rule in enumerate(rules)]
    return CHECK | {"evaluateCEL": named} | fields


def lua(healthy):
    return f"function evaluate() return {{healthy = {healthy}, message = 'by Lua'}} end"


@pytest.fixture
def edge(fleet):
    return fleet.cluster("edge")


def deploy_each(fleet, edge, checks):
    return {
        name: fleet.deploy(fleet.profile(name, config_map(name), validateHealths=[check]), edge)
        for name, check in checks.items()
    }


def test_cel_rules_are_weighed_as_sveltos_does(fleet, edge, sveltos):
    rows = {
        "any": (cel(FALSE, RAISES, INVALID, BEYOND, TRUE), "Healthy", ""),
        "none": (cel(FALSE, RAISES), "Unhealthy", "r0 is false; CEL rule r1 ends in an error"),
        "invalid": (cel(INVALID), "Unhealthy", "r0 does not compile"),
        "no-bool": (cel("resource.data.key"), "Unhealthy", "not bool"),
        "lua-fails": (cel(TRUE, script=lua("false")), "Unhealthy", "by Lua"),
        "cel-fails": (cel(FALSE, script=lua("true")), "Unhealthy", "r0 is false"),
        "beyond": (cel(FALSE, BEYOND), "Healthy", ""),
        "no-kind": (cel(TRUE, kind=""), "Unhealthy", "neither a kind nor a script"),
    }
    deploy_each(fleet, edge, {name: row[0] for name, row in rows.items()})
    result = sveltos.json("health")
    for name, (_, verdict, words) in rows.items():
        item = result.item(f"{name}-sveltos-edge")
        assert item["verdict"] == verdict and words in item["message"], item
        assert verdict == "Healthy" or (item["causes"][0]["since"] and item["command"])
    assert result.item("none-sveltos-edge")["command"].startswith("kubectl get -o yaml configmap/")
    assert [(gap["profile"], gap["reason"]) for gap in result.gaps] == [
        ("ClusterProfile/beyond", "Unsupported")
    ]


def test_metric_and_job_checks_give_what_sveltos_recorded(fleet, edge, sveltos):
    bare = {"name": "up", "featureID": "Resources"}
    checks = {"metric": bare | METRIC, "job": CHECK | JOB | {"namespace": "empty"}}
    deployed = deploy_each(fleet, edge, checks)

    def notes(name):
        result = sveltos.json("health", "-p", name)
        assert not result.gaps and result.items[0]["unchecked"]
        return result.exit, " ".join(result.items[0]["notes"])

    for name in checks:
        status, text = notes(name)
        assert status == 0 and "up passed when Sveltos last ran it, at 2" in text
    failure = "health check 'up' for feature Resources failed: metric health check failed"
    deployed["metric"].set_feature("Resources", status="Failed", failureMessage=failure)
    deployed["job"].set_feature("Resources", status="Failed", failureMessage="quota")
    assert "up failed when Sveltos last ran it" in notes("metric")[1]
    assert "no result" in notes("job")[1]

    deploy_each(fleet, edge, {"both": cel(FALSE) | METRIC})
    assert sveltos.json("health", "-p", "both").items[0]["verdict"] == "Unhealthy"


def test_the_gate_stops_a_cel_rule_that_cannot_hold(fleet, sveltos):
    files = [
        profile("syntax", validateHealths=[cel(TRUE, "resource.data.key = 1")]),
        profile("extension", preDeleteChecks=[cel(INVALID)]),
        profile("number", preDeployChecks=[cel("size(resource.data)")]),
        profile("sound", validateHealths=[cel(TRUE, RAISES, BEYOND)]),
    ]
    result = propose(sveltos, files)
    assert actions(result) == ["Error extension", "Error number", "Error syntax"]
    assert "CEL rule r1 cannot run: column 19" in result.item("syntax")["message"]


def test_the_gate_tries_rules_on_live_objects_and_blames_only_new_faults(fleet, edge, sveltos):
    web = fleet.profile("web", config_map("web"), validateHealths=[cel(TRUE, INVALID)])
    fleet.deploy(web, edge)
    live = fleet.api.get(web.object)

    def errors(*rules):
        result = propose(sveltos, [edited(live, validateHealths=[cel(*rules)])])
        return [item["message"] for item in result.items if item["action"] == "Error"]

    assert errors(FALSE, INVALID) == errors(RAISES, TRUE) == []
    (message,) = errors(RAISES)
    assert "cannot run on ConfigMap shop/web" in message and "no such key: absent" in message


def test_a_cel_rule_holds_a_deploy_back_but_a_proposed_one_reads_nothing(fleet, edge, sveltos):
    source = fleet.source("web", [config_map("web")])
    web = fleet.profile("web", source, preDeployChecks=[cel(FALSE)])
    fleet.deploy(web, edge)
    change = holding(source, config_map("web", {"size": "large"}))
    assert "held back: up of preDeployChecks fails" in propose(sveltos, [change]).stdout

    spy = cel(f"resource.data.key == '{b64('a')}'", kind="Secret")
    files = [change, edited(fleet.api.get(web.object), preDeployChecks=[spy])]
    outputs = set()
    for value in "ab":
        edge.api.apply(secret("key", {"key": value}))
        outputs.add(propose(sveltos, files).stdout)
    (output,) = outputs
    assert "proposed CEL rules, without --show-secrets," in output
    assert "fails on Secret shop/key" in propose(sveltos, files, "--show-secrets").stdout


def configured(sveltos, *rules):
    (sveltos.home / "rules.yaml").write_text(yaml.safe_dump({"health": list(rules)}))
    return "--config=rules.yaml"


STATES = {"up": "Healthy", "starting": "Progressing", "down": "Unhealthy"}
RULES = {
    "cel": {
        "healthy": "data.state == 'up'",
        "progressing": "resource.data.state == 'starting'",
        "message": "'it is ' + data.state",
    },
    "cel-unhealthy": {
        "healthy": "data.state != 'starting'",
        "unhealthy": "data.state == 'down' || data.absent == ''",
        "message": "'it is ' + data.state",
    },
    "sveltos": {
        "script": """function evaluate()
            local hs = {healthy = obj.data.state == 'up', message = 'it is ' .. obj.data.state}
            if obj.data.state == 'starting' then hs.status = 'Progressing' end
            return hs
        end"""
    },
    "argo": {
        "script": """local names = {up = 'Healthy', starting = 'Progressing', down = 'Degraded'}
            hs = {status = names[obj.data.state], message = 'it is ' .. obj.data.state}
            return hs"""
    },
}


def test_a_rule_judges_a_kind_that_is_otherwise_not_read(fleet, edge, sveltos):
    for state in STATES:
        fleet.deploy(fleet.profile(state, config_map(state, {"state": state})), edge)
    assert sveltos("health").exit == 0
    for rule in RULES.values():
        result = sveltos.json("health", configured(sveltos, {"kind": "ConfigMap"} | rule))
        for state, verdict in STATES.items():
            item = result.item(f"{state}-sveltos-edge")
            assert item["verdict"] == verdict, (rule, item)
            assert verdict == "Healthy" or (f"it is {state}" in item["message"] and item["since"])


def test_a_rule_replaces_what_is_built_in_and_never_passes_by_mistake(fleet, edge, sveltos):
    fleet.deploy(fleet.profile("web", deployment("web")), edge)

    def outcome(*rules):
        rules = [{"kind": "Deployment"} | rule for rule in rules]
        result = sveltos.json("health", configured(sveltos, *rules))
        return " ".join([result.items[0]["verdict"], *(gap["reason"] for gap in result.gaps)])

    assert outcome({"group": "example.com", "healthy": "true"}) == "Progressing"
    assert outcome({"healthy": "false"}, {"apiVersion": "apps/v1", "healthy": "true"}) == "Healthy"
    assert outcome({"healthy": "status.absent"}) == "Unhealthy"
    assert outcome({"script": "return obj.absent.field"}) == "Unhealthy"
    assert outcome({"script": "return {status = 'Fine'}"}) == "Unknown"
    assert outcome({"script": "return {status = 'Suspended'}"}) == "Suspended"
    undecided = {"healthy": "true", "unhealthy": "metadata.map(k, k)[0] == ''"}
    assert outcome(undecided) == "Unknown Unsupported"


def test_the_message_of_a_rule_keeps_a_secret(fleet, edge, sveltos):
    fleet.deploy(fleet.profile("keys", secret("key", {"key": "first"})), edge)
    edge.api.patch(secret("key", {}), {"data": {"late": b64("canary-value")}})
    flag = configured(sveltos, {"kind": "Secret", "healthy": "false", "message": "data.late"})
    result = sveltos("health", flag)
    assert result.exit == 1 and b64("canary-value") not in result.stdout + result.stderr
    assert b64("canary-value") in sveltos("health", flag, "--show-secrets").stdout


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"healthy": "true"}, "give one kind"),
        ({"kind": "widgets.example.com", "healthy": "true"}, "give one kind"),
        ({"kind": "A", "group": "example.com/v1", "healthy": "true"}, "is no API group"),
        ({"kind": "A", "apiVersion": "example.com", "healthy": "true"}, "goes under group"),
        ({"kind": "first", "healthy": "true"}, "has a rule already"),
        ({"kind": "A", "unhealthy": "false"}, "A: give healthy"),
        ({"kind": "A", "healthy": True}, "put it in quotes"),
        ({"kind": "A", "helthy": "true"}, 'unknown key "helthy"'),
        ({"kind": "A", "healthy": "obj.ok"}, "A: healthy, which is CEL: column 1: there is no"),
        ({"kind": "A", "healthy": "1"}, "must give a bool"),
        ({"kind": "A", "healthy": "true", "message": "1"}, "must give a string"),
        ({"kind": "A", "script": "hs = {}\nif"}, "A: script:2:"),
        ({"kind": "A", "script": "return {}", "healthy": "true"}, "a script decides alone"),
    ],
)
def test_a_bad_rule_is_refused_before_anything_is_contacted(offline, rule, words):
    result = offline("health", configured(offline, {"kind": "First", "healthy": "true"}, rule))
    assert result.exit == 2 and "rules.yaml: entry 2 of health: " in result.stderr
    assert words in result.stderr
