# Karmada control plane. A Work holds its Secret's data, so this reads every propagated Secret.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-sveltos-karmada
rules:
- apiGroups: [work.karmada.io]
  resources: [resourcebindings, clusterresourcebindings, works]
  verbs: [get, list]
- apiGroups: [cluster.karmada.io]
  resources: [clusters]
  verbs: [get, list]
- apiGroups: [policy.karmada.io]
  resources:
  - propagationpolicies
  - clusterpropagationpolicies
  - overridepolicies
  - clusteroverridepolicies
  verbs: [get, list]
- apiGroups: [config.karmada.io]
  resources: [resourceinterpretercustomizations, resourceinterpreterwebhookconfigurations]
  verbs: [list]
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [get, list]
# The kinds that you propagate. Edit these to match.
- apiGroups: [""]
  resources: [configmaps, namespaces, services]
  verbs: [get, list]
- apiGroups: [apps]
  resources: [daemonsets, deployments, statefulsets]
  verbs: [get, list]
