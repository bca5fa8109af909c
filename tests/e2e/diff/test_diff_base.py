"""The proposal is the difference between the files and their base."""

import subprocess

import pytest
import yaml

from support.api import ref
from support.crds import FLUX
from support.model import Release
from support.objects import config_map
from support.programs import require
from support.proposals import actions, edited, holding, propose, relabelled
from support.sources import archive, digest, notes, only_gap, pointer, write_tree

PROD = {"matchLabels": {"env": "prod"}}


@pytest.fixture
def edge(fleet):
    return fleet.cluster("edge", labels={"env": "prod"})


@pytest.fixture
def files(fleet, edge):
    """A repository as it is applied. The profile `old` also runs on a cluster that is down."""
    dead = fleet.cluster("dead", labels={"env": "old"}, api=edge.api, reachable=False)
    made = {}
    for name, cluster in (("web", edge), ("db", edge), ("old", dead)):
        selector = {"matchLabels": cluster.object["metadata"]["labels"]}
        profile = fleet.profile(name, config_map(name, {"v": "1"}), clusterSelector=selector)
        fleet.deploy(profile, cluster)
        source = profile.sources[0]
        made[f"apps/{name}.yaml"] = yaml.dump_all(
            [edited(fleet.api.get(profile.object)), holding(source, *source.objects)]
        )
    return made


def bumped(files, name="web"):
    key = f"apps/{name}.yaml"
    profile, source = yaml.safe_load_all(files[key])
    source["data"]["content.yaml"] = yaml.dump(config_map(name, {"v": "2"}))
    return files | {key: yaml.dump_all([profile, source])}


def without(files, name):
    return {path: text for path, text in files.items() if path != f"apps/{name}.yaml"}


def gate(sveltos, before, after, *flags):
    folder = sveltos.home / str(len(list(sveltos.home.iterdir())))
    for side, tree in (("base", before), ("head", after)):
        (folder / side).mkdir(parents=True)
        write_tree(folder / side, tree)
    return sveltos.json("diff", "-R", "-f", folder / "head", "--base", folder / "base", *flags)


def test_only_the_difference_is_proposed(fleet, edge, sveltos, files):
    edge.api.clear_audit()
    moved = {"all.yml": "# moved\n" + "---\n".join(files.values())}
    same = gate(sveltos, files, moved)
    assert (same.exit, actions(same)) == (0, []) and "propose nothing" in notes(same)
    assert not edge.api.audit()
    assert actions(gate(sveltos, files, bumped(files))) == ["Update web"]
    assert actions(gate(sveltos, files, without(files, "db"))) == ["Delete db"]
    assert only_gap(gate(sveltos, files, bumped(files, "old")), "Unreachable")
    # Merged earlier and not applied yet: no part of this change.
    pending = bumped(files, "old")
    assert actions(gate(sveltos, pending, bumped(pending))) == ["Update web"]


def test_a_change_may_rest_on_what_is_merged_and_not_applied(fleet, sveltos, files):
    extra = config_map("extra", {"a.yaml": yaml.dump(config_map("more"))}, "addons")
    before = files | {"extra.yaml": yaml.dump(extra)}
    profile, source = yaml.safe_load_all(files["apps/web.yaml"])
    profile["spec"]["policyRefs"].append(pointer(extra, namespace="addons"))
    after = before | {"apps/web.yaml": yaml.dump_all([profile, source])}
    assert actions(gate(sveltos, before, after)) == ["Create more"]
    assert gate(sveltos, before, files).exit == 0, "removing what was never applied is nothing"
    fleet.api.apply(profile)
    still_named = {path: text for path, text in after.items() if path != "extra.yaml"}
    assert actions(gate(sveltos, after, still_named)) == ["Error extra"]


def test_a_merged_profile_that_another_depends_on_is_removed_before_it_arrives(sveltos, files):
    profile, _ = yaml.safe_load_all(files["apps/web.yaml"])
    base = edited(profile | {"metadata": {"name": "base"}}, policyRefs=[])
    waiting = files | {"more.yaml": yaml.dump(edited(base | {"metadata": {"name": "more"}}))}
    before = waiting | {"base.yaml": yaml.dump(base)}
    assert gate(sveltos, before, waiting, "--protect", "clusterprofile").exit == 0
    more = edited(base | {"metadata": {"name": "more"}}, dependsOn=["base"])
    needy = {"more.yaml": yaml.dump(more)}
    assert actions(gate(sveltos, before | needy, waiting | needy)) == ["Error more"]


