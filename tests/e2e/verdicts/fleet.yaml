# A fleet at rest: the profile web has deployed one ConfigMap to the cluster edge, and watches it.
management:
  controller:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      {namespace: projectsveltos, name: addon-controller, labels: {control-plane: addon-controller}}
    spec:
      replicas: 1
      template:
        spec:
          containers:
          - {name: controller, args: [--shard-key=, --version=v1.14.0, --agent-in-mgmt-cluster=false]}
    status: {availableReplicas: 1}
  cluster:
    apiVersion: lib.projectsveltos.io/v1beta1
    kind: SveltosCluster
    metadata: {namespace: fleet, name: edge, labels: {env: prod}}
    status: {ready: true, connectionStatus: Healthy}
  source:
    apiVersion: v1
    kind: ConfigMap
    metadata: {namespace: addons, name: web}
    data:
      web.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: web}, data: {size: small}}"
  profile:
    apiVersion: config.projectsveltos.io/v1beta1
    kind: ClusterProfile
    metadata: {name: web}
    spec: &spec
      syncMode: ContinuousWithDriftDetection
      stopMatchingBehavior: WithdrawPolicies
      tier: 100
      clusterSelector: {matchLabels: {env: prod}}
      policyRefs: [{kind: ConfigMap, namespace: addons, name: web, deploymentType: Remote}]
    status:
      matchingClusters:
      - {apiVersion: lib.projectsveltos.io/v1beta1, kind: SveltosCluster, namespace: fleet, name: edge}
  summary:
    apiVersion: config.projectsveltos.io/v1beta1
    kind: ClusterSummary
    metadata:
      namespace: fleet
      name: web-sveltos-edge
      labels:
        projectsveltos.io/cluster-profile-name: web
        projectsveltos.io/cluster-name: edge
        projectsveltos.io/cluster-type: Sveltos
      ownerReferences: [{apiVersion: config.projectsveltos.io/v1beta1, kind: ClusterProfile, name: web}]
    spec: {clusterNamespace: fleet, clusterName: edge, clusterType: Sveltos, clusterProfileSpec: *spec}
    status:
      dependencies: no dependencies
      featureSummaries:
      - {featureID: Resources, status: Provisioned, hash: AAAA, lastAppliedTime: "2026-03-02T09:00:00Z"}
      deployedGVKs: [{featureID: Resources, deployedGroupVersionKind: [ConfigMap.v1.]}]
  record:
    apiVersion: config.projectsveltos.io/v1beta1
    kind: ClusterConfiguration
    metadata:
      namespace: fleet
      name: sveltos--edge
      labels: {projectsveltos.io/cluster-name: edge, projectsveltos.io/cluster-type: Sveltos}
    status:
      clusterProfileResources:
      - clusterProfileName: web
        Features:
        - featureID: Resources
          resources: [&listed {group: "", version: v1, kind: ConfigMap, namespace: shop, name: web}]
edge:
  system:
    {apiVersion: v1, kind: Namespace, metadata: {name: kube-system, uid: edge}}
  agent:
    apiVersion: v1
    kind: ConfigMap
    metadata: {namespace: projectsveltos, name: drift-detection-version}
    data: {version: v1.14.0}
  watch:
    apiVersion: lib.projectsveltos.io/v1beta1
    kind: ResourceSummary
    metadata:
      namespace: projectsveltos
      name: fleet--web-sveltos-edge
      labels: {version.projectsveltos.io/clustername: edge, version.projectsveltos.io/clustertype: sveltos}
      annotations:
        projectsveltos.io/cluster-summary-name: web-sveltos-edge
        projectsveltos.io/cluster-summary-namespace: fleet
    spec: {resources: [*listed]}
  live:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      namespace: shop
      name: web
      uid: web
      creationTimestamp: "2026-03-02T09:00:00Z"
      labels: {projectsveltos.io/reason: Resources}
      annotations:
        projectsveltos.io/hash: sha256:adf9c396cb4fb7bd26275e780012620a0b9dabadedbcecb33f6a3bbddf3f69ba
        projectsveltos.io/reference-kind: ConfigMap
        projectsveltos.io/reference-namespace: addons
        projectsveltos.io/reference-name: web
        projectsveltos.io/reference-tier: "100"
        projectsveltos.io/owner-kind: ClusterProfile
        projectsveltos.io/owner-name: web
        projectsveltos.io/owner-tier: "100"
        projectsveltos.io/clustersummary: sveltos-fleet-edge
        projectsveltos.io/deploymenttype: Remote
      managedFields:
      - &applied
        manager: application/apply-patch
        operation: Apply
        time: "2026-03-02T09:00:00Z"
        fieldsV1: {f:metadata: {f:labels: {f:projectsveltos.io/reason: {}}}}
    data: {size: small}

