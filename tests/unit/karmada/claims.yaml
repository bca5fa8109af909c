# The template is the Service shop/web, labelled app=web.
- name: a name goes before a label, and a label before the kind
  policies:
  - {kind: PropagationPolicy, name: a, spec: {resourceSelectors: &kind [{apiVersion: v1, kind: Service}]}}
  - kind: PropagationPolicy
    name: b
    spec: {resourceSelectors: [{apiVersion: v1, kind: Service, labelSelector: {matchLabels: {app: web}}}]}
  - {kind: PropagationPolicy, name: c, spec: {resourceSelectors: &name [{apiVersion: v1, kind: Service, name: web}]}}
  policy: c
- name: priority goes before the selector
  policies:
  - {kind: PropagationPolicy, name: a, spec: {resourceSelectors: *name}}
  - {kind: PropagationPolicy, name: b, spec: {resourceSelectors: *kind, priority: 1}}
  policy: b
- name: the first name of equals
  policies:
  - {kind: PropagationPolicy, name: b, spec: {resourceSelectors: *kind}}
  - {kind: PropagationPolicy, name: a, spec: {resourceSelectors: *kind}}
  policy: a
- name: a namespaced policy goes before any cluster-wide one
  policies:
  - {kind: ClusterPropagationPolicy, name: a, spec: {resourceSelectors: *name, priority: 9}}
  - {kind: PropagationPolicy, name: b, spec: {resourceSelectors: *kind, priority: -1}}
  policy: b
- name: a claim stays
  metadata: &held {annotations: {clusterpropagationpolicy.karmada.io/name: a}}
  policies:
  - {kind: ClusterPropagationPolicy, name: a, spec: {resourceSelectors: *kind}}
  - {kind: PropagationPolicy, name: b, spec: {resourceSelectors: *name, priority: 9}}
  policy: a
- name: only a stronger policy preempts
  metadata: *held
  policies:
  - {kind: ClusterPropagationPolicy, name: a, spec: {resourceSelectors: *kind}}
  - {kind: ClusterPropagationPolicy, name: b, spec: {resourceSelectors: *name, preemption: Always}}
  - {kind: PropagationPolicy, name: c, spec: {resourceSelectors: *name, preemption: Always, priority: -1}}
  policy: a
  preemptor: c
- name: a holder that no longer selects it lets go
  metadata: *held
  policies:
  - {kind: ClusterPropagationPolicy, name: a, spec: {resourceSelectors: [{apiVersion: v1, kind: Service, name: db}]}}
  - {kind: ClusterPropagationPolicy, name: b, spec: {resourceSelectors: *kind}}
  policy: b
- name: a policy stays within its namespace
  metadata: {namespace: other}
  policies: [{kind: PropagationPolicy, name: a, spec: {resourceSelectors: *kind}}]
- name: Kubernetes' own namespaces are skipped
  metadata: {namespace: kube-system}
  policies: [{kind: ClusterPropagationPolicy, name: a, spec: {resourceSelectors: *kind}}]
