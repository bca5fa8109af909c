"""No planted value comes out: not in any format or log, file, or argument of another program."""

import json
import shutil

import pytest
import yaml

from support.api import token
from support.crds import CAPI, CONFIG, FLUX, LIB
from support.karmada import MEMBERS, Propagation, join
from support.objects import config_map, secret
from support.plugin import Plugin
from support.proxy import Proxy
from support.sources import source, write_tree
from sweeps.canaries import Canaries
from sweeps.counts import COUNTS
from sweeps.outputs import COMMANDS, ONE_BY_ONE, converse, in_every_format, run_all
from sweeps.planting import Planter

READERS = [command for command in COMMANDS if not command.startswith(("prune", "reconcile"))]


@pytest.fixture(scope="module")
def planted(lasting_fleet, charts):
    planter = Planter(lasting_fleet, lasting_fleet.cluster("edge"), charts)
    planter.plant_all()
    planter.canary.places[token("admin")[5:]] = "the tokens that are in use"
    yield planter
    COUNTS["canaries planted"] += len(planter.canary.places)


@pytest.fixture
def plugin(planted, home):
    """helm and kubectl log their arguments and environment; all files go under the home."""
    built = Plugin(home, planted.fleet.api)
    for name in ("helm", "kubectl"):
        script = f'#!/bin/sh\n(echo "$*"; env) >>"{home}/{name}.log"\n'
        script += f'exec "{shutil.which(name)}" "$@"\n'
        (write_tree(home / "bin", {name: script}) / name).chmod(0o755)
    (home / "tmp").mkdir()
    built.env |= {"PATH": f"{home}/bin:{built.env['PATH']}", "TMPDIR": f"{home}/tmp"}
    return built


def assert_clean(canary, results, home=None, **more):
    outputs = {name: result.stdout + result.stderr for name, result in results.items()} | more
    if home:
        assert not list((home / "tmp").iterdir())
        outputs |= {str(path): path.read_bytes() for path in home.rglob("*") if path.is_file()}
    COUNTS["outputs searched for canaries"] += len(outputs)
    leaks = [f"{name}: {found}" for name, o in outputs.items() if (found := canary.found_in(o))]
    assert not leaks, "\n".join(leaks)


def test_the_search_finds_what_show_secrets_shows(planted, plugin):
    assert plugin("snapshot", "saved", "--show-secrets").stdout
    saved = b"".join(path.read_bytes() for path in (plugin.home / "saved").rglob("*.json"))
    found = planted.canary.found_in(saved)
    unread = {"a bundle", "a bundle of a Secret source", "a chart repository's password"}
    missed = set(planted.canary.places.values()) - found - unread
    assert not missed, missed


def test_every_command_in_every_format(planted, plugin):
    """helm and kubectl are slow to start, so they take part in one format: the fullest."""
    results = run_all(plugin, [f"{command} -o json" for command in COMMANDS], "-v", "9")
    plugin.env["PATH"] = "/nonexistent"
    others = [command for command in in_every_format() if "json" not in command]
    results |= run_all(plugin, [*others, "diff --stat -o wide", "health --shallow"], "-v", "9")
    assert "template" in (plugin.home / "helm.log").read_text()
    assert "kustomize" in (plugin.home / "kubectl.log").read_text()
    assert_clean(planted.canary, results, plugin.home)


def test_one_profile_at_a_time(planted, plugin):
    """What another profile's Secret would have registered is now unknown."""
    commands = [
        f"{command} -p {name} -o json"
        for name in ("keys", "held", "copy", "db", "present", "past")
        for command in ("drift", "diff --full", "health")
    ]
    assert_clean(planted.canary, run_all(plugin, commands))


def test_a_snapshot_and_its_replays(planted, plugin):
    results = run_all(plugin, ["snapshot saved -v 9"])
    results |= run_all(plugin, READERS, "--from", "saved", "-o", "json")
    assert_clean(planted.canary, results, plugin.home)


def test_a_snapshot_with_secrets_is_masked_when_read(planted, plugin):
    assert plugin("snapshot", "saved", "--show-secrets").stdout
    assert_clean(planted.canary, run_all(plugin, READERS, "--from", "saved", "-o", "json"))


