# NAME ACTION PROFILE.
command: diff
shows: [action, profile]
cases:
  at rest: {exit: 0}
  a changed source: {given: [source-changed], gives: [web Update ClusterProfile/web]}
  an edit is undone: {given: [edited], gives: [web Update ClusterProfile/web]}
  an addition stays: {given: [extended], exit: 0}
  a new object: {given: [source-grown], gives: [new Create ClusterProfile/web]}
  a dropped object: {given: [leftover], gives: [old Delete ClusterProfile/web]}
  no source deletes nothing: {given: [leftover], set: {source: null}, gaps: [SourceMissing]}
  a pause holds it back:
    {given: [source-changed, paused], gives: [web Update ClusterProfile/web], says: held back}
  so does a stopped controller:
    given: [source-changed, stopped]
    gives: [web Update ClusterProfile/web]
    says: no add-on controller is running
  and OneTime:
    given: [source-changed]
    set: {spec: {syncMode: OneTime}}
    gives: [web Update ClusterProfile/web]
    says: a OneTime profile is not deployed again
  the cluster stops matching: {given: [unmatched], gives: [web Delete ClusterProfile/web]}
  under LeavePolicies:
    {given: [unmatched], set: {spec: {stopMatchingBehavior: LeavePolicies}}, exit: 0, says: leaves}
  while it is not ready, it loses nothing:
    {given: [unmatched], set: {cluster: {status: {ready: false}}}, exit: 0}
  a rival of equal tier loses: {given: [rival], gives: [web Conflict ClusterProfile/rival]}
  one of lower tier takes over:
    given: [rival]
    set: {second: {spec: {tier: 50}}}
    gives: [web Conflict ClusterProfile/web, web Update ClusterProfile/rival]
  unless it is in DryRun:
    given: [rival]
    set: {second: {spec: {tier: 50, syncMode: DryRun}}}
    gives: [web Update ClusterProfile/rival]
  an object that moves is deleted and created again:
    given: [rival]
    set: {profile: {spec: {policyRefs: null}}}
    gives: [web Create ClusterProfile/rival, web Delete ClusterProfile/web]
    says: >-
      ClusterProfile/rival creates it again, without what it holds now; to keep it, let a lower tier
      take it over first, which is a Conflict for ClusterProfile/web until that drops it
  unless a lower tier takes it over:
    given: [rival]
    set: {profile: {spec: {policyRefs: null}}, second: {spec: {tier: 50}}}
    gives: [web Update ClusterProfile/rival]
    says: by its lower tier, if this deploy comes first
  or LeavePolicies leaves it:
    given: [rival, deleted]
    set: {profile: {spec: {stopMatchingBehavior: LeavePolicies}}}
    gives: [web Update ClusterProfile/rival]
  it does not move while its old profile cannot prune:
    given: [rival, leftover]
    set:
      source: {data: {web.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: old}}"}}
      old: {metadata: {annotations: {projectsveltos.io/owner-name: other}}}
    gives: [old Conflict ClusterProfile/web, web Conflict ClusterProfile/rival]
  two profiles that swap objects wait for each other:
    given: [rival, leftover, rival-deployed]
    set:
      source: {data: {web.yaml: "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop, name: old}}"}}
      old: {metadata: {annotations: {projectsveltos.io/owner-name: rival}}}
    gives: [old Conflict ClusterProfile/web, web Conflict ClusterProfile/rival]
  what another profile depends on is not deleted:
    given: [rival]
    set:
      profile: {spec: {clusterSelector: {matchLabels: {env: test}}}}
      second: {spec: {dependsOn: [web], policyRefs: null}}
    exit: 0
  two references define one object:
    given: [rival]
    set:
      second: null
      spec:
        policyRefs:
        - {kind: ConfigMap, namespace: addons, name: web}
        - {kind: ConfigMap, namespace: addons, name: rival}
    gives: [web Conflict ClusterProfile/web]
  a conflict stops the deletes:
    given: [leftover]
    set: {live: {metadata: {annotations: {projectsveltos.io/owner-name: other}}}}
    gives: [web Conflict ClusterProfile/web]
    says: Sveltos deletes nothing while
