# SUMMARY VERDICT REASON SINCE. The snapshot is of 09:30, and Resources was last applied at 09:00.
command: health --all
shows: [verdict, reason, since]
parts:
- &old-spec {manager: manager, operation: Update, time: "2026-03-02T08:00:00Z", fieldsV1: {f:spec: {}}}
- &new-spec {manager: kubectl, operation: Update, time: "2026-03-02T09:29:00Z", fieldsV1: {f:spec: {}}}
- &edited-spec {manager: kubectl, operation: Update, time: "2026-03-02T09:10:00Z", fieldsV1: {f:spec: {}}}
- &new-status {manager: manager, operation: Update, subresource: status, time: "2026-03-02T09:29:55Z"}
- &old-status {manager: manager, operation: Update, subresource: status, time: "2026-03-02T09:05:00Z"}
- &reset {manager: kubectl-sveltos, operation: Update, subresource: status, time: "2026-03-02T09:28:00Z"}
- &fresh {metadata: {managedFields: [*new-spec]}}
- &provisioning [{featureID: Resources, status: Provisioning, hash: AAAA, lastAppliedTime: "2026-03-02T09:00:00Z"}]
# The controller writes the status at each look, without getting any further.
- &looping
  metadata: {managedFields: [*old-spec, *new-status]}
  status: &looping-status {nextReconcileTime: "2026-03-02T09:30:05Z", featureSummaries: *provisioning}
- &gave-up
  status:
    featureSummaries:
    - {featureID: Resources, status: FailedNonRetriable, failureMessage: broken, lastAppliedTime: "2026-03-02T09:00:00Z"}
- &conflict
  featureID: Resources
  status: Failed
  lastAppliedTime: "2026-03-02T09:29:00Z"
  failureMessage: "The Sveltos profile currently deploying this resource is ClusterProfile rival;"
