apiVersion: v1
kind: Namespace
metadata:
  name: fleet-checks
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: fleet-checks
  namespace: fleet-checks
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fleet-checks
rules:
  - apiGroups: [config.projectsveltos.io, lib.projectsveltos.io, source.toolkit.fluxcd.io]
    resources: ["*"]
    verbs: [get, list]
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters]
    verbs: [get, list]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list]
  # The Secrets hold the clusters' kubeconfigs: whoever runs as this account is a fleet admin.
  - apiGroups: [""]
    resources: [configmaps, namespaces, secrets, services]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fleet-checks
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: fleet-checks
subjects:
  - kind: ServiceAccount
    name: fleet-checks
    namespace: fleet-checks
