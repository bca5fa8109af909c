# Management cluster: the clusters, the profiles and what Sveltos records about them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-sveltos-fleet
rules:
- apiGroups: [lib.projectsveltos.io]
  resources: [sveltosclusters, resourcesummaries, clusterhealthchecks, clustersets, sets]
  verbs: [get, list]
- apiGroups: [cluster.x-k8s.io]
  resources: [clusters]
  verbs: [get, list]
- apiGroups: [config.projectsveltos.io]
  resources: [clusterprofiles, profiles, clustersummaries, clusterconfigurations, clusterreports]
  verbs: [get, list]
# The controllers' arguments tell agent mode from agentless. --agent-mode does without.
- apiGroups: [apps]
  resources: [deployments]
  verbs: [list]
# Its UID tells the management cluster from the others.
- apiGroups: [""]
  resources: [namespaces]
  resourceNames: [kube-system]
  verbs: [get]
