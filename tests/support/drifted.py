"""The one drift that every packaged or installed form of the plugin is asked to find."""

import json

from .fleet import Fleet
from .objects import deployment


def scale_by_hand(fleet: Fleet) -> None:
    edge, web = fleet.cluster("edge"), deployment("web", replicas=2)
    fleet.deploy(fleet.profile("web", web), edge)
    edge.api.patch(web, {"spec": {"replicas": 5}})


def assert_scale_found(report_text: str) -> None:
    report = json.loads(report_text)
    fields = [field for item in report["items"] for field in item["fields"]]
    assert [(f["path"], f["wanted"], f["live"]) for f in fields] == [("/spec/replicas", 2, 5)]
    assert report["gaps"] == []
