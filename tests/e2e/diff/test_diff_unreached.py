"""Scripts and sources that no cluster runs as yet are checked all the same."""

import copy

from support.api import ref
from support.crds import CONFIG, LIB
from support.proposals import actions, edited, propose
from support.sources import notes, pointer, profile, source

BROKEN = "function evaluate( end"
SOUND = "function evaluate()\n  return {healthy = true}\nend\n"


def errors(result):
    failed = [item for item in result.items if item["action"] == "Error"]
    return sorted(f"{item['cluster']} {item['object']['name']}" for item in failed)


def scripted(script):
    checks = [{"name": "up", "featureID": "Resources", "kind": "Pod", "script": script}]
    selecting = {"resourceSelectors": [{"version": "v1", "kind": "Pod", "evaluate": script}]}
    specs = [
        ("EventSource", selecting),
        ("EventSource", {"aggregatedSelection": script}),
        ("HealthCheck", selecting),
        ("HealthCheck", {"evaluateHealth": script}),
        ("Classifier", {"deployedResourceConstraint": selecting}),
        ("Classifier", {"deployedResourceConstraint": {"aggregatedClassification": script}}),
        ("EventTrigger", {"eventSourceName": "e", "validateHealths": checks}),
    ]
    for way in "auto", "manual":
        stage = {"name": "a", "clusterSelector": {"matchLabels": {"env": "none"}}}
        stage["trigger"] = {way: {"postDelayHealthChecks": checks}}
        specs.append(("ClusterPromotion", {"profileSpec": {}, "stages": [stage]}))
    return [
        ref(CONFIG if kind == "ClusterPromotion" else LIB, kind, f"n{number}")
        | {"spec": copy.deepcopy(spec)}
        for number, (kind, spec) in enumerate(specs)
    ]


def test_lua_outside_a_profile(fleet, sveltos):
    assert not errors(propose(sveltos, scripted(SOUND)))
    broken = scripted(BROKEN)
    assert errors(propose(sveltos, broken)) == [f"management n{n}" for n in range(len(broken))]
    old = fleet.api.apply(broken[3])
    result = propose(sveltos, [edited(old, collectResources=True)])
    assert not errors(result) and "evaluateHealth cannot run" in notes(result)


def named(name, kind="ConfigMap", **more):
    return {"kind": kind, "namespace": "fleet", "name": name, **more}


def test_a_missing_source_of_a_profile_without_clusters(fleet, sveltos):
    old = fleet.api.apply(profile("old", policyRefs=[named("absent")]))
    new = source("new", {})
    certificate = ref("cert-manager.io/v1", "Certificate", "tls", "fleet")
    unsure = [
        named("new"),
        named("absent", optional=True),
        named("{{ .Cluster.metadata.name }}"),
        named("tls", "Secret"),
        {"kind": "ConfigMap", "name": "absent"},
    ]
    files = [
        profile("a", policyRefs=[named("absent")]),
        profile("b", patchesFrom=[named("absent", "Secret")]),
        profile("c", policyRefs=unsure),
        edited(old, tier=5),
        new,
        certificate | {"spec": {"secretName": "tls"}},
    ]
    result = propose(sveltos, files)
    assert errors(result) == ["management a", "management b"]
    assert result.item("a")["message"] == "ConfigMap fleet/absent does not exist"


def test_a_template_that_no_cluster_renders(fleet, sveltos):
    broken = source("broken", {"a.yaml": "{{ if }"}, "template")
    hidden = source("hidden", {"a.yaml": "{{ canary }}"}, "template", kind="Secret")
    sound = source("sound", {"a.yaml": "{{ .Cluster.nothing }}"}, "template")
    plain = source("plain", {"a.yaml": "{{ if }"})
    sources = [broken, hidden, sound, plain]
    references = [pointer(each, namespace="fleet") for each in sources]
    profiles = [profile(name, policyRefs=references) for name in "ab"]
    result = propose(sveltos, [*sources, *profiles])
    assert errors(result) == ["management broken", "management hidden"]
    assert "canary" not in result.stdout
    for obj in broken, profile("old", policyRefs=references[:1]):
        fleet.api.apply(obj)
    longer = source("broken", {"a.yaml": "\n{{ if }"}, "template")
    assert actions(propose(sveltos, [longer])) == []


def test_a_cluster_reports_it_alone(fleet, sveltos):
    fleet.cluster("edge", labels={"env": "prod"})
    broken = source("broken", {"a.yaml": "{{ if }"}, "template")
    files = [broken, profile(policyRefs=[named("broken"), named("absent")])]
    assert errors(propose(sveltos, files)) == ["fleet/edge absent", "fleet/edge broken"]
