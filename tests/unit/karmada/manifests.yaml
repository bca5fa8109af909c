# The member is "one", labelled env=prod.
- name: stamps, status and the member's own fields go
  template:
    kind: Service
    metadata: {name: web, uid: u, labels: {propagationpolicy.karmada.io/permanent-id: x}}
    spec: {clusterIP: 10.0.0.1, clusterIPs: [10.0.0.1], type: ClusterIP}
    status: {}
  manifest: {kind: Service, metadata: {name: web}, spec: {type: ClusterIP}}
- name: a divided Job's completions follow its parallelism
  template: {apiVersion: batch/v1, kind: Job, metadata: {uid: u}, spec: {parallelism: 3, completions: 9}}
  binding:
    spec:
      replicas: 3
      placement: {replicaScheduling: {replicaSchedulingType: Divided}}
      clusters: [{name: one, replicas: 1}, {name: two, replicas: 2}]
  manifest: {apiVersion: batch/v1, kind: Job, metadata: {}, spec: {parallelism: 1, completions: 3}}
- name: an unknown share is not guessed
  template: {apiVersion: apps/v1, kind: Deployment, metadata: {}, spec: {replicas: 3}}
  binding: {spec: {replicas: 3, clusters: [{name: one, replicas: null}]}}
  manifest: {apiVersion: apps/v1, kind: Deployment, metadata: {}, spec: {replicas: (unknown)}}
- name: cluster-wide policies go first, then the less specific, then by name
  template: {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: p}, spec: {containers: [{name: c}]}}
  policies:
  - kind: OverridePolicy
    name: a
    spec:
      resourceSelectors: [{apiVersion: v1, kind: Pod, name: p}]
      overriders: {argsOverrider: [{containerName: c, operator: add, value: [named]}]}
  - {kind: OverridePolicy, name: c, spec: {overriders: {argsOverrider: [{containerName: c, operator: add, value: [c]}]}}}
  - {kind: OverridePolicy, name: b, spec: {overriders: {argsOverrider: [{containerName: c, operator: add, value: [b]}]}}}
  - kind: ClusterOverridePolicy
    name: z
    spec:
      overrideRules:
      - targetCluster: {labelSelector: {matchLabels: {env: prod}}}
        overriders: {argsOverrider: [{containerName: c, operator: add, value: [prod]}]}
      - targetCluster: {exclude: [one]}
        overriders: {argsOverrider: [{containerName: c, operator: add, value: [other]}]}
  manifest:
    {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: p}, spec: {containers: [{name: c, args: [prod, b, c, named]}]}}
- name: plaintext comes last, and labels are replaced only where they are
  template: {kind: Pod, metadata: {labels: {a: "1", b: "1"}}, spec: {containers: [{name: c, image: "i:1", command: [x, z]}]}}
  policies:
  - kind: ClusterOverridePolicy
    name: a
    spec:
      overriders:
        plaintext: [{operator: replace, path: /metadata/annotations/k, value: last}]
        annotationsOverrider: [{operator: add, value: {k: first}}]
        labelsOverrider: [{operator: replace, value: {a: "2", c: "2"}}, {operator: remove, value: {b: ""}}]
        commandOverrider: [{containerName: c, operator: remove, value: [x]}]
        imageOverrider: [{component: Tag, operator: replace, value: "2"}]
  manifest:
    kind: Pod
    metadata: {labels: {a: "2"}, annotations: {k: last}}
    spec: {containers: [{name: c, image: "i:2", command: [z]}]}
- name: a document within a field is patched and written anew
  template: &config {kind: ConfigMap, metadata: {}, data: {j: '{"b": 1.0, "a": ["\/<", true]}', f: "b: 1 # one\na: 2\n"}}
  policies:
  - kind: ClusterOverridePolicy
    name: a
    spec:
      overriders:
        fieldOverrider:
        - {fieldPath: /data/j, json: [{operator: add, subPath: /c, value: 3}]}
        - {fieldPath: /data/f, yaml: [{operator: replace, subPath: /b, value: 3}]}
  manifest: {kind: ConfigMap, metadata: {}, data: {j: '{"b":1.0,"a":["\/\u003c",true],"c":3}', f: "a: 2\nb: 3\n"}}
- name: what is absent cannot be replaced
  template: *config
  policies:
  - {kind: ClusterOverridePolicy, name: a, spec: {overriders: {plaintext: [{operator: replace, path: /data/x, value: v}]}}}
  error: "ClusterOverridePolicy/a: plaintext: replace /data/x: there is nothing to replace; use add"
