# Karmada control plane.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-sveltos-karmada
rules:
- apiGroups: [work.karmada.io]
  resources: [resourcebindings, clusterresourcebindings, works]
  verbs: [list]
- apiGroups: [cluster.karmada.io]
  resources: [clusters]
  verbs: [list]
# The kinds that you propagate. Edit these to match.
- apiGroups: [""]
  resources: [configmaps, services]
  verbs: [list]
- apiGroups: [apps]
  resources: [daemonsets, deployments, statefulsets]
  verbs: [list]
