# Managed cluster, and the management cluster for Local objects and leftover records: the kinds
# that may be deleted. Edit it to match.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-sveltos-prune
rules:
- apiGroups: [""]
  resources: [configmaps, serviceaccounts, services]
  verbs: [delete]
- apiGroups: [apps]
  resources: [daemonsets, deployments, statefulsets]
  verbs: [delete]
- apiGroups: [networking.k8s.io]
  resources: [ingresses, networkpolicies]
  verbs: [delete]
