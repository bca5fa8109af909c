"""Schemaless CRDs for the kinds that the plugin reads."""

from .api import Api, Object, ref, wait_until

CONFIG = "config.projectsveltos.io/v1beta1"
LIB = "lib.projectsveltos.io/v1beta1"
CAPI = "cluster.x-k8s.io/v1beta2"
FLUX = "source.toolkit.fluxcd.io/v1"


def crd(api_version: str, kind: str, namespaced: bool = True) -> Object:
    group, version = api_version.split("/")
    singular = kind.lower()
    plural = f"{singular[:-1]}ies" if singular.endswith("y") else f"{singular}s"
    schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    served = {
        "name": version,
        "served": True,
        "storage": True,
        "schema": {"openAPIV3Schema": schema},
        "subresources": {"status": {}},
    }
    return {
        **ref("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{plural}.{group}"),
        "spec": {
            "group": group,
            "scope": "Namespaced" if namespaced else "Cluster",
            "names": {"kind": kind, "plural": plural},
            "versions": [served],
        },
    }


def _group(api_version: str, namespaced: str, cluster_scoped: str = "") -> list[Object]:
    return [crd(api_version, kind) for kind in namespaced.split()] + [
        crd(api_version, kind, namespaced=False) for kind in cluster_scoped.split()
    ]


MANAGED = _group(
    LIB, "ResourceSummary ClassifierReport HealthCheckReport", "Classifier HealthCheck EventSource"
)
MANAGEMENT = [
    *MANAGED,
    *_group(
        CONFIG,
        "Profile ClusterSummary ClusterConfiguration ClusterReport",
        "ClusterProfile ClusterPromotion",
    ),
    *_group(
        LIB,
        "SveltosCluster ConfigurationGroup ConfigurationBundle Set",
        "ClusterSet ClusterHealthCheck EventTrigger",
    ),
    *_group(CAPI, "Cluster"),
    *_group(FLUX, "GitRepository OCIRepository Bucket"),
]
KARMADA = [
    *_group("cluster.karmada.io/v1alpha1", "", "Cluster"),
    *_group("work.karmada.io/v1alpha1", "Work"),
    *_group("work.karmada.io/v1alpha2", "ResourceBinding", "ClusterResourceBinding"),
    *_group(
        "policy.karmada.io/v1alpha1",
        "PropagationPolicy OverridePolicy",
        "ClusterPropagationPolicy ClusterOverridePolicy",
    ),
    *_group(
        "config.karmada.io/v1alpha1",
        "",
        "ResourceInterpreterCustomization ResourceInterpreterWebhookConfiguration",
    ),
]


def wait_served(api: Api, definition: Object) -> None:
    spec = definition["spec"]
    path = f"/apis/{spec['group']}/{spec['versions'][0]['name']}/{spec['names']['plural']}"
    wait_until(lambda: api.answers(path), path)


def install(api: Api, definitions: list[Object]) -> None:
    for definition in definitions:
        api.apply(definition)
    for definition in definitions:
        wait_served(api, definition)
