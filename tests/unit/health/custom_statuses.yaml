# Statuses in the manner of real operators. `is` has the verdict, then "final", "unexplained" or
# "patient" (never stuck) where that holds. `has` is short for conditions: TYPE=STATUS REASON.
- {is: Healthy}
- {spec: {size: 1}, is: Healthy unexplained}
- {kind: AlertRule, spec: {size: 1}, is: Healthy}
- {status: {observedGeneration: 2, conditions: []}, is: Healthy}
- {status: {endpoint: db.shop}, is: Healthy unexplained}
- {status: {phase: Mellow}, is: Healthy unexplained}
- {has: [Frobnicated=False], is: Healthy unexplained}
- {status: {conditions: 5, observedGeneration: x, phase: [1], error: {}}, is: Healthy unexplained}
- {status: Failed, is: Unhealthy, says: status is Failed}

# Conditions that should be true.
- {has: [Ready=True], is: Healthy}
- {has: [Ready=False SecretSyncedError], is: Unhealthy, says: Ready=False (SecretSyncedError)}
- {has: [Ready=False IssuerNotFound], is: Unhealthy}
- {has: [Ready=False Creating, Synced=True], is: Progressing}
- {has: [Ready=False DependencyNotReady], is: Progressing}
- {has: [Ready=Unknown RevisionMissing], is: Progressing}
- {has: [Ready=False DoesNotExist, Issuing=True], is: Progressing, says: Ready=False}
- {has: [Ready=True, Synced=False Whatever], is: Unhealthy}
- {has: [Ready=True, Synced=False ReconcilePaused], is: Suspended}
- {has: [Accepted=False NotAllowedByListeners], is: Unhealthy}
- {has: [Accepted=False Pending], is: Progressing}
- {has: [Available=Degraded SomePodsNotReady], is: Progressing}
- {has: [Available=False], spec: {replicas: 0}, is: Healthy}
- {has: [Configured=True, DatabaseReady=False], is: Progressing}
- {has: [Configured=True, MonitoringReady=False NotRequired], is: Healthy}
- {has: [Ready=True, Active=False ScalerNotActive, Upgradeable=False], is: Healthy}
- {has: [Ready=True, LastBackupSucceeded=False BackupFailed], is: Healthy, says: BackupFailed}
- {has: [Complete=True JobFailed], is: Unhealthy}
- status: {conditions: [{type: Ready, status: false, reason: Other, message: failed to connect}]}
  is: Unhealthy
- {has: [Ready=True, DeadLetterSinkResolved=True, FaultTolerant=True], is: Healthy}
- {has: [Done=True, Started=False, HasErrors=False], is: Healthy}
- {has: [Accepted=True, SupportedVersion=False UnsupportedVersion], is: Healthy}
- {has: [Complete=False CronJobScheduled], spec: {schedule: "@daily"}, is: Healthy unexplained}
- {has: [Complete=False JobFailed], spec: {schedule: "@daily"}, is: Unhealthy}
- status: {conditions: [{type: ResourceSynced, status: Unknown, message: Unable to read it}]}
  is: Unhealthy
- {has: [Configured=True, AddressesAvailable=Unknown], is: Healthy}