def test_the_last_files_and_broken_ones(sveltos, files):
    assert actions(gate(sveltos, without(files, "old"), {})) == ["Delete db", "Delete web"]
    mended = gate(sveltos, files | {"apps/web.yaml": "a: [\n"}, bumped(files))
    assert actions(mended) == ["Update web"] and "apps/web.yaml is broken" in notes(mended)
    broken = gate(sveltos, files, files | {"apps/web.yaml": "a: [\n"})
    assert broken.exit == 2 and "head/apps/web.yaml" in broken.stderr
    assert "no objects in" in gate(sveltos, {}, {}).stderr


def test_without_a_base_a_file_equal_to_what_is_applied_proposes_nothing(fleet, sveltos, files):
    objects = [obj for text in files.values() for obj in yaml.safe_load_all(text)]
    marks = {"kustomize.toolkit.fluxcd.io/name": "fleet", "app.kubernetes.io/instance": "fleet"}
    for obj in objects:
        fleet.api.apply(obj | {"metadata": obj["metadata"] | {"labels": marks}}, "gitops")
        obj["metadata"] |= {"creationTimestamp": None, "annotations": {}}
        obj.get("spec", {}).pop("tier", None)
    result = propose(sveltos, objects, "--only-proposed")
    assert (result.exit, actions(result)) == (0, []) and "what is applied" in notes(result)


def test_a_wider_selector_leaves_the_other_clusters_alone(fleet, sveltos, files):
    fleet.cluster("lab", labels={"env": "lab"})
    profile, _ = yaml.safe_load_all(files["apps/old.yaml"])
    term = {"key": "env", "operator": "In", "values": ["old", "lab"]}
    profile["spec"]["clusterSelector"] = {"matchExpressions": [term]}
    result = propose(sveltos, [profile], "--only-proposed")
    assert actions(result) == ["Create old"] and result.item("old")["cluster"] == "fleet/lab"


def rewritten(files, name, edit):
    key = f"apps/{name}.yaml"
    profile, source = yaml.safe_load_all(files[key])
    edit(profile, source)
    return files | {key: yaml.dump_all([profile, source])}


def test_a_dead_cluster_that_would_get_the_same_is_no_gap(sveltos, files):
    def tidy(profile, source):
        profile["metadata"]["annotations"] = {"owner": "platform"}
        source["data"]["content.yaml"] += "# reviewed\n"

    def branch_for(cluster):
        def branch(_, source):
            source["metadata"]["annotations"] = {"projectsveltos.io/template": "ok"}
            more = "{{ if eq .Cluster.metadata.name `%s` }}immutable: true{{ end }}\n"
            source["data"]["content.yaml"] += more % cluster

        return branch

    for edit in (tidy, branch_for("edge")):
        result = gate(sveltos, files, rewritten(files, "old", edit))
        assert result.exit == 0 and "would get the same" in notes(result)
    reached = gate(sveltos, files, rewritten(files, "old", branch_for("dead")))
    assert only_gap(reached, "Unreachable")


def test_a_label_touches_the_profiles_that_read_it(fleet, edge, sveltos, files):
    lost = {"kind": "ConfigMap", "namespace": "addons", "name": "lost"}
    fleet.profile("broken", clusterSelector=PROD, policyRefs=[lost])
    page = config_map("page", {"team": "none"})
    text = yaml.dump(page).replace("none", '{{ dig "team" "none" .Cluster.metadata.labels }}')
    source = fleet.source("page", [page], text=text, template=True)
    fleet.deploy(fleet.profile("page", source, clusterSelector=PROD), edge)
    for labels, expected in (({"owner": "x"}, []), ({"team": "red"}, ["Update page"])):
        file = relabelled(edge.object, env="prod", **labels)
        assert actions(propose(sveltos, [file], "--only-proposed")) == expected


def test_the_base_tells_which_labels_are_withdrawn(fleet, edge, sveltos, files):
    fleet.api.patch(edge.object, {"metadata": {"managedFields": [{}]}})
    before = {"edge.yaml": yaml.dump(relabelled(edge.object, env="prod"))}
    after = {"edge.yaml": yaml.dump(relabelled(edge.object))}
    assert actions(gate(sveltos, before, after)) == ["Delete db", "Delete web"]


