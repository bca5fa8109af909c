"""What applying a proposed file would be refused for is an Error, and is not laid over."""

import pytest
import yaml

from support import crds
from support.api import ApiError, ref, wait_until
from support.objects import config_map, secret
from support.plugin import ROOT
from support.proposals import actions, edited, holding, propose
from support.releases import run_version
from support.sources import cluster, notes, profile

SPEC = yaml.safe_load("""
type: object
properties:
  tier: {type: integer, minimum: 1, maximum: 500, default: 100}
  syncMode: {type: string, enum: [Continuous, Weekly]}
  maxUpdate: {x-kubernetes-int-or-string: true, pattern: "^[0-9]+%$"}
  novelty: {type: string, minLength: 2, maxLength: 3}
  extraLabels: {type: object, additionalProperties: {type: string}}
  free: {type: object, x-kubernetes-preserve-unknown-fields: true}
  setRefs: {type: array, items: {type: string}, x-kubernetes-list-type: set, maxItems: 2}
  reloader:
    type: boolean
    default: false
    x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]
  sources:
    type: array
    maxItems: 9
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [name]
    items:
      type: object
      required: [name]
      properties:
        name: {type: string, maxLength: 9}
        url: {type: string, maxLength: 9}
        kind: {type: string, maxLength: 9}
        version: {type: string, maxLength: 9}
      x-kubernetes-validations:
      - rule: has(self.url) != has(self.kind)
      - rule: "has(self.url) && self.url.startsWith('oci') ? size(self.version) >= 1 : true"
      - rule: "!has(self.kind) || (!has(self.version) && self.kind != 'None')"
      - rule: self.name.lowerAscii() == self.name
""")

# Laid over a profile's spec or, under "with", over the whole of it.
EDITS = yaml.safe_load("""
- {tier: 1}
- {tier: 0}
- {tier: 501}
- {tier: "5"}
- {tier: 1.5}
- {tier: null}
- {syncMode: Weekly}
- {syncMode: DryRun}
- {maxUpdate: 5}
- {maxUpdate: 5%}
- {maxUpdate: five}
- {maxUpdate: true}
- {novelty: äöü}
- {novelty: a}
- {novelty: abcd}
- {maxUpdates: 1}
- {dependsOn: []}
- {extraLabels: {a: b}}
- {extraLabels: {a: 1}}
- {free: {any: {thing: 1}}}
- {setRefs: [a, b]}
- {setRefs: [a, a]}
- {setRefs: [a, b, c]}
- {setRefs: a}
- {reloader: true}
- {sources: [{name: a, kind: K}, {name: b, url: http}]}
- {sources: [{name: a, kind: K}, {name: a, kind: L}]}
- {sources: [{kind: K}]}
- {sources: [{name: a}]}
- {sources: [{name: a, kind: K, url: u}]}
- {sources: [{name: a, url: oci}]}
- {sources: [{name: a, url: oci, version: ""}]}
- {sources: [{name: a, url: oci, version: "1"}]}
- {sources: [{name: a, kind: K, version: "1"}]}
- {sources: [{name: a, kind: None}]}
- {sources: [{name: a, kind: K, knid: K}]}
- with: {status: {matchingClusters: []}}
- with: {tier: 5}
- with: {metadata: {name: a..b}}
- with: {metadata: {name: Web}}
- with: {metadata: {name: a.b-c, creationTimestamp: null}}
- with: {metadata: {name: misspelt, lables: {a: b}}}
- with: {metadata: {name: label-value, labels: {a: b c}}}
- with: {metadata: {name: label-key, labels: {a/b/c: d}}}
- with: {metadata: {name: label-number, labels: {a: 1}}}
- with: {metadata: {name: marks, labels: {a.b/c: ""}, annotations: {A.b/C: d e}}}
- with: {metadata: {name: annotation-key, annotations: {a b: c}}}
- with: {kind: ClusterProfil}
- with: {apiVersion: config.projectsveltos.io/v1alpha1}
- with: {apiVersion: lib.projectsveltos.io/v1beta1}
""")

SOURCES = [
    config_map("plain", {"a_b.yaml": ""}),
    config_map("bad-key", {"a/b": ""}),
    config_map("number", {"a": 1}),
    config_map("large", {"a": "x" * (2**20 + 1)}),
    config_map("misspelt") | {"dat": {}},
    config_map("twice") | {"binaryData": {"key": "YQ=="}},
    secret("hidden", {}) | {"stringData": {"a": "canary"}, "type": "Opaque"},
    secret("not-base64", {}) | {"data": {"a": "canary!"}},
    secret("slipped", {}) | {"stringData": {"password=canary": ""}},
]


def describe_profiles(api):
    definition = crds.crd(crds.CONFIG, "ClusterProfile", namespaced=False)
    status = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    schema = {"type": "object", "properties": {"spec": SPEC, "status": status}}
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = schema
    api.apply(definition)
    wait_until(lambda: is_refused(api, profile("any", tier=0)), "the schema")
    path = f"/openapi/v3/apis/{crds.CONFIG}"
    wait_until(lambda: "novelty" in str(api.request("GET", path)), "its OpenAPI")


def is_refused(api, obj):
    if not api.serves(obj["apiVersion"], obj["kind"]):
        return True
    path = api.collection(obj["apiVersion"], obj["kind"], obj["metadata"].get("namespace"))
    try:
        api.request("POST", f"{path}?dryRun=All&fieldValidation=Strict", obj)
    except ApiError:
        return True
    return False


