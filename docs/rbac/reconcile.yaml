# Management cluster: asks the controller to deploy again. patch on a ClusterSummary also allows
# editing its spec, and so deploying anything to its cluster.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-sveltos-reconcile
rules:
- apiGroups: [config.projectsveltos.io]
  resources: [clustersummaries, clustersummaries/status]
  verbs: [patch]
