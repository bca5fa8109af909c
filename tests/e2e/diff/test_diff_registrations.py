"""Deleting a cluster's registration, or the way into it."""

import yaml

from support.objects import config_map, secret
from support.proposals import actions, edited, topic


def remove(sveltos, tmp_path, objects, *flags, kept=()):
    for name, held in (("base", objects), ("head", kept)):
        (tmp_path / f"{name}.yaml").write_text(yaml.dump_all([config_map("same"), *held]))
    files = ("-f", str(tmp_path / "head.yaml"), "--base", str(tmp_path / "base.yaml"))
    return sveltos.json("diff", *files, *flags)


def test_a_deregistered_cluster_is_reached_and_cluster_api_destroys_it(fleet, sveltos, tmp_path):
    edge = fleet.cluster("edge")
    made = fleet.cluster("made", capi=True, api=edge.api)
    result = remove(sveltos, tmp_path, [edited(edge.object)], "--max-clusters", "0")
    assert result.exit == 1 and edge.id in result.report["limits"][0]["message"]
    assert not topic(result, "Contents")
    result = remove(sveltos, tmp_path, [edited(made.object)])
    (note,) = topic(result, "Contents")
    assert result.exit == 0 and "Cluster API destroy" in note


def test_a_kubeconfig_goes_only_with_its_cluster(fleet, sveltos, tmp_path):
    edge = fleet.cluster("edge")
    kubeconfig = secret("edge-sveltos-kubeconfig", {}, "fleet")
    result = remove(sveltos, tmp_path, [kubeconfig])
    assert actions(result) == ["Error edge-sveltos-kubeconfig"]
    assert result.items[0]["cluster"] == "management" and edge.id in result.items[0]["message"]

    both = [kubeconfig, edited(edge.object)]
    assert actions(remove(sveltos, tmp_path, both)) == []
    rotated = [edited(edge.object, kubeconfigName="next"), secret("next", {}, "fleet")]
    assert actions(remove(sveltos, tmp_path, both, kept=rotated)) == []