- &flagged {manager: agent, operation: Update, time: "2026-03-02T09:05:00Z", fieldsV1: {f:status: {f:resourcesChanged: {}}}}
cases:
  provisioning for ever:
    set: {summary: *looping}
    gives: ["web-sveltos-edge Unhealthy Provisioning 2026-03-02T09:00:00Z"]
    says: no progress for 15m
  provisioning, with the limit off:
    set: {summary: *looping}
    flags: --stuck-after=0
    gives: ["web-sveltos-edge Progressing Provisioning 2026-03-02T09:00:00Z"]
  provisioning after a fresh edit of its source:
    set: {summary: *looping, source: *fresh}
    gives: ["web-sveltos-edge Progressing Provisioning 2026-03-02T09:29:00Z"]
  provisioning after a fresh edit of its cluster:
    set: {summary: *looping, cluster: *fresh}
    gives: ["web-sveltos-edge Progressing Provisioning 2026-03-02T09:29:00Z"]
  provisioning after an upgrade of the controller:
    set: {summary: *looping, controller: *fresh}
    gives: ["web-sveltos-edge Progressing Provisioning 2026-03-02T09:29:00Z"]
  provisioning to repair fresh drift:
    set: {summary: *looping, watch: *fresh}
    gives: ["web-sveltos-edge Progressing Provisioning 2026-03-02T09:29:00Z"]
  provisioning when a repair cannot be ruled out:
    set: {summary: *looping}
    flags: --shallow
    gives: ["web-sveltos-edge Progressing Provisioning 2026-03-02T09:29:55Z"]
    says: whether Resources is stuck
  provisioning after a reset by hand:
    set: {summary: {metadata: {managedFields: [*old-spec, *reset, *new-status]}, status: *looping-status}}
    gives: ["web-sveltos-edge Progressing Provisioning 2026-03-02T09:28:00Z"]
  provisioning after sveltosctl redeploy:
    set: {summary: {<<: *looping, status: &erased {<<: *looping-status, featureSummaries: [{featureID: Resources, status: Provisioning, hash: AAAA}]}}}
    gives: ["web-sveltos-edge Progressing Provisioning 2026-03-02T09:29:55Z"]
    says: may just have been erased
  not begun after sveltosctl redeploy:
    set: {summary: {metadata: {managedFields: [*old-spec]}, status: null}}
    gives: [web-sveltos-edge Progressing Provisioning]
  a first deploy that never ends:
    set: {summary: {<<: *looping, status: *erased}, record: {status: null}}
    gives: ["web-sveltos-edge Unhealthy Provisioning 2026-03-02T08:00:00Z"]
  provisioning with a status that is no longer written:
    set: {summary: {metadata: {managedFields: [*old-spec, *old-status]}, status: {featureSummaries: *provisioning}}}
    flags: --shallow
    gives: ["web-sveltos-edge Unhealthy Provisioning 2026-03-02T09:05:00Z"]
  provisioning on a cluster that is down:
    set:
      summary: *looping
      cluster: {metadata: {managedFields: [*old-status]}, status: {connectionStatus: Down, connectionFailures: 6}}
    gives: ["web-sveltos-edge Unknown ClusterDown 2026-03-02T09:00:00Z"]
  provisioning with the controller stopped:
    set:
      summary: *looping
      controller:
        status:
          availableReplicas: 0
          conditions: [{type: Available, status: "False", lastTransitionTime: "2026-03-02T09:02:00Z"}]
    gives: ["web-sveltos-edge Blocked NoController 2026-03-02T09:02:00Z"]

  a spec that never arrives:
    set: {profile: {metadata: {managedFields: [*edited-spec]}, spec: {tier: 5}}}
    gives: ["web-sveltos-edge Unhealthy Outdated 2026-03-02T09:10:00Z"]
  a fresh edit of an old profile:
    set: {profile: {metadata: {managedFields: [*old-spec, *new-spec]}, spec: {tier: 5}}}
    gives: ["web-sveltos-edge Progressing Outdated 2026-03-02T09:29:00Z"]
  an edit that left no time:
    set: {profile: {metadata: {generation: 2, creationTimestamp: "2026-01-01T00:00:00Z"}, spec: {tier: 5}}}
    gives: [web-sveltos-edge Progressing Outdated]
  a rollout that advances elsewhere:
    set: {profile: {metadata: {managedFields: [*edited-spec, *new-status]}, spec: {maxUpdate: 1}}}
    gives: ["web-sveltos-edge Progressing Outdated 2026-03-02T09:29:55Z"]
  a rollout that has just reached another cluster:
    set:
      profile: {metadata: {managedFields: [*edited-spec]}, spec: {maxUpdate: 1}}
      other-cluster: {like: cluster, metadata: {name: other}}
      other:
        like: summary
        metadata: {name: web-sveltos-other, managedFields: [*new-spec]}
        spec: {clusterName: other, clusterProfileSpec: {maxUpdate: 1}}
    flags: --shallow
    gives: ["web-sveltos-edge Progressing Outdated 2026-03-02T09:29:00Z", web-sveltos-other Healthy]
  a rollout that has stalled:
    set: {profile: {metadata: {managedFields: [*edited-spec, *old-status]}, spec: {maxUpdate: 1}}}
    gives: ["web-sveltos-edge Unhealthy Outdated 2026-03-02T09:10:00Z"]
    says: kubectl sveltos health -p ClusterProfile/web
  a summary that never appears:
    set: {summary: null, profile: {metadata: {managedFields: [*edited-spec]}}}
    gives: ["web-sveltos-edge Unhealthy NoSummary 2026-03-02T09:10:00Z"]
  no summary for a cluster that was just labelled:
    set: {summary: null, profile: {metadata: {managedFields: [*edited-spec]}}, cluster: *fresh}
    gives: ["web-sveltos-edge Progressing NoSummary 2026-03-02T09:29:00Z"]

  content for another registration of the cluster:
    given: [stamped-by-v1.1, source-changed]
    runs: v1.1.1
    set: {source: {metadata: &template {annotations: {projectsveltos.io/template: ok}, managedFields: [*old-spec]}}}
    gives: [web-sveltos-edge Healthy]
    says: may be registered twice
    exit: 0
  the same after an edit of the source:
    given: [stamped-by-v1.1, source-changed]
    runs: v1.1.1
    set: {source: {metadata: {<<: *template, managedFields: [*edited-spec]}}}
    gives: ["web-sveltos-edge Unhealthy Undeployed 2026-03-02T09:10:00Z"]
  an edit beside a Job that is gone:
    set: &expired
      source:
        metadata: {managedFields: [*edited-spec]}
        data: {job.yaml: "{apiVersion: batch/v1, kind: Job, metadata: {namespace: shop, name: once}, spec: {ttlSecondsAfterFinished: 1}}"}
      record:
        status:
          clusterProfileResources:
          - clusterProfileName: web
            Features:
            - {featureID: Resources, resources: [{group: batch, version: v1, kind: Job, namespace: shop, name: once}, {version: v1, kind: ConfigMap, namespace: shop, name: web}]}
      job: {like: agent, apiVersion: batch/v1, kind: Job}
    gives: [web-sveltos-edge Healthy]
    says: whether the sources of Resources are deployed (NoReport)
    exit: 0
  the same, once the controller has answered a later spec:
    set:
      <<: *expired
      other-cluster: {like: cluster, metadata: {name: other}, spec: {paused: true}}
      other:
        like: summary
        metadata: {name: web-sveltos-other, managedFields: [*new-spec, *new-status]}
        spec: {clusterName: other}
    gives: [web-sveltos-edge Healthy, web-sveltos-other Suspended Paused]
    omits: NoReport
  an undeployed edit that left no time:
    given: [source-changed]
    gives: ["web-sveltos-edge Progressing Undeployed 2026-03-02T09:00:00Z"]
    says: "whether Resources is stuck: its edit left no time"

  failures that began with an edit:
    set:
      summary:
        metadata: {managedFields: [*edited-spec, *new-status]}
        status:
          featureSummaries:
          - {featureID: Resources, status: Failed, consecutiveFailures: 25, lastAppliedTime: "2026-03-02T09:29:50Z"}
    gives: ["web-sveltos-edge Failed DeployFailed 2026-03-02T09:10:00Z"]
    omits: '"final"'
  too few failures for the last edit:
    set:
      summary:
        metadata: {managedFields: [*old-spec, *new-status]}
        status:
          featureSummaries:
          - {featureID: Resources, status: Failed, consecutiveFailures: 3, lastAppliedTime: "2026-03-02T09:29:50Z"}
    gives: ["web-sveltos-edge Failed DeployFailed 2026-03-02T09:29:30Z"]
  given up:
    set: {summary: *gave-up}
    gives: &given-up ["web-sveltos-edge Failed DeployFailed 2026-03-02T09:00:00Z"]
    says: '"final": true'
  given up before its source was mended:
    set: {summary: *gave-up, source: {metadata: {managedFields: [{<<: *new-spec, time: "2026-03-02T09:29:58Z"}]}}}
    gives: *given-up
    omits: '"final"'
  given up before its profile was mended:
    set: {summary: *gave-up, profile: {spec: {tier: 5}}}
    gives: *given-up
    omits: '"final"'
  a conflict that a retry has met again:
    given: [rival]
    set: {summary: {status: {featureSummaries: [{<<: *conflict, consecutiveFailures: 2}]}}}
    flags: -p web
    gives: ["web-sveltos-edge Failed Conflict 2026-03-02T09:28:50Z"]
    says: '"final": true'
  a first conflict, as when an object moves between profiles:
    given: [rival]
    set: {summary: {status: {featureSummaries: [{<<: *conflict, consecutiveFailures: 1}]}}}
    flags: -p web
    gives: ["web-sveltos-edge Failed Conflict 2026-03-02T09:29:00Z"]
    omits: '"final"'
  a release that a Profile holds:
    set:
      summary:
        status:
          featureSummaries:
          - {<<: *conflict, failureMessage: "cannot manage chart a/b. ClusterSummary p--my-app-sveltos-edge managing it."}
    flags: -p web
    gives: ["web-sveltos-edge Failed Conflict 2026-03-02T09:29:00Z"]
    says: a/b. Profile/fleet/my-app holds it

  paused:
    given: [paused]
    set: {cluster: {metadata: {managedFields: [*old-spec, *edited-spec, *new-status]}}}
    gives: ["web-sveltos-edge Suspended Paused 2026-03-02T09:10:00Z"]
  a paused profile:
    set: {profile: {metadata: {annotations: {profile.projectsveltos.io/paused: ""}, managedFields: [*edited-spec]}}}
    gives: ["web-sveltos-edge Suspended ProfilePaused 2026-03-02T09:10:00Z"]
  being deleted: {given: [deleted], gives: ["web-sveltos-edge Deleting Deleting 2026-03-02T09:29:00Z"]}
  without a heartbeat:
    set: {cluster: {spec: {pullMode: true}, status: {agentLastReportTime: "2026-03-02T08:00:00Z"}}}
    flags: --shallow
    gives: ["web-sveltos-edge Unknown NoHeartbeat 2026-03-02T08:00:00Z"]
  in a cycle:
    set: {spec: {dependsOn: [web]}, summary: *looping}
    gives: ["web-sveltos-edge Blocked DependencyCycle 2026-03-02T08:00:00Z"]
    says: '"final": true'
  a drift flag that stays up:
    set: {watch: {metadata: {managedFields: [*flagged]}, status: {resourcesChanged: true}}}
    gives: [web-sveltos-edge Healthy]
    says: its repair is overdue
    exit: 0
  a drift agent that is stopped:
    set:
      stopped: {like: agent, apiVersion: apps/v1, kind: Deployment, metadata: {name: drift-detection-manager}, spec: {replicas: 0}}
    gives: [web-sveltos-edge Healthy]
    says: drift agent is not running
    exit: 0
