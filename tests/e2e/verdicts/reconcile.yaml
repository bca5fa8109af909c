# SUMMARY ACTION TRIGGER, then the reason of a refusal.
command: reconcile --dry-run
shows: [action, trigger, reason]
cases:
  at rest: {exit: 0}
  a pending change is no reason: {given: [source-changed], exit: 0}
  drift: {given: [edited], gives: [web-sveltos-edge Planned Drift]}
  drift comes before a failure: {given: [edited, failing], gives: [web-sveltos-edge Planned Drift]}
  a failure: {given: [failing], gives: [web-sveltos-edge Planned Failure], says: quota}
  by force: {flags: --force, gives: [web-sveltos-edge Planned Forced]}
  a reset that was never answered:
    set: {summary: {status: {featureSummaries: [{featureID: Resources, status: Provisioning}]}}}
    gives: [web-sveltos-edge Planned Unanswered]
  on a paused cluster: {given: [edited, paused], gives: [web-sveltos-edge Refused Drift Paused]}
  in DryRun:
    {given: [edited], set: {spec: {syncMode: DryRun}}, gives: [web-sveltos-edge Refused Drift DryRun]}
  on a cluster that is not ready:
    given: [edited]
    set: {cluster: {status: {ready: false}}}
    gives: [web-sveltos-edge Refused Drift ClusterNotReady]
  behind an unmet dependency:
    {given: [edited, waiting], gives: [web-sveltos-edge Refused Drift DependencyUnmet]}
  an ignored edit under a pending change is named:
    flags: --force --ignore-manager=kubectl-edit
    given: [source-changed, edited]
    gives: [web-sveltos-edge Planned Forced]
    says: '"overwrites"'
  an addition would stay:
    {given: [extended], gives: [web-sveltos-edge Planned Drift], says: --remove-added}
  behind a check that fails:
    {given: [edited, gate-closed], gives: [web-sveltos-edge Refused Drift PreDeployCheck], says: busy}
  behind it by force:
    {given: [gate-closed], flags: --force, gives: [web-sveltos-edge Planned Forced], says: busy}
  behind one that passes:
    {given: [edited, gate-open], gives: [web-sveltos-edge Planned Drift], omits: checks}
  behind one that cannot be run:
    {given: [edited, gate-unknown], gives: [web-sveltos-edge Planned Drift], says: could not be run}
  until the next poll:
    given: [edited, polling]
    gives: [web-sveltos-edge Planned Drift]
    says: '"notBefore": "2026-03-02T09:45:00Z"'
