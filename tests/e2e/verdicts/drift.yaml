# NAME VERDICT, then the repair's reason.
command: drift --all
shows: [verdict, repair.reason]
cases:
  at rest: {gives: [web InSync], exit: 0}
  an edit that is watched: {given: [edited], gives: [web Modified WillRepair]}
  an addition: {given: [extended], gives: [web Modified AddedField]}
  a deletion: {set: {live: null}, gives: [web Missing WillRepair]}
  a new object: {given: [source-grown], gives: [new Pending, web InSync]}
  a changed source: {given: [source-changed], gives: [web Pending]}
  an addition while the source has changed:
    {given: [source-changed, extended], gives: [web Modified AddedField], says: also Pending}
  an excluded edit:
    given: [edited]
    set: {spec: {driftExclusions: [{paths: [/data/size]}]}}
    gives: [web Excluded]
    exit: 0
  an excluded edit while the source has changed:
    given: [source-changed, edited]
    set: {spec: {driftExclusions: [{paths: [/data/size]}]}}
    gives: [web Pending]
    says: '"ignored"'
  a flag that nothing explains:
    set: {watch: {status: {resourcesChanged: true}}}
    gives: [web InSync, web-sveltos-edge Reported WillRepair]
  a pause comes before all else:
    {given: [edited, paused, failing], set: {spec: {syncMode: Continuous}}, gives: [web Modified Paused]}
  no detection:
    {given: [edited, failing], set: {spec: {syncMode: Continuous}}, gives: [web Modified DetectionOff]}
  not on the agent's list:
    {given: [edited], set: {watch: {spec: null}}, gives: [web Modified NotWatched]}
  an agent of another version:
    {given: [edited], set: {agent: {data: {version: v1.2.0}}}, gives: [web Modified ReportIgnored]}
  a stopped agent:
    given: [edited]
    set:
      watcher:
        like: agent
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: drift-detection-manager}
        data: null
        spec: {replicas: 0}
    gives: [web Modified NotWatched]
    says: drift agent is not running
  failing deploys: {given: [edited, failing], gives: [web Modified RepairFailing]}
  a stopped controller: {given: [edited, stopped], gives: [web Modified RepairFailing]}
  an unmet dependency: {given: [edited, waiting], gives: [web Modified RepairFailing]}
  another profile's object:
    set: {live: {metadata: {annotations: {projectsveltos.io/owner-name: other}}}}
    gives: [web Pending]
    says: conflicts with ClusterProfile/other
  no managedFields: {set: {live: {metadata: {managedFields: null}}}, gaps: [NoManagedFields]}
  no source: {set: {source: null}, gaps: [SourceMissing]}
  behind a check that fails:
    {given: [edited, gate-closed], gives: [web Modified RepairFailing], says: "kube-system: busy"}
  behind one that passes: {given: [edited, gate-open], gives: [web Modified WillRepair], omits: checks}
  behind one that cannot be run:
    {given: [edited, gate-unknown], gives: [web Modified WillRepair], says: smoke of its preDeployChecks}
  delete checks hold up no repair: {given: [edited, delete-gate-closed], gives: [web Modified WillRepair]}
  until the next poll:
    given: [edited, polling]
    gives: [web Modified WillRepair]
    says: '"notBefore": "2026-03-02T09:45:00Z"'
  an old edit whose repair is queued was not missed:
    given: [edited, polling]
    set:
      live:
        metadata:
          managedFields:
          - {manager: application/apply-patch, operation: Apply, fieldsV1: {f:metadata: {}}}
          - {manager: k9s, operation: Update, time: "2026-03-02T09:20:00Z", fieldsV1: {f:data: {f:size: {}}}}
      summary: {status: {featureSummaries: [{featureID: Resources, status: Provisioning}]}}
    gives: [web Modified WillRepair]
    omits: missed
