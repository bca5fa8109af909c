# Either cluster: a leftover can be of any kind. RBAC cannot limit a list to metadata, so this reads
# every Secret. In the management cluster that is FLEET ADMIN.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-sveltos-everything
rules:
- apiGroups: ["*"]
  resources: ["*"]
  verbs: [get, list]
