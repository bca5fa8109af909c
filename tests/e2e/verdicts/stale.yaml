# NAME VERDICT, whether prune would delete it, and whether Sveltos will.
command: stale
shows: [verdict, prunable, removal.automatic]
cases:
  at rest: {exit: 0}
  dropped from its source: {given: [leftover], gives: [old Unwanted True True]}
  on a paused cluster: {given: [leftover, paused], gives: [old Unwanted False False]}
  of a OneTime profile:
    {given: [leftover], set: {spec: {syncMode: OneTime}}, gives: [old Unwanted False False]}
  of a profile in DryRun:
    {given: [leftover], set: {spec: {syncMode: DryRun}}, gives: [old Unwanted False False]}
  on another profile's record:
    given: [leftover, rival]
    set:
      second-source: {data: {web.yaml: ""}}
      record:
        status:
          clusterProfileResources:
          - clusterProfileName: rival
            Features:
            - featureID: Resources
              resources: [{group: "", version: v1, kind: ConfigMap, namespace: shop, name: old}]
    gives: [old Unwanted False True]
    says: ClusterProfile/rival
  before the new source is out: {given: [leftover, source-changed], gives: [old Unwanted False True]}
  while deploys fail: {given: [leftover, failing], gives: [old Unwanted True False]}
  behind an unmet dependency: {given: [leftover, waiting], gives: [old Unwanted True False]}
  with the controller stopped: {given: [leftover, stopped], gives: [old Unwanted True False]}
  of a kind that Sveltos has forgotten:
    given: [leftover]
    set: {summary: {status: {deployedGVKs: null}}}
    gives: [old Unwanted True False]
  of a profile that is gone:
    given: [leftover]
    set: {old: {metadata: {annotations: {projectsveltos.io/owner-name: retired}}}}
    gives: [old Orphaned True False]
  for another registration:
    given: [leftover]
    set: {old: {metadata: {annotations: {projectsveltos.io/clustersummary: sveltos-other-edge}}}}
    gives: [old Orphaned False False]
  let go by LeavePolicies:
    given: [leftover]
    set:
      old:
        metadata:
          annotations:
            projectsveltos.io/owner-kind: null
            projectsveltos.io/owner-name: null
            projectsveltos.io/reference-kind: null
            projectsveltos.io/reference-namespace: null
            projectsveltos.io/reference-name: null
    gives: [old LeftBehind False False]
    exit: 0
  no source proves nothing: {given: [leftover], set: {source: null}, gaps: [SourceMissing]}
