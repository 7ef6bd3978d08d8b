# Makes each server of the fleet a member of the hub.
- op: add
  path: /spec/template/spec/template/spec/containers/0/env/-
  value:
    name: RATSNAKE_HUB_URL
    value: http://ratsnake-hub:7289/
- op: add
  path: /spec/template/spec/template/spec/containers/0/env/-
  value:
    name: RATSNAKE_HUB_TOKEN_FILE
    value: /token/hub.token
- op: add
  path: /spec/template/spec/template/spec/containers/0/volumeMounts/-
  value:
    name: token
    mountPath: /token
    readOnly: true
- op: add
  path: /spec/template/spec/template/spec/volumes/-
  value:
    name: token
    secret:
      secretName: ratsnake-hub
