# The hub may allocate servers in its own namespace, and nothing else.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: ratsnake-hub
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: ratsnake-hub
rules:
  - apiGroups: [allocation.agones.dev]
    resources: [gameserverallocations]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: ratsnake-hub
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: ratsnake-hub
subjects:
  - kind: ServiceAccount
    name: ratsnake-hub
