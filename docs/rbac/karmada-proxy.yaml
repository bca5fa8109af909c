# Karmada control plane: the way into its members, where your own rights then apply. Karmada honours
# it only through a ClusterRoleBinding, which must name the user and each of the user's groups. For
# prune, add delete.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-sveltos-karmada-proxy
rules:
- apiGroups: [cluster.karmada.io]
  resources: [clusters/proxy]
  verbs: [get]