# What a case can name under `given`. Each is merge patches by object; `spec` patches the profile's
# and the summary's alike, and `like` makes a new object out of another.
changes:
  edited:
    live:
      data: {size: large}
      metadata:
        managedFields:
        - *applied
        - {manager: kubectl-edit, operation: Update, time: "2026-03-02T09:29:50Z", fieldsV1: {f:data: {f:size: {}}}}
  extended:
    live:
      data: {debug: "on"}
      metadata:
        managedFields:
        - *applied
        - {manager: k9s, operation: Update, time: "2026-03-02T09:29:50Z", fieldsV1: {f:data: {f:debug: {}}}}
  source-changed:
    source:
      data:
        web.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: web}, data: {size: medium}}"
  source-grown:
    source:
      data: {new.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: new}}"}
  leftover:
    old: {like: live, metadata: {name: old, uid: old, annotations: {projectsveltos.io/hash: "sha256:0"}}}
  paused:
    cluster: {spec: {paused: true}}
  stopped:
    controller: {spec: {replicas: 0}, status: {availableReplicas: 0}}
  failing:
    summary:
      status:
        featureSummaries: [{featureID: Resources, status: Failed, hash: AAAA, failureMessage: quota}]
  retrying:
    summary:
      status:
        featureSummaries:
        - {featureID: Resources, status: Provisioning, hash: AAAA, consecutiveFailures: 2}
  waiting:
    spec: {dependsOn: [absent]}
    summary: {status: {featureSummaries: [{featureID: Resources, status: Provisioning, hash: AAAA}]}}
  unmatched:
    cluster: {metadata: {labels: {env: test}}}
  rival:
    second-source: {like: source, metadata: {name: rival}}
    second:
      like: profile
      metadata: {name: rival}
      spec: {policyRefs: [{kind: ConfigMap, namespace: addons, name: rival}]}
      status: null
  rival-deployed:
    second-summary:
      like: summary
      metadata:
        name: rival-sveltos-edge
        ownerReferences: [{apiVersion: config.projectsveltos.io/v1beta1, kind: ClusterProfile, name: rival}]
  deleted:
    profile: {metadata: {deletionTimestamp: "2026-03-02T09:29:00Z"}}
  dependent:
    second: {spec: {dependsOn: [web], policyRefs: null}}
    second-summary: {spec: {clusterProfileSpec: {dependsOn: [web], policyRefs: null}}}
  stamped-by-v1.1:
    live:
      metadata:
        labels:
          projectsveltos.io/reference-kind: ConfigMap
          projectsveltos.io/reference-namespace: addons
          projectsveltos.io/reference-name: web
        annotations:
          projectsveltos.io/reference-kind: null
          projectsveltos.io/reference-namespace: null
          projectsveltos.io/reference-name: null
          projectsveltos.io/reference-tier: null
          projectsveltos.io/clustersummary: null
          projectsveltos.io/deploymenttype: null
  gate-closed:
    spec:
      preDeployChecks: &closed
      - name: drained
        featureID: Resources
        version: v1
        kind: Namespace
        script: function evaluate() return {healthy = false, message = "busy"} end
  gate-open:
    spec: {preDeployChecks: [{name: up, featureID: Resources, version: v1, kind: Namespace}]}
  gate-unknown:
    spec: {preDeployChecks: [{name: smoke, featureID: Resources, jobCheck: {}}]}
  delete-gate-closed:
    spec: {preDeleteChecks: *closed}
  withdrawing:
    summary: {metadata: {deletionTimestamp: "2026-03-02T09:29:00Z"}}
  polling:
    summary: {status: {nextReconcileTime: "2026-03-02T09:45:00Z"}}