def errors(result):
    """The messages of the items about proposed objects, by name."""
    found = {}
    for item in result.items:
        if item["cluster"] == "management":
            found.setdefault(item["object"]["name"], []).append(item["message"])
    return found


def test_the_verdict_is_the_servers(fleet, sveltos):
    describe_profiles(fleet.api)
    fleet.api.ensure_namespace("shop")
    files = SOURCES + [
        ref(crds.CONFIG, "ClusterProfile", f"n{number}") | edit.get("with", {"spec": edit})
        for number, edit in enumerate(EDITS)
    ]
    expected = {obj["metadata"]["name"] for obj in files if is_refused(fleet.api, obj)}
    assert 30 < len(expected) < len(files) - 12
    rules = [{"apiGroups": ["", "apps", "config.projectsveltos.io", "lib.projectsveltos.io"]}]
    rules[0]["apiGroups"].append("cluster.x-k8s.io")
    fleet.api.grant("tenant", [rules[0] | {"resources": ["*"], "verbs": ["get", "list"]}])
    for user in "admin", "tenant":  # who may not read CRDs
        result = sveltos.json("diff", "-f", "-", stdin=yaml.dump_all(files), user=user)
        assert (result.exit, set(errors(result))) == (1, expected)
        assert "canary" not in result.stdout
        assert "accepts what this plugin does not know" in notes(result)


def test_an_update_is_held_against_the_live_object(fleet, sveltos):
    kept = fleet.api.apply(ref(crds.CONFIG, "ClusterProfile", "kept") | {"spec": {"tier": 900}})
    flag = fleet.api.apply(ref(crds.CONFIG, "ClusterProfile", "flag") | {"spec": {"tier": 900}})
    describe_profiles(fleet.api)
    frozen = fleet.api.apply(config_map("frozen") | {"immutable": True})
    typed = fleet.api.apply(secret("typed", {"a": "canary"}))
    files = [
        edited(kept, maxUpdate=1),
        edited(flag, reloader=True),
        config_map("frozen", {"key": "other"}) | {"immutable": frozen["immutable"]},
        secret("typed", {"a": "canary"}) | {"type": f"not-{typed['type']}"},
    ]
    assert errors(propose(sveltos, files)) == {
        "flag": ["spec.reloader: is immutable"],
        "frozen": ["data cannot change, since the object is marked immutable"],
        "typed": ["type is immutable"],
    }


def test_a_refused_object_stays_as_it_is_and_the_others_change(fleet, sveltos):
    edge = fleet.cluster("edge")
    source = fleet.source("web", [config_map("web")])
    web = fleet.profile("web", source)
    fleet.deploy(web, edge)
    refused = edited(fleet.api.get(web.object), policyRefs=[], maxUpdates=1, syncMode="Always")
    text = yaml.dump_all([refused, holding(source, config_map("web", {"key": "new"}))])
    (sveltos.home / "change.yaml").write_text(text)
    result = sveltos.json("diff", "-f", "change.yaml", "--only-proposed")
    assert actions(result) == ["Error web", "Error web", "Update web"]
    lines = [
        text.splitlines()[item["location"]["line"] - 1].strip()
        for item in result.items
        if item["action"] == "Error"
    ]
    assert lines == ["maxUpdates: 1", "syncMode: Always"]
    assert "is ignored" not in notes(result) and "no bearing" not in notes(result)


def test_a_later_release_may_have_fields_that_we_do_not_know(fleet, sveltos):
    files = [profile(novelty=1)]
    assert errors(propose(sveltos, files)) == {"web": ["unknown field spec.novelty"]}
    run_version(fleet, "v9.0.0")
    result = propose(sveltos, files)
    assert not result.items and "may accept what this plugin does not know" in notes(result)


CHART = {"repositoryURL": "oci://r", "repositoryName": "r", "chartName": "c", "chartVersion": "1"}
CHART |= {"releaseName": "c", "releaseNamespace": "c"}
PROMOTION = ref(crds.CONFIG, "ClusterPromotion", "rollout")


@pytest.mark.parametrize(
    ("obj", "message"),
    [
        (profile(tier=0), "spec.tier must be at least 1"),
        (profile(maxUpdate="200%"), "spec.maxUpdate must match"),
        (profile(policyRefs=[{"name": "a"}]), "either remoteURL or kind"),
        (profile(helmCharts=[CHART | {"chartVersion": None}]), "ChartVersion must be defined"),
        (profile(helmCharts=[CHART | {"chartVersion": 1.2}]), "chartVersion must be a string"),
        (profile(clusterSelector="env=prod"), "write matchLabels"),
        (
            profile(clusterSelector={"matchExpressions": [{"key": "a", "operator": "in"}]}),
            "Sveltos cannot use spec.clusterSelector",
        ),
        (profile() | {"metadata": {}}, "metadata.name is missing"),
        (cluster() | {"spec": {"pause": True}}, "unknown field spec.pause"),
        (PROMOTION | {"spec": {"stages": []}}, "spec.stages must have a length of at least 1"),
        (config_map("a") | {"kind": "Configmap"}, "has no kind Configmap"),
    ],
)
def test_without_the_crds_we_go_by_our_own(offline, obj, message):
    saved = "--from", str(ROOT / "docs/demo/fleet")
    result = propose(offline, [obj], *saved, "--only-proposed")
    assert result.exit == 1 and [message in item["message"] for item in result.items] == [True]