def test_what_the_files_alone_do_not_tell(fleet, edge, sveltos, files):
    listed = kustomized(without(files, "db")) | files
    assert gate(sveltos, listed, listed).exit == 0
    assert "use -k" in only_gap(gate(sveltos, kustomized(files), listed), "Unsupported")
    twice = files | {"a.yaml": bumped(files)["apps/web.yaml"]}
    assert "replaces the one at" in notes(gate(sveltos, files, twice))

    typo = rewritten(files, "web", lambda profile, _: profile["metadata"].update(lables={}))
    assert actions(gate(sveltos, files, typo)) == ["Error web"]
    further = rewritten(typo, "web", lambda profile, _: profile["spec"].update(tier=5))
    assert "in the base too" in only_gap(gate(sveltos, typo, further), "ServerError")

    mistyped = sveltos.json("diff", "--source=Bucket/fleet/typo=.", "--base=.")
    assert "check its name" in only_gap(mistyped, "SourceMissing")


def test_an_edit_of_what_flux_fetches_is_a_gap(fleet, edge, sveltos, server):
    server.files["/apps.tgz"] = packed = archive({"a.yaml": yaml.dump(config_map("a"))})
    source = {**ref(FLUX, "GitRepository", "apps", "fleet"), "spec": {"ref": {"tag": "v1"}}}
    artifact = {"url": f"{server.url}/apps.tgz", "digest": digest(packed)}
    fleet.api.set_status(fleet.api.apply(source), {"artifact": artifact})
    fleet.profile("apps", clusterSelector=PROD, policyRefs=[pointer(source)])
    assert propose(sveltos, [edited(source, interval="5m")], "--only-proposed").exit == 0
    result = propose(sveltos, [edited(source, ref={"tag": "v2"})], "--only-proposed")
    assert "--source GitRepository/fleet/apps=DIR" in only_gap(result, "Unsupported")


def test_an_update_renders_no_other_profiles_charts(fleet, edge, sveltos, files, server):
    require("helm")
    server.add_chart("cache", "1.0.0", {"templates/a.yaml": yaml.dump(config_map("cache"))})
    release = Release("cache", "shop", [config_map("cache")], repository=server.url)
    fleet.deploy(fleet.profile("cache", release), edge)
    assert actions(gate(sveltos, files, bumped(files))) == ["Update web"]
    assert not server.requests
    assert actions(gate(sveltos, files, without(files, "db"))) == ["Delete db"]
    assert server.requests, "the chart might want what is deleted"


def test_a_removed_namespace_takes_its_sources_along(fleet, edge, sveltos):
    source = fleet.source("web", [config_map("web")])
    references = [source.reference | {"optional": True}]
    fleet.deploy(fleet.profile("web", source, clusterSelector=PROD, policyRefs=references), edge)
    before = {"ns.yaml": yaml.dump(ref("v1", "Namespace", "addons"))}
    assert actions(gate(sveltos, before, {})) == ["Delete web"]


def kustomized(files):
    return files | {"kustomization.yaml": yaml.dump({"resources": sorted(files)})}


def test_a_kustomization(sveltos, home, files):
    require("kubectl")
    write_tree(home / "base", kustomized(files))
    write_tree(home / "head", kustomized(without(bumped(files), "db")))
    result = sveltos.json("diff", "-k", "head", "--base", "base")
    assert actions(result) == ["Delete db", "Update web"]
    assert "no kustomization.yaml" in sveltos("diff", "-k", "head", "--base", "base/apps").stderr