def test_a_user_who_may_not_read_the_secret_sources(planted, plugin):
    api, read = planted.fleet.api, ["get", "list"]
    groups = ["apps", *(each.split("/")[0] for each in (CONFIG, LIB, CAPI, FLUX))]
    rules = [{"apiGroups": groups, "resources": ["*"], "verbs": read}]
    api.grant("tenant", [*rules, {"apiGroups": [""], "resources": ["configmaps"], "verbs": read}])
    api.grant("tenant", [{"apiGroups": [""], "resources": ["secrets"], "verbs": read}], "fleet")
    plugin.env["KUBECONFIG"] = str(api.kubeconfig_file("tenant"))
    results = run_all(plugin, [*COMMANDS, "snapshot saved"], "-v", "9", "-o", "json")
    assert "Forbidden" in {gap["reason"] for gap in results["render"].gaps}
    assert_clean(planted.canary, results, plugin.home)


def test_a_user_who_may_not_dry_run(planted, plugin):
    way_in = f"--cluster-kubeconfig=fleet/edge={planted.edge.api.kubeconfig_file('viewer')}"
    results = run_all(plugin, ["diff --all --full -o json"], way_in)
    assert "local" in {item.get("basis") for result in results.values() for item in result.items}
    assert_clean(planted.canary, results)


def test_proposed_files_and_deletions(planted, plugin):
    held = config_map("held", {"a": planted.canary("a proposed Secret source")})
    proposed = source("held", {"content.yaml": yaml.dump(held)}, kind="Secret")
    proposed["metadata"]["namespace"] = "addons"
    file = plugin.home.parent / "proposed.yaml"
    file.write_text(yaml.dump(proposed))
    deletions = " ".join(f"--delete clusterprofile/{n}" for n in ("keys", "held", "copy", "db"))
    commands = [f"diff --full -f {file}", f"render -f {file}", f"diff --full {deletions}"]
    assert_clean(planted.canary, run_all(plugin, commands, "-o", "json"), plugin.home)


def test_the_files_of_an_external_diff(planted, plugin):
    copy = write_tree(plugin.home / "bin", {"copy": '#!/bin/sh\ncp -R "$1" "$2" "$HOME"\n'})
    (copy / "copy").chmod(0o755)
    results = {"diff": plugin("diff", env={"KUBECTL_EXTERNAL_DIFF": "copy"})}
    assert list((plugin.home / "deployed").iterdir())
    assert_clean(planted.canary, results, plugin.home)


def test_what_prune_shows_before_it_asks(planted, plugin):
    shown = converse(plugin, ["prune", "--allow-empty"], ONE_BY_ONE)
    assert "kind: Secret" in shown and "copy-dropped" in shown
    assert_clean(planted.canary, {}, plugin.home, terminal=shown)


def test_a_server_that_repeats_what_it_was_sent(planted, plugin):
    def echo(request):
        if request.command == "PATCH":
            status = {"kind": "Status", "code": 422, "message": request.body.decode()}
            warning = {"Warning": f"299 - {json.dumps(request.body.decode())}"}
            request.reply(422, json.dumps(status).encode(), headers=warning)
        return request.command == "PATCH"

    with Proxy(planted.edge.api, echo) as proxy:
        way_in = f"--cluster-kubeconfig=fleet/edge={proxy.kubeconfig_file()}"
        results = run_all(plugin, ["diff -v 9 -o json"], way_in)
    assert all("***" in result.stderr for result in results.values())
    assert_clean(planted.canary, results)


@pytest.mark.parametrize("output", ['{{"status": {{"token": "{}"}}}}', '{{"token": {}}}'])
def test_the_callers_own_credentials(planted, plugin, output):
    kubeconfig = planted.fleet.api.kubeconfig()
    kubeconfig["users"][0]["user"] = {
        "exec": {
            "apiVersion": "client.authentication.k8s.io/v1beta1",
            "command": "echo",
            "args": [output.format(planted.canary("an exec plugin's output"))],
        }
    }
    file = plugin.home.parent / "kubeconfig"
    file.write_text(json.dumps(kubeconfig))
    results = {
        "exec": plugin("drift", "-v", "9", "--kubeconfig", file),
        "flag": plugin("drift", "-v", "9", "--token", planted.canary("--token")),
    }
    assert {result.exit for result in results.values()} == {2}
    assert_clean(planted.canary, results, plugin.home)


def test_a_secret_that_karmada_propagates(lasting_fleet, home):
    api, canary = lasting_fleet.servers.get("karmada"), Canaries()
    for member in MEMBERS:
        join(api, member)
    Propagation(api, secret("keys", {"a": canary("a Work, old")}))
    api.apply(secret("keys", {"a": canary("a Karmada template")}))
    api.delete(Propagation(api, secret("unbound", {"a": canary("a leftover Work")})).binding)
    (home / "tmp").mkdir()
    commands = [*in_every_format(["health --all", "stale"]), "snapshot saved"]
    COUNTS["canaries planted"] += len(canary.places)
    assert_clean(canary, run_all(Plugin(home, api), commands, "-v", "9"), home)
