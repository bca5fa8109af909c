# Managed cluster: the kinds that your profiles deploy. Edit the first rules to match.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-sveltos-deployed
rules:
- apiGroups: [""]
  resources: [configmaps, namespaces, serviceaccounts, services]
  verbs: [get, list]
- apiGroups: [apps]
  resources: [daemonsets, deployments, statefulsets]
  verbs: [get, list]
- apiGroups: [networking.k8s.io]
  resources: [ingresses, networkpolicies]
  verbs: [get, list]
# Helm stores its releases in Secrets. Without charts and deployed Secrets, leave this out.
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list]
# The crds/ of charts.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  verbs: [get, list]
# In a Karmada member, the roles that Karmada keeps for its proxy.
- apiGroups: [rbac.authorization.k8s.io]
  resources: [clusterroles, clusterrolebindings]
  verbs: [get, list]
# What the drift agent watches and reports.
- apiGroups: [lib.projectsveltos.io]
  resources: [resourcesummaries]
  verbs: [get, list]