# Conditions that should be false.
- {has: [Deployed=True, Irreconcilable=True ReconcileError], is: Unhealthy}
- {has: [FailedToBecomeReady=True], is: Unhealthy}
- {has: [Connecting=True, Connected=True], status: {phase: Connected}, is: Healthy}
- {has: [Connecting=True, Connected=True], status: {phase: Connecting}, is: Progressing}
- {has: [Ready=True, ProvisionStopped=True Provisioned], is: Healthy}
- {has: [Degraded=False], is: Healthy}
- {has: [Available=True, Degraded=True], is: Unhealthy}
- {has: [NotReady=True Creating], is: Progressing}
- {has: [NotReady=True TimeoutException], is: Unhealthy}
- {has: [Ready=True, Warning=True DeprecatedFields, FailoverEnabled=True], is: Healthy}
- {has: [FailureDomainsReady=True], is: Healthy}
- {has: [Ready=False, Stalled=True], is: Unhealthy final}
- {has: [Ready=True, Reconciling=True], is: Progressing}
- {has: [Ready=True, DatabaseUpgrading=True], is: Progressing}
- {has: [Available=True, Progressing=True NewReplicaSetAvailable], is: Healthy}
- {has: [Available=True, Progressing=True ReplicaSetUpdated], is: Progressing}
- {has: [Available=True, Progressing=False ProgressDeadlineExceeded], is: Unhealthy final}
- {has: [Ready=False, Paused=True], is: Suspended}
- {has: [Failure=True, Failure=False], is: Healthy}
- {status: {conditions: [{type: ComparisonError, message: no repository}]}, is: Unhealthy}
- status:
    conditions:
    - {type: Error, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}
    - {type: Ready, status: "True", lastTransitionTime: "2026-01-02T00:00:00Z"}
  is: Healthy

# Parts.
- status:
    parents:
    - {parentRef: {name: inner}, conditions: [{type: Accepted, status: "True"}]}
    - {parentRef: {name: outer}, conditions: [{type: ResolvedRefs, status: "False", reason: BackendNotFound}]}
  is: Unhealthy
  says: "parents[outer]: ResolvedRefs=False (BackendNotFound)"
- status:
    parents:
    - {conditions: [{type: Accepted, status: "False", observedGeneration: 1}]}
    - {conditions: [{type: Accepted, status: "True", observedGeneration: 2}]}
  is: Healthy
- status: {parents: [{conditions: [{type: Accepted, status: "True", observedGeneration: 1}]}]}
  is: Progressing patient
- {status: {phase: Ready, storage: {health: HEALTH_ERR}}, is: Unhealthy, says: storage.health is HEALTH_ERR}
- {status: {phase: Ready, history: [{state: Failed}], attempts: [{state: Failed}]}, is: Healthy}
- {status: {phase: Ready, exporter: {state: Pending}, lastBackup: {state: Failed}}, is: Healthy}
- {status: {lastOperation: {state: Failed}}, is: Unhealthy}
- {status: {certificateStatus: Provisioning}, is: Progressing}
- {status: {byPod: [{errors: [{message: no such rule}]}]}, is: Unhealthy, says: no such rule}
- {status: {validationMessages: [{level: ERROR}]}, is: Unhealthy}
- {status: {logLevel: error, desiredState: Stopped, failOnError: true}, is: Healthy unexplained}
- {status: {byPod: [{enforced: true, points: [{state: error}], errors: [no such API]}]}, is: Healthy}
- {status: {created: true, byPod: [{generation: {state: error}}]}, is: Healthy}
- {status: {created: true, byPod: [{errors: [{message: no such rule}]}]}, is: Unhealthy}
- {has: [Ready=True], status: {atProvider: {tags: {compliance: critical}}}, is: Healthy}
- {status: {health: {status: Healthy}, operationState: {phase: Failed}}, is: Healthy}
- {status: {health: {status: Healthy}, sync: {status: OutOfSync}}, is: Healthy}
- {status: {instances: [{name: a, replicas: 3, readyReplicas: 1}]}, is: Progressing, says: "[a]: 1 of 3"}
- {status: {conditionStatus: {ready: false}}, is: Progressing}
- {kind: Workflow, status: {phase: Succeeded, nodes: {a: {phase: Failed}}}, is: Healthy}
- {kind: Workflow, status: {phase: Running, nodes: {a: {phase: Failed}}}, is: Progressing patient}
- kind: WidgetRun
  has: [Succeeded=True]
  status: {retriesStatus: [{conditions: [{type: Succeeded, status: "False", reason: Failed}]}]}
  is: Healthy
