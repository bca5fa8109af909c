# What depends on the release that `runs`. NAME ACTION PROFILE.
command: diff
shows: [action, profile]
cases:
  a summary on its way out gets the new stopMatchingBehavior:
    runs: v1.5.0
    given: [unmatched]
    set: &withdrawing {summary: {spec: {clusterProfileSpec: {stopMatchingBehavior: LeavePolicies}}}}
    gives: &deleted [web Delete ClusterProfile/web]
  before v1.5 it keeps the old one: {runs: v1.4.0, given: [unmatched], set: *withdrawing, exit: 0}
  a deleted profile gives it LeavePolicies:
    {given: [deleted], set: &leaving {profile: {spec: {stopMatchingBehavior: LeavePolicies}}}, exit: 0}
  before v1.5 that comes too late: {runs: v1.4.0, given: [deleted], set: *leaving, gives: *deleted}
  as it does for OneTime:
    given: [deleted]
    set: {spec: {syncMode: OneTime}, profile: {spec: {stopMatchingBehavior: LeavePolicies}}}
    gives: *deleted
  a new DryRun holds the removal back:
    given: [unmatched]
    set: &previewing {profile: {spec: {syncMode: DryRun}}}
    gives: *deleted
    says: the profile is in DryRun
  before v1.5 it does not:
    {runs: v1.4.0, given: [unmatched], set: *previewing, gives: *deleted, omits: held back}
  nor does a DryRun that has ended:
    runs: v1.4.0
    given: [unmatched]
    set: {summary: {spec: {clusterProfileSpec: {syncMode: DryRun}}}}
    gives: *deleted
    omits: held back
  the emptied summary of a DryRun still shows what would go:
    given: [unmatched]
    set: {spec: {syncMode: DryRun}, summary: {spec: {clusterProfileSpec: {policyRefs: null}}}}
    gives: *deleted
    says: the profile is in DryRun
  and its report is not taken for outdated:
    given: [unmatched]
    flags: --reported
    set:
      spec: {syncMode: DryRun}
      profile: {status: null}
      summary: {spec: {clusterProfileSpec: {policyRefs: null}}}
      report:
        like: record
        kind: ClusterReport
        metadata: {name: web--sveltos--edge, labels: {projectsveltos.io/cluster-profile-name: web}}
        spec: {clusterNamespace: fleet, clusterName: edge}
        status:
          resourceReports:
          - {action: Delete, resource: {group: "", version: v1, kind: ConfigMap, namespace: shop, name: web}}
    gives: *deleted

  a prerequisite waits for its dependent:
    {given: &needed [rival, rival-deployed, dependent, deleted], exit: 0, says: removes nothing while}
  before v1.14 it goes at once:
    {runs: v1.13.0, given: *needed, gives: *deleted, says: is deployed no more}
  it waits for a Profile too:
    given: *needed
    set:
      second: {kind: Profile, metadata: {namespace: fleet}}
      second-summary: {metadata: {ownerReferences: [{kind: Profile, name: rival}]}}
    exit: 0
  and for the summary of a profile that is gone: {given: *needed, set: {second: null}, exit: 0}
  and for a DryRun that has stopped matching:
    given: *needed
    set: {second: {spec: {syncMode: DryRun, clusterSelector: {matchLabels: {env: test}}}}}
    exit: 0
  not for a dependent that goes first:
    given: *needed
    set: {second: {metadata: {deletionTimestamp: "2026-03-02T09:29:00Z"}}}
    gives: *deleted
  nor for one that has no summary yet: {given: *needed, set: {second-summary: null}, gives: *deleted}
  two that name each other stay:
    given: *needed
    set: {spec: {dependsOn: [rival]}, second: {metadata: {deletionTimestamp: "2026-03-02T09:29:00Z"}}}
    exit: 0

  a paused profile is held back:
    runs: v1.1.0
    given: [stamped-by-v1.1, unmatched]
    set: &paused {profile: {metadata: {annotations: {profile.projectsveltos.io/paused: "true"}}}}
    gives: *deleted
    says: the profile is paused
  v1.0 does not know the annotation:
    {runs: v1.0.1, given: [stamped-by-v1.1, unmatched], set: *paused, gives: *deleted, omits: held back}

  references as labels are at rest: {runs: v1.1.1, given: [stamped-by-v1.1], exit: 0}
  also after an upgrade: {given: [stamped-by-v1.1], exit: 0}
  before v1.2 an object without them is never pruned:
    {runs: v1.1.1, given: [unmatched], exit: 0, says: lacks the label projectsveltos.io/reference-name}
  and another source always conflicts:
    runs: v1.1.1
    given: [stamped-by-v1.1, rival]
    set: &moved
      second: null
      profile: {spec: {policyRefs: [{kind: ConfigMap, namespace: addons, name: rival, tier: 50}]}}
    gives: [web Conflict ClusterProfile/web]
    says: lower the profile's tier
  from v1.2 a lower reference tier wins:
    {runs: v1.2.0, given: [stamped-by-v1.1, rival], set: *moved, gives: &updated [web Update ClusterProfile/web]}

  removing a missing path is dropped from a patch:
    runs: v1.10.0
    set: &missing
      spec:
        patches:
        - target: {kind: ConfigMap}
          patch: "- op: remove\n  path: /data/none\n- op: add\n  path: /data/more\n  value: x"
    gives: *updated
  before v1.10 the whole patch is: {runs: v1.9.0, set: *missing, exit: 0}
  before v1.3 it fails: {runs: v1.2.1, set: *missing, gaps: [RenderFailed]}
  and in flow style it fails up to v1.9:
    runs: v1.9.0
    set: {spec: {patches: [{target: {kind: ConfigMap}, patch: '[{"op": "remove", "path": "/data/none"}]'}]}}
    gaps: [RenderFailed]
  up to v1.9 a lone removal works:
    runs: v1.9.0
    set:
      spec: {patches: [{target: {kind: ConfigMap}, patch: "- op: remove\n  path: /data/size\n"}]}
      live:
        metadata:
          managedFields:
          - {manager: application/apply-patch, operation: Apply, fieldsV1: {f:data: {f:size: {}}}}
    gives: *updated
  before v1.3 a patch without a target finds its object in any section:
    runs: v1.2.1
    given: [source-grown]
    set: &named
      spec:
        patches:
        - patch: "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: new}, data: {a: b}}"
    flags: --full
    gives: [new Create ClusterProfile/web]
    says: "a: b"
  and fails on a source without it: {runs: v1.2.1, set: *named, gaps: [RenderFailed]}
  from v1.3 it fails on every other object:
    {runs: v1.3.0, given: [source-grown], set: *named, gaps: [RenderFailed]}
  before v1.3 a patch can delete:
    runs: v1.2.1
    set:
      spec:
        patches:
        - {target: {kind: ConfigMap}, patch: "{$patch: delete, kind: ConfigMap, metadata: {name: any}}"}
    gives: *deleted

  extras alone start no deploy:
    {set: {profile: {spec: {extraLabels: {team: a}}}}, gives: *updated, says: starts no deploy}
  nor do driftExclusions before v1.3:
    runs: v1.2.1
    given: [edited]
    set: &excluding {profile: {spec: {driftExclusions: [{paths: [/data/other]}]}}}
    gives: *updated
    says: an edit of driftExclusions starts no deploy
  from v1.3 they do: {runs: v1.3.0, given: [edited], set: *excluding, gives: *updated, omits: starts no}
  nor does what a patch reads before v1.5:
    runs: v1.4.0
    set: &reading
      spec:
        patches:
        - target: {kind: ConfigMap}
          patch: "- {op: add, path: /data/env, value: {{ .Cluster.metadata.labels.env }} }"
    gives: *updated
    says: starts no deploy
  from v1.5 it does: {runs: v1.5.0, set: *reading, gives: *updated, omits: starts no}

  a failing preDeployCheck holds a change back:
    given: [source-changed]
    set:
      spec:
        preDeployChecks:
        - &sick
          name: ready
          featureID: Resources
          version: v1
          kind: ConfigMap
          namespace: shop
          script: "function evaluate() return {healthy = false, message = 'not yet'} end"
    gives: *updated
    says: "held back: ready of preDeployChecks fails on ConfigMap shop/web: not yet"
  so does one that selects nothing:
    given: [source-changed]
    set: {spec: {preDeployChecks: [&empty {<<: *sick, namespace: none}]}}
    gives: *updated
    says: no ConfigMap matches
  not one of another feature:
    given: [source-changed]
    set: {spec: {preDeployChecks: [{<<: *sick, featureID: Helm}]}}
    gives: *updated
    omits: preDeployChecks
  a Job is named, not run:
    given: [source-changed]
    set: {spec: {preDeployChecks: [{name: probe, featureID: Resources, jobCheck: {}}]}}
    gives: *updated
    says: it waits for probe of preDeployChecks, whose Job cannot be run
  a failing preDeleteCheck holds a withdrawal back:
    given: [unmatched]
    set: {spec: {preDeleteChecks: [*sick]}}
    gives: *deleted
    says: "held back: ready of preDeleteChecks fails"
  it passes when it selects nothing:
    {given: [unmatched], set: {spec: {preDeleteChecks: [*empty]}}, gives: *deleted, omits: held back}
  pruning does not run it:
    given: [leftover]
    set: {spec: {preDeleteChecks: [*sick]}}
    gives: [old Delete ClusterProfile/web]
    omits: held back
  a build after v1.4.0 may know delete checks:
    runs: v1.4.0-12-g0a1b2c3
    given: [unmatched]
    set: {spec: {preDeleteChecks: [*sick]}}
    gives: *deleted
    says: held back
  v1.4.0 itself has no such field:
    {runs: v1.4.0, given: [unmatched], set: {spec: {preDeleteChecks: [*sick]}}, gives: *deleted, omits: held back}
