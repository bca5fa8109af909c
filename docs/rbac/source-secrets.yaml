# Management cluster: Secrets that hold content or Helm values. Repeat it in each namespace that has
# some. In a cluster's namespace add resourceNames, or it gives the kubeconfigs too.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubectl-sveltos-source-secrets
  namespace: addons
rules:
- apiGroups: [""]
  resources: [secrets]
  verbs: [get]