- {kind: StreamJob, status: {lifecycleState: STABLE, jobStatus: {state: RUNNING}}, is: Healthy}
- has: [Ready=True]
  status: {connectorStatus: {connector: {state: RUNNING}, tasks: [{id: 0, state: FAILED}]}}
  is: Unhealthy
  says: connectorStatus.tasks[0].state is FAILED
- {has: [Ready=True], status: {tasks: [{state: Failed, finishedAt: "2026-01-01T00:00:00Z"}]}, is: Healthy}
- {has: [Ready=True], status: {atProvider: {state: INSUFFICIENT_DATA}}, is: Healthy}
- {has: [Ready=True], status: {atProvider: {state: INSUFFICIENT_CAPACITY}}, is: Unhealthy}
- has: [Scheduled=True]
  status: {state: detached, robustness: unknown, users: {workloadsStatus: [{podStatus: Failed}]}}
  is: Healthy
- {has: [Scheduled=True], status: {state: detached, robustness: faulted}, is: Unhealthy}

# Phases, switches, errors and counts.
- {status: {phase: Cluster in healthy state}, is: Healthy}
- {status: {phase: Waiting for the instances to become active}, is: Progressing}
- {status: {phase: PartiallyFailed, message: 2 volumes}, is: Unhealthy, says: PartiallyFailed (2 volumes)}
- {status: {phase: ProvisioningSucceeded}, is: Healthy}
- {status: {state: NOT_READY}, is: Progressing}
- {status: {state: NoErrors}, is: Healthy}
- {status: {state: paused}, is: Suspended}
- {status: {phase: Ready, health: red}, is: Unhealthy}
- {status: {compliant: NonCompliant}, is: Unhealthy}
- {status: {phase: Running}, is: Healthy}
- {kind: WidgetRun, status: {phase: Running}, is: Progressing patient}
- {kind: WidgetBackup, status: {phase: Pending}, is: Progressing}
- {kind: WidgetRun, has: [Succeeded=Unknown Running], is: Progressing patient}
- {status: {healthy: false}, is: Unhealthy}
- {status: {ready: false}, is: Progressing}
- {status: {failureMessage: the disk is not ready}, is: Unhealthy, says: the disk is not ready}
- {status: {ready: true, error: none, errors: [], failed: 2}, is: Healthy}
- {status: {phase: Ready, lastError: refused}, is: Healthy}
- {spec: {replicas: 3}, status: {readyReplicas: 1}, is: Progressing, says: 1 of 3 replicas ready}
- {status: {members: 3, readyMembers: 3}, is: Healthy}
- {status: {replicas: 9, readyReplicas: 2, allocatedReplicas: 7}, is: Healthy}
- {status: {phase: Unavailable}, is: Unhealthy}
- {status: {state: attached, robustness: faulted}, is: Unhealthy}
- {status: {applied: false, message: no such role}, is: Unhealthy, says: no such role}
- {status: {applied: false}, is: Healthy unexplained}
- {kind: WidgetBackup, spec: {schedule: "@daily"}, status: {phase: Running}, is: Healthy}
- {status: {ready: 0/2}, is: Progressing}

# The object is at generation 2.
- {has: [Ready=True], status: {observedGeneration: 1}, is: Progressing patient, says: latest change}
- {has: [Ready=True], status: {observedGeneration: "1"}, is: Progressing patient}
- {has: [Ready=True], status: {observedGeneration: 7bcdbf7bd9}, is: Healthy}
- {has: [Ready=True], status: {observedGeneration: 0}, is: Healthy}
- {has: [Stalled=True], status: {observedGeneration: 1}, is: Progressing patient, says: Stalled}
- status: {observedGeneration: 1, conditions: [{type: Degraded, status: "True", observedGeneration: 2}]}
  is: Unhealthy
- {spec: {suspend: true}, has: [Ready=False BuildFailed], is: Suspended}
- {spec: {suspend: true, schedule: "@daily"}, has: [Ready=True], is: Healthy, says: spec.suspend}
