# SUMMARY VERDICT, then the reason of its root cause.
command: health --all
shows: [verdict, reason]
cases:
  at rest: {gives: [web-sveltos-edge Healthy], exit: 0}
  on a paused cluster: {given: [paused], gives: [web-sveltos-edge Suspended Paused]}
  with the controller stopped: {given: [stopped], gives: [web-sveltos-edge Blocked NoController]}
  while deploys fail: {given: [failing], gives: [web-sveltos-edge Failed DeployFailed]}
  while a failed deploy is retried: {given: [retrying], gives: [web-sveltos-edge Failed DeployFailed]}
  behind a dependency that does not exist:
    {given: [waiting], gives: [web-sveltos-edge Blocked DependencyUnmet]}
  in DryRun: {set: {spec: {syncMode: DryRun}}, gives: [web-sveltos-edge Suspended DryRun]}
  with a drift flag:
    set: {watch: {status: {resourcesChanged: true}}}
    gives: [web-sveltos-edge Healthy]
    says: Sveltos should repair it
    exit: 0
  with a drift flag that Sveltos ignores:
    set: {watch: {status: {resourcesChanged: true}}, agent: {data: {version: v1.0.0}}}
    gives: [web-sveltos-edge Unhealthy DriftIgnored]
  of a profile that has no summary yet:
    given: [rival]
    gives: [rival-sveltos-edge Progressing NoSummary, web-sveltos-edge Healthy]
