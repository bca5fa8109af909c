# NAME VERDICT, the repair's reason, and since when it is overdue. The snapshot is of 09:30.
command: drift
shows: [verdict, repair.reason, repair.overdueSince]
parts:
- &old-edit
  data: {size: large}
  metadata:
    managedFields:
    - {manager: kubectl-edit, operation: Update, time: "2026-03-02T09:04:00Z", fieldsV1: {f:data: {f:size: {}}}}
- &flag {manager: agent, operation: Update, time: "2026-03-02T09:05:00Z", fieldsV1: {f:status: {f:resourcesChanged: {}}}}
- &old-flag {metadata: {managedFields: [*flag]}, status: {resourcesChanged: true}}
cases:
  a fresh edit: {given: [edited], gives: [web Modified WillRepair], omits: overdue}
  an old edit that was missed:
    {set: {live: *old-edit}, gives: ["web Modified WillRepair 2026-03-02T09:04:00Z"], says: is overdue}
  an old edit with an old flag:
    {set: {live: *old-edit, watch: *old-flag}, gives: ["web Modified WillRepair 2026-03-02T09:05:00Z"]}
  an old edit with a fresh flag:
    set:
      live: *old-edit
      watch: {<<: *old-flag, metadata: {managedFields: [{<<: *flag, time: "2026-03-02T09:29:58Z"}]}}
    gives: [web Modified WillRepair]
  a deletion with an old flag:
    {set: {live: null, watch: *old-flag}, gives: ["web Missing WillRepair 2026-03-02T09:05:00Z"]}
  an old edit that waits for a poll:
    {given: [polling], set: {live: *old-edit}, gives: [web Modified WillRepair]}
  an old edit on a paused cluster: {given: [paused], set: {live: *old-edit}, gives: [web Modified Paused]}
