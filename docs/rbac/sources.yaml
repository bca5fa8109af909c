# Management cluster: what profiles are rendered from. Add the kinds of your templateResourceRefs.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-sveltos-sources
rules:
- apiGroups: [""]
  resources: [configmaps]
  verbs: [get]
- apiGroups: [source.toolkit.fluxcd.io]
  resources: [gitrepositories, ocirepositories, buckets]
  verbs: [get]
# Flux's artifacts. --source does without.
- apiGroups: [""]
  resources: [services/proxy]
  resourceNames: ["http:source-controller:80"]
  verbs: [get]
