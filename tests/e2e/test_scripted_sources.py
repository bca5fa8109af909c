"""Sources whose text depends on the order of a map: right against the live hash, or a gap."""

import time

from support.api import b64
from support.leftovers import annotate, verdicts
from support.objects import config_map
from support.sources import only_gap, pointer, profile, render, source

HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: conf, namespace: shop}\ndata:\n"
SCRIPT = """
function evaluate()
  local own, text = {zone = 1, rack = 2}, [[%s  order: "]]
  own.host = 1 / 3
  for key, value in pairs(own) do text = text .. key .. value end
  for key in pairs(require("json").decode('{"a": 1, "b": 2, "c": 3}')) do %s end
  return {resources = text .. '"\\n'}
end
"""
ORDER = "zone1rack2host0.3333333333333333"


def deploy(fleet, loop, data):
    scripted = fleet.source("conf", [config_map("conf", data)], text=SCRIPT % (HEAD, loop))
    annotate(fleet.api, scripted.object, lua="ok")
    fleet.deploy(fleet.profile("web", scripted), fleet.cluster("edge"))


def test_a_script_that_only_walks_a_map_is_in_sync(fleet, sveltos):
    loop = """text = text .. '"\\n  ' .. key .. ': "'"""
    deploy(fleet, loop, {"order": ORDER, "a": "", "b": "", "c": ""})
    assert verdicts(sveltos.json("drift", "--all")) == {"conf": "InSync"}
    assert sveltos("diff").exit == 0


def test_a_script_that_shows_the_order_is_a_gap_and_nothing_is_stale(fleet, sveltos):
    deploy(fleet, "text = text .. key", {"order": ORDER + "bca"})
    for command in ("drift", "diff", "stale"):
        result = sveltos.json(command)
        assert "content.yaml:10: pairs" in only_gap(result, "Unsupported") and not result.items


RARE = """
function evaluate()
  local seen = ""
  for key in pairs(require("json").decode('{"a":1,"b":1,"c":1,"d":1,"e":1,"f":1,"g":1}')) do
    seen = seen .. key
  end
  return {resources = [[%s  luck: ]] .. (seen == "cagebfd" and "rare" or "%s")}
end
"""


def test_a_result_that_only_a_rare_order_gives_is_found_by_the_live_hash(fleet, sveltos):
    text = RARE % (HEAD, "usual")
    scripted = fleet.source("conf", [config_map("conf", {"luck": "rare"})], text=text)
    annotate(fleet.api, scripted.object, lua="ok")
    fleet.deploy(fleet.profile("web", scripted), fleet.cluster("edge"))
    result = sveltos.json("drift")
    assert "sort them first" in only_gap(result, "Unsupported") and not result.items
    time.sleep(1.1)  # write times are in whole seconds
    fleet.api.patch(scripted.object, {"data": {"content.yaml": RARE % (HEAD, "edited")}})
    assert verdicts(sveltos.json("drift")) == {"conf": "Pending"}


def test_a_certificate_is_taken_apart(offline, servers):
    pem = [path.read_text() for path in servers.client_certificate("ann")]
    call = " ".join(["buildCustomCert", *(f"`{b64(text)}`" for text in pem)])
    content = source("content", {"a": f"{HEAD}  v: {{{{ ({call}).Cert | quote }}}}"}, "template")
    result = render(offline, [profile(policyRefs=[pointer(content)]), content], "--show-secrets")
    assert result.item("conf")["manifest"]["data"] == {"v": pem[0]}


def test_a_zone_is_unknown_without_its_database(offline):
    def run(zone):
        text = f"{HEAD}  v: at {{{{ dateInZone `15` 0 `{zone}` }}}}"
        content = source("content", {"a": text}, "template")
        return render(offline, [profile(policyRefs=[pointer(content)]), content])

    assert run("Asia/Tokyo").item("conf")["manifest"]["data"] == {"v": "at 09"}
    offline.env["TZDIR"] = str(offline.home)
    assert "install all of tzdata" in only_gap(run("Asia/Tokyo"), "Unsupported")
    assert run("UTC").item("conf")["manifest"]["data"] == {"v": "at 00"}