def git(folder, *arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    done = subprocess.run(["git", "-C", folder, *identity, *arguments], capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def commit(folder, files):
    write_tree(folder, files)
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Change")


def test_a_git_revision(sveltos, home, files):
    require("git")
    git(home, "init", "-b", "main")
    commit(home, files | {".gitattributes": "apps/db.yaml export-ignore\n"})
    git(home, "checkout", "-b", "change")
    git(home, "rm", "apps/db.yaml")
    write_tree(home, without(bumped(files), "db"))
    status = git(home, "status", "--porcelain")

    def against(revision, *paths):
        return sveltos.json("diff", "-R", *(paths or ("-f", "apps")), "--base-ref", revision)

    assert actions(against("main")) == ["Delete db", "Update web"]
    assert actions(against("HEAD", "-f", home / "apps/db.yaml")) == ["Delete db"]
    assert git(home, "status", "--porcelain") == status
    assert "apps/typo.yaml" in against("main", "-f", "apps/typo.yaml").stderr
    for revision in ("absent", "--output=x"):
        assert "no such commit" in sveltos("diff", "-f", ".", f"--base-ref={revision}").stderr

    commit(home, {})
    git(home, "checkout", "main")
    commit(home, {"apps/old.yaml": bumped(files, "old")["apps/old.yaml"]})
    git(home, "checkout", "change")
    assert "--base-ref main..." in notes(against("main"))
    parted = against("main...")
    assert actions(parted) == ["Delete db", "Update web"] and "lacks" not in notes(parted)


@pytest.mark.parametrize("feature", ["policyRefs", "kustomizationRefs"])
def test_a_checkout_touches_only_the_profiles_that_read_what_differs(
    fleet, edge, sveltos, home, feature
):
    require("git", "kubectl")
    fleet.cluster("dead", labels={"env": "old"}, api=edge.api, reachable=False)
    source = fleet.api.apply({**ref(FLUX, "GitRepository", "apps", "fleet"), "spec": {}})
    tree = {}
    for name, env in (("web", "prod"), ("old", "old")):
        entry = pointer(source, namespace="fleet", path=name)
        fleet.profile(name, clusterSelector={"matchLabels": {"env": env}}, **{feature: [entry]})
        folder = name if feature == "policyRefs" else "shared"
        tree[f"{folder}/{name}.yaml"] = yaml.dump(config_map(name))
        if feature == "kustomizationRefs":
            tree[f"{name}/kustomization.yaml"] = f"resources: [../shared/{name}.yaml]\n"
    repository = write_tree(home / "repository", tree)
    write_tree(home / "base", tree)
    git(repository, "init")
    commit(repository, {})
    flag = "--source=GitRepository/fleet/apps=repository"
    assert sveltos.json("diff", flag, "--base", "base").exit == 0

    (changed,) = [path for path in tree if path.endswith("web.yaml")]
    write_tree(repository, {changed: yaml.dump_all([config_map("web"), config_map("more")])})
    for base in ("--base=base", "--base=gitrepository/fleet/apps=base", "--base-ref=HEAD"):
        assert actions(sveltos.json("diff", flag, base)) == ["Create more"]


def test_a_new_cluster(fleet, edge, sveltos, files):
    widget = {**ref("example.com/v1", "Widget", "own", "shop"), "spec": {}}
    fleet.profile("widgets", widget, clusterSelector={"matchLabels": {"zone": "ap"}})
    edge.api.clear_audit()
    result = sveltos.json("diff", "--new-cluster", "fleet/ap", "--labels", "env=prod, zone=ap")
    assert actions(result) == ["Create db", "Create own", "Create web"] and result.exit == 1
    assert {item["cluster"] for item in result.items} == {"fleet/ap"}
    assert "taken to be empty" in notes(result) and not edge.api.audit()
    assert "no right" not in notes(result)
    unmatched = sveltos.json("diff", "--new-cluster", "fleet/ap")
    assert unmatched.exit == 0 and "no bearing" in notes(unmatched)
    assert "registered already" in sveltos("diff", "--new-cluster", "fleet/edge").stderr


def test_misuse(fleet, sveltos, home):
    write_tree(home, {"head/a.yaml": yaml.dump(config_map("a"))})
    for arguments, complaint in (
        ("-f head --base typo", "--base typo: there is no such file"),
        ("-f head --base head --base-ref main", "either --base or --base-ref"),
        ("-f head --base-ref main", "not a git repository"),
        ("-f - --base-ref main", "standard input"),
        ("--base head", "give -f, -k or --source"),
        ("-f head --base GitRepository/a/b=head", "give --source GitRepository/a/b=DIR"),
        ("--labels a=b", "needs --new-cluster"),
        ("--new-cluster ap", "write NAMESPACE/NAME"),
        ("--new-cluster fleet/ap --labels env", "env is no label"),
        ("--new-cluster fleet/ap --labels env!=prod", "is no label"),
        ("--new-cluster fleet/ap --labels a=1,a=2", "each key once"),
    ):
        result = sveltos("diff", *arguments.split())
        assert result.exit == 2 and complaint in result.stderr, arguments
