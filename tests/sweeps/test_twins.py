"""Two fleets that differ only in their Secrets' values print the same bytes."""

import random
import re

import pytest

from support.fleet import Fleet
from support.plugin import Plugin
from sweeps.counts import COUNTS
from sweeps.outputs import COMMANDS, in_every_format, run_all
from sweeps.seed import SEED
from sweeps.twins import PLAIN_WORDS, ROUTES, Twin, values

# The two are built one after the other, so clocks and UIDs differ.
CLOCK = re.compile(r"\d{4}-\d\d-\d\dT[\d:]+Z|\b\d+[sm]\b|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}")
AFTER_ROTATION = ["drift -o json", "diff -o json", "diff --full --delete clusterprofile/helm"]
AFTER_ROTATION += [f"diff --full --delete clusterprofile/{name}" for name in ("template", "held")]


def print_all(twin, chance, word):
    old, new = values(chance, word), values(chance, word)
    twin.build(old, new)
    results = run_all(twin.plugin, list(in_every_format(COMMANDS)))
    results["shown"] = twin.plugin("diff", "--show-secrets")
    twin.rotate(old | {key: new[key] for key in ("password", "pem")})
    rotated = run_all(twin.plugin, AFTER_ROTATION)
    return results | {f"{command}, rotated": result for command, result in rotated.items()}


@pytest.fixture(scope="module")
def twins(running_servers, charts, tmp_path_factory):
    chance, printed = random.Random(SEED), []
    for word in chance.sample(PLAIN_WORDS, 2):
        fleet = Fleet(running_servers)
        plugin = Plugin(tmp_path_factory.mktemp("home"), fleet.api)
        try:
            printed.append(print_all(Twin(fleet, charts, plugin), chance, word))
        finally:
            running_servers.reset()
    return printed


def timeless(result):
    return result.exit, *(CLOCK.sub("NOW", text) for text in (result.stdout, result.stderr))


def test_they_print_the_same(twins):
    first, second = twins
    COUNTS["outputs compared between twin fleets"] += len(first) - 1
    for command in first.keys() - {"shown"}:
        one, other = timeless(first[command]), timeless(second[command])
        assert one == other, f"{command}, with SVELTOS_SWEEP_SEED={SEED}"


def test_they_do_differ(twins):
    assert timeless(twins[0]["shown"]) != timeless(twins[1]["shown"])


@pytest.mark.parametrize("route", ROUTES)
def test_a_public_value_beside_them_shows(twins, route):
    printed = twins[0]
    assert not printed["render -o json"].gaps and not printed["diff -o json, rotated"].gaps
    assert f"public: visible-{route}" in printed["render"].stdout
    assert f"+  public: visible-{route}" in printed["diff --all --full"].stdout
    assert f"+  public: visible-{route}" in printed["diff -o json, rotated"].stdout
    drift = printed["drift --all --strict -o json"]
    fields = {
        field["label"]: (field.get("wanted"), field.get("live"))
        for item in drift.items
        if item["object"]["name"] == route
        for field in item.get("fields", [])
    }
    assert fields.pop("data.public") == (f"visible-{route}", "edited")
    assert fields.pop("data.word") == ("***", "***")
    images = ("registry.example.com/shop:1", "registry.example.com/shop:2")
    expected = {"spec.template.spec.containers[name=web].image": images}
    assert fields == ({} if route == "lua" else expected)
