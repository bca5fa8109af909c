"""Lua that compiles, and fails all the same: health checks, and the methods of content scripts."""

import pytest
import yaml

from support.leftovers import annotate
from support.model import INSTALL_NAMESPACE
from support.objects import config_map, deployment, rolled_out, secret
from support.proposals import actions, changed_lines, edited, propose
from support.sources import profile, write_tree

WEB = {"name": "up", "featureID": "Resources", "group": "apps", "version": "v1"}
WEB |= {"kind": "Deployment", "namespace": "shop"}


def check(body, **fields):
    return WEB | {"script": f"function evaluate()\n  {body}\nend\n"} | fields


BROKEN = {
    "local hs = {healthy = true}": "returns nothing",
    "hs.healthy = true return hs": "'hs' (a nil value)",
    "return {healthy = is_ready(obj)}": "'is_ready' (a nil value)",
    "return obj.status.readyReplicas == obj.spec.replicas": "must return a table",
    "return {healthy = 'true'}": "must return a boolean as healthy",
    "return {status = 'Healthy'}": "never sets healthy",
}
SOUND = [
    "return {healthy = obj.status.readyReplicas > 0}",
    "if obj.status.phase == 'Running' then return {healthy = true} end",
    "if obj.status.ready then n = 1 end return {healthy = true, message = 'n' .. n}",
    "return {Healthy = absent == nil}",
    "return {['healthy'] = metrics.up > 0}",
    "if not obj.status.readyReplicas then return false end return {healthy = true}",
    "if not obj.status.ready then return {message = 'a' .. why} end return {healthy = true}",
    "return require('json').decode(obj.status.verdict)",
]


def test_a_check_that_no_object_could_pass(fleet, sveltos):
    files = [profile(f"bad-{i}", validateHealths=[check(body)]) for i, body in enumerate(BROKEN)]
    files += [profile(f"ok-{i}", validateHealths=[check(body)]) for i, body in enumerate(SOUND)]
    files.append(profile("no-kind", validateHealths=[check(SOUND[0], kind="")]))
    files.append(profile("gone", preDeleteChecks=[check("return {status = 'Progressing'}")]))
    result = propose(sveltos, files)
    assert actions(result) == [*(f"Error bad-{i}" for i in range(len(BROKEN))), "Error no-kind"]
    for i, cause in enumerate(BROKEN.values()):
        assert cause in result.item(f"bad-{i}")["message"]


@pytest.fixture
def edge(fleet):
    return fleet.cluster("edge")


def deploy_web(fleet, edge, *objects, **spec):
    web = fleet.profile("web", fleet.source("web", [deployment("web"), *objects]), **spec)
    fleet.deploy(web, edge)
    return fleet.api.get(web.object)


def make_ready(edge):
    edge.api.set_status(deployment("web"), rolled_out(edge.api.get(deployment("web"))))


MISSPELT = check("return {healthy = obj.status.readyReplica > 0}")


@pytest.mark.parametrize("flags", [(), ("--only-proposed",)])
def test_a_check_that_fails_on_a_working_object(fleet, edge, sveltos, flags):
    live = deploy_web(fleet, edge)
    (sveltos.home / "web.yaml").write_text(yaml.dump(edited(live, validateHealths=[MISSPELT])))
    assert actions(sveltos.json("diff", "-f", "web.yaml", *flags)) == [], "it is still starting"
    make_ready(edge)
    result = sveltos.json("diff", "-f", "web.yaml", *flags)
    assert actions(result) == ["Error web"] and result.exit == 1
    error = result.items[0]
    assert (error["cluster"], error["location"]["file"]) == ("fleet/edge", "web.yaml")
    assert "cannot run on Deployment shop/web: script:2: attempt to compare" in error["message"]
    filtered = {"labelFilters": [{"key": "app", "operation": "Equal", "value": "other"}]}
    for sound in (check(SOUND[0]), MISSPELT | filtered, MISSPELT | {"namespace": "other"}):
        assert actions(propose(sveltos, [edited(live, validateHealths=[sound])], *flags)) == []
    assert actions(propose(sveltos, [edited(live, postDeleteChecks=[MISSPELT])], *flags)) == []


