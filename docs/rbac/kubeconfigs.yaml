# Management cluster. FLEET ADMIN: these Secrets are Sveltos' own credentials for the clusters of
# this namespace. list is for profiles that deploy as a tenant, whose Secret is found by label.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubectl-sveltos-kubeconfigs
  namespace: fleet
rules:
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list]
