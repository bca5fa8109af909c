"""--accept on drift: accepted, expired and changed."""

import yaml

from support.drifted import scale_by_hand
from support.manual import blocks
from support.objects import deployment
from support.plugin import ROOT


def test_an_entry_holds_until_it_expires_or_the_drift_changes(fleet, sveltos, home):
    scale_by_hand(fleet)
    edge = fleet.servers.get("managed-1")
    accepted = yaml.safe_load(blocks(ROOT / "docs/accept.md", "yaml")[0])

    def drift(expires):
        accepted["findings"][0] |= {"cluster": "fleet/e*", "expires": expires}
        (home / "accepted.yaml").write_text(yaml.dump(accepted))
        result = sveltos.json("drift", "--accept", "accepted.yaml")
        return result.exit, result.item("web")

    status, item = drift("2999-01-31")
    assert (status, item["accepted"]["reason"]) == (0, "scaled up for the winter sale")
    text = sveltos("drift", "--accept", "accepted.yaml").stdout
    assert "accepted until 2999-01-31" in text and "Only accepted findings" in text

    status, item = drift("2020-01-31")
    assert (status, "accepted" in item) == (1, False)
    assert "accepted until 2020-01-31" in item["notes"][-1]

    for edit in ({"replicas": 6}, {"replicas": 5, "paused": True}):
        edge.patch(deployment("web"), {"spec": edit})
        status, item = drift("2999-01-31")
        assert (status, "accepted" in item) == (1, False)
        assert "has changed since it was accepted" in item["notes"][-1]
    assert item["acceptedPaths"] == ["/spec/replicas"]
    (plan,) = sveltos.json("reconcile", "--dry-run", "--accept", "accepted.yaml").items
    (overwritten,) = plan["overwrites"]
    assert [field["path"] for field in overwritten["fields"]] == ["/spec/replicas"]


def test_a_second_file_does_not_replace_the_first(offline):
    result = offline("prune", "--accept", "one.yaml", "--accept", "other.yaml")
    assert result.exit == 2 and "--accept is given twice" in result.stderr