def test_a_check_that_failed_before_is_not_the_proposals_fault(fleet, edge, sveltos):
    live = deploy_web(fleet, edge, validateHealths=[MISSPELT])
    make_ready(edge)
    commented = MISSPELT | {"name": "ready", "script": "-- ready?\n" + MISSPELT["script"]}
    assert actions(propose(sveltos, [edited(live, validateHealths=[commented])])) == []


@pytest.mark.parametrize("faulty", [MISSPELT, check("return nothing()")])
def test_a_check_that_is_merged_but_not_applied_is_not_either(fleet, edge, sveltos, faulty):
    live = deploy_web(fleet, edge)
    make_ready(edge)
    files = {"old": edited(live), "merged": edited(live, validateHealths=[faulty])}
    files["new"] = edited(live, validateHealths=[faulty], maxConsecutiveFailures=5)
    for name, content in files.items():
        write_tree(sveltos.home / name, {"web.yaml": yaml.dump(content)})
    assert actions(sveltos.json("diff", "-f", "new", "--base", "merged")) == []
    assert actions(sveltos.json("diff", "-f", "new", "--base", "old")) == ["Error web"]


def test_a_proposed_check_sees_no_secret(fleet, edge, sveltos):
    live = deploy_web(fleet, edge, secret("key", {"key": "canary-hunter-two"}))
    body = "if obj.data then error(base64Decode(obj.data.key)) end return {healthy = true}"
    files = [edited(live, validateHealths=[check(body, group="", kind="Secret")])]
    assert actions(propose(sveltos, files)) == []
    assert "hunter" in propose(sveltos, files, "--show-secrets").item("web")["message"]


CONF = "{apiVersion: v1, kind: ConfigMap, metadata: {name: conf, namespace: shop}, data: {v: %s}}"


def methods(text):
    return config_map("methods", {"a.lua": text}, INSTALL_NAMESPACE)


@pytest.fixture
def scripted(fleet, edge):
    fleet.install(arguments=["--lua-methods=methods"])
    fleet.api.apply(methods("local function value()\n  return 'one'\nend"))
    text = f"function evaluate()\n  return {{resources = ('{CONF}'):format(value())}}\nend"
    source = fleet.source("conf", [config_map("conf", {"v": "one"})], text=text)
    annotate(fleet.api, source.object, lua="ok")
    fleet.deploy(fleet.profile("web", source), edge)


def test_an_edit_of_the_methods_reaches_the_scripts(fleet, sveltos, scripted):
    dead = fleet.cluster("dead", reachable=False, api=fleet.api)
    assert sveltos("drift", "-c", "edge").exit == 0
    fleet.deploy(fleet.profile("plain", config_map("plain")), dead)

    def gate(text):
        return propose(sveltos, [methods(text)], "--only-proposed")

    changed = gate("function value() return 'two' end")
    assert actions(changed) == ["Update conf"] and "starts no deploy" in changed.stdout
    assert changed_lines(changed.item("conf")) == ["-v: one", "+v: two"]
    assert actions(gate("function value(")) == ["Error methods"]
    assert "lua-methods:2: no" in gate("function value()\nerror('no') end").items[0]["message"]
    renamed = gate("\n\nfunction other() end")
    assert actions(renamed) == ["Error conf"] and "content.yaml:2:" in renamed.items[0]["message"]
    deletion = ["--delete", f"configmap/{INSTALL_NAMESPACE}/methods", "--only-proposed"]
    assert actions(sveltos.json("diff", *deletion)) == ["Error methods"]


def test_a_health_check_does_not_get_the_methods(fleet, edge, sveltos):
    fleet.install(arguments=["--lua-methods=methods"])
    fleet.api.apply(methods("function is_ready() return true end"))
    deploy_web(fleet, edge, validateHealths=[check("return {healthy = is_ready()}")])
    make_ready(edge)
    assert "'is_ready' (a nil value)" in sveltos.json("health").items[0]["message"]
