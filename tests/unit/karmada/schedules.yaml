# Each row is a binding. It gives the outcome, the shares and the further candidates.
- name: duplicates go to each member that is not tainted and serves the kind
  members:
    a:
      metadata: {name: a, labels: {env: prod}}
      spec: {region: east}
      status: &served {apiEnablements: [{groupVersion: apps/v1, resources: [{kind: Deployment}]}]}
    b: {metadata: {name: b, labels: {env: prod}}, spec: {region: west, zones: [w1]}, status: *served}
    c: {metadata: {name: c}, spec: {region: west}, status: *served}
    bare: {metadata: {name: bare}}
    tainted: {metadata: {name: tainted}, spec: {taints: [{key: k, effect: NoSchedule}]}, status: *served}
  spec: {replicas: 2, placement: {}}
  gives: [decided, {a: 2, b: 2, c: 2}, []]
- name: a member that has it stays despite its taint
  spec: {replicas: 1, clusters: [{name: tainted}], placement: {clusterAffinity: {clusterNames: [tainted]}}}
  gives: [decided, {tainted: 1}, []]
- name: a toleration
  spec: {placement: {clusterAffinity: {exclude: [a, b]}, clusterTolerations: [{key: k, operator: Exists}]}}
  gives: [decided, {c: 0, tainted: 0}, []]
- name: fields
  spec:
    placement:
      clusterAffinity:
        fieldSelector:
          matchExpressions: [{key: region, operator: In, values: [west]}, {key: zone, operator: NotIn, values: [w1]}]
  gives: [decided, {c: 0}, []]
- name: no fit empties the binding
  spec: {replicas: 1, clusters: [{name: a, replicas: 1}], placement: {clusterAffinity: {clusterNames: [bare]}}}
  gives: [no fit, {}, []]
- name: no replicas of pods with requirements go nowhere
  spec: {replicaRequirements: {}, placement: {}}
  gives: [decided, {}, []]
- name: static weights
  spec:
    replicas: 8
    placement:
      replicaScheduling:
        replicaSchedulingType: Divided
        replicaDivisionPreference: Weighted
        weightPreference:
          staticWeightList:
          - {targetCluster: {labelSelector: {matchLabels: {env: prod}}}, weight: 1}
          - {targetCluster: {clusterNames: [b]}, weight: 3}
  gives: [decided, {a: 2, b: 6}, []]
- name: the uid breaks a tie
  spec:
    replicas: 4
    resource: {uid: b}
    placement: &even {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}
  gives: [decided, {a: 1, b: 1, c: 2}, []]
- name: without a uid the tie is open
  spec: {replicas: 2, placement: *even}
  gives: [open, {b: 1}, [a, c]]
- name: divided replicas are not moved without a cause
  metadata:
    annotations:
      policy.karmada.io/applied-placement: '{"replicaScheduling":{"replicaSchedulingType":"Divided","replicaDivisionPreference":"Weighted"}}'
  spec: {replicas: 3, clusters: [{name: a, replicas: 3}], placement: *even}
  gives: [decided, {a: 3}, []]
- name: capacity decides where more replicas go
  spec:
    replicas: 7
    clusters: &six [{name: a, replicas: 2}, {name: b, replicas: 4}]
    placement: &dynamic
      replicaScheduling:
        {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}
  gives: [open, {a: null, b: null}, [c]]
- name: fewer replicas are divided as before
  spec: {replicas: 3, clusters: *six, placement: *dynamic}
  gives: [decided, {a: 1, b: 2}, []]
- name: fewer replicas are aggregated in the largest
  spec: {replicas: 3, clusters: *six, placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated}}}
  gives: [decided, {b: 3}, []]
- name: a spread keeps its member, and capacity picks the other
  spec:
    replicas: 1
    clusters: [{name: c, replicas: 1}]
    placement: &two {spreadConstraints: [{spreadByField: cluster, minGroups: 2, maxGroups: 2}]}
  gives: [open, {c: 1}, [a, b]]
- name: without replicas the names pick
  spec: {clusters: [{name: c}], placement: *two}
  gives: [decided, {a: 0, c: 0}, []]
- name: too few members leave the binding as it is
  spec: {replicas: 1, clusters: *six, placement: {spreadConstraints: [{spreadByField: cluster, minGroups: 4, maxGroups: 4}]}}
  gives: [refused, {a: 2, b: 4}, []]
- name: groups are tried from the one in use
  status: {schedulerObservingAffinityName: second}
  spec:
    placement:
      clusterAffinities:
      - {affinityName: first, clusterNames: [a]}
      - {affinityName: second, clusterNames: [bare]}
      - {affinityName: third, clusterNames: [c]}
  gives: [decided, {c: 0}, []]
- name: a member that it is being evicted from is not eligible
  spec: {replicas: 1, gracefulEvictionTasks: [{fromCluster: a}], placement: {}}
  gives: [decided, {b: 1, c: 1}, []]
- name: a toleration of another effect does not help
  spec: {placement: {clusterAffinity: {exclude: [a, b]}, clusterTolerations: [{operator: Exists, effect: NoExecute}]}}
  gives: [decided, {c: 0}, []]
- name: capacity decides what overflows
  spec:
    replicas: 2
    placement:
      <<: *dynamic
      clusterAffinities: &overflowing
      - {affinityName: first, clusterNames: [a], overflowAffinities: [{affinityName: spare, clusterNames: [c]}]}
  gives: [open, {}, [a, c]]
- name: what has no replicas does not overflow
  spec: {placement: {<<: *dynamic, clusterAffinities: *overflowing}}
  gives: [decided, {a: 0}, []]
