# The hub, with the fleet of ../agones behind it. Fill in the lines marked "yours", and then:
#   openssl rand -hex 24 > deploy/kubernetes/hub.token
#   kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../agones
  - ../prometheus
  - hub.yaml
  - hub-role.yaml
  - ingress.yaml
patches:
  - path: fleet-patch.yaml
    target:
      kind: Fleet
  - path: autoscaler-patch.yaml
    target:
      kind: FleetAutoscaler

images:
  - name: ratsnake-server
    newName: ratsnake-server # yours: the name under which you pushed the image
    newTag: latest

configMapGenerator:
  - name: ratsnake-hub
    literals:
      - SITE=snakes.example.org # yours
      # Yours: the addresses of your ingress controller. Any address here can claim to be anybody.
      - RATSNAKE_WEB_TRUSTED_PROXIES=10.0.0.0/8 100.64.0.0/10 172.16.0.0/12 192.168.0.0/16

# There is no default, since whoever knows the token is trusted with everything.
secretGenerator:
  - name: ratsnake-hub
    files:
      - hub.token
    options:
      disableNameSuffixHash: true # Kustomize cannot rename it inside a Fleet

replacements:
  - source:
      kind: ConfigMap
      name: ratsnake-hub
      fieldPath: data.SITE
    targets:
      - select:
          kind: Ingress
        fieldPaths: [spec.rules.0.host, spec.tls.0.hosts.0]
