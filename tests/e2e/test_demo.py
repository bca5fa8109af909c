"""docs/demo/run, and the story that its example fleet is meant to tell."""

import re

from support.plugin import BINARY, ROOT
from support.programs import output_of

DEMO = ROOT / "docs/demo"


def test_demo_runs(home):
    output = output_of(DEMO / "run", cwd=home, env={"SVELTOS_PLUGIN": str(BINARY)})
    assert "web:1.4.3-hotfix" in output and "CrashLoopBackOff" in output


def test_demo_fails_on_an_unexpected_status():
    output_of(DEMO / "run", env={"SVELTOS_PLUGIN": "true"}, exit=1)


def test_the_demo_names_no_outside_host():
    texts = [path.read_text() for path in DEMO.rglob("*") if path.suffix in (".json", ".yaml")]
    assert set(re.findall(r"\w://([\w.-]+)", "".join(texts))) == {"127.0.0.1"}


def test_example_drift_is_just_the_hand_edits(offline):
    result = offline.json("drift", "--from", DEMO / "fleet")
    assert result.gaps == []
    assert {(i["cluster"], i["object"]["name"], i["verdict"]) for i in result.items} == {
        ("fleet/prod-ap", "web", "Modified"),
        ("fleet/prod-eu", "web", "Modified"),
        ("fleet/prod-us", "web", "Modified"),
        ("fleet/prod-eu", "checkout", "Modified"),
        ("fleet/prod-us", "cache", "Modified"),
        ("fleet/staging", "default-deny", "Missing"),
    }


def test_example_leftover_is_the_abandoned_trial(offline):
    result = offline.json("stale", "--from", DEMO / "fleet")
    assert (result.gaps, result.report.get("notes")) == ([], None)
    assert [(i["cluster"], i["object"]["name"], i["prunable"]) for i in result.items] == [
        ("fleet/staging", "collector", True)
    ]
