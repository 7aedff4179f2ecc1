apiVersion: v1
kind: ServiceAccount
metadata: { name: website, namespace: default }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: website }
rules:
  # The informer lists and watches. Finalizers and conditions are patched, and read after a conflict.
  - { apiGroups: [example.com], resources: [websites], verbs: [get, list, watch, patch] }
  - { apiGroups: [example.com], resources: [websites/status], verbs: [patch] }
  # For owner references, where the cluster runs the OwnerReferencesPermissionEnforcement plugin.
  - { apiGroups: [example.com], resources: [websites/finalizers], verbs: [update] }
  # An apply is a patch, and also a create the first time.
  - { apiGroups: [apps], resources: [deployments], verbs: [list, watch, create, patch] }
  - { apiGroups: [""], resources: [services], verbs: [list, watch, create, patch] }
  - { apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch] }
  # Only for `Crd.install`. Leave it out if the definition is installed some other way.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [websites.example.com]
    verbs: [get, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: website }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: website }
subjects: [{ kind: ServiceAccount, name: website, namespace: default }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: website-election, namespace: default }
rules:
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: website-election, namespace: default }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: website-election }
subjects: [{ kind: ServiceAccount, name: website, namespace: default }]
