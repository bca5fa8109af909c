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
  v1.1 prunes only by labels:
    {given: [leftover], runs: v1.1.1, gives: [old Unwanted True False], says: only what has the label}
  v1.1 and its own stamps:
    {given: [stamped-by-v1.1, leftover], runs: v1.1.1, gives: [old Unwanted True True]}
  v1.14 and the stamps of v1.1: {given: [stamped-by-v1.1, leftover], gives: [old Unwanted True True]}
  v1.2 and those of v1.14: {given: [leftover], runs: v1.2.0, gives: [old Unwanted True True]}
  v1.13 prunes for any registration:
    given: [leftover]
    runs: v1.13.0
    set: {old: {metadata: {annotations: {projectsveltos.io/clustersummary: sveltos-other-edge}}}}
    gives: [old Orphaned False True]
  behind a deploy check: {given: [leftover, gate-closed], gives: [old Unwanted True False], says: busy}
  behind one that cannot be run:
    {given: [leftover, gate-unknown], gives: [old Unwanted True True], says: could not be run}
  delete checks guard no single object:
    {given: [leftover, delete-gate-closed], gives: [old Unwanted True True]}
  a withdrawal needs no deploy:
    given: [leftover, withdrawing, failing, gate-closed]
    set: {spec: {syncMode: OneTime}}
    gives: [old Unwanted False True]
  a withdrawal waits for delete checks:
    {given: [leftover, withdrawing, delete-gate-closed], gives: [old Unwanted False False], says: busy}
  and for dependents:
    given: [leftover, withdrawing, rival, rival-deployed, dependent]
    gives: [old Unwanted False False]
    says: needed by ClusterProfile/rival
  but not up to v1.13:
    given: [leftover, withdrawing, rival, rival-deployed, dependent]
    runs: v1.13.0
    gives: [old Unwanted False True]
  of a withdrawal that lost its profile:
    {given: [withdrawing], set: {profile: null}, gives: [web Orphaned True False]}
  prune does not jump its delete checks:
    {given: [withdrawing, delete-gate-closed], set: {profile: null}, gives: [web Orphaned False False]}
  unless it is named:
    given: [withdrawing, delete-gate-closed]
    flags: -c edge configmap/web
    set: {profile: null}
    gives: [web Orphaned True False]
  nor its dependents:
    given: [withdrawing, rival, rival-deployed, dependent]
    set: {profile: null}
    gives: [web Orphaned False False]
