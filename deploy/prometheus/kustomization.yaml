# The scrape job and the alerts, for a Prometheus of yours to mount.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
  - name: ratsnake-prometheus
    files:
      - prometheus.yml=kubernetes.yml
      - alerts.yml
    options:
      disableNameSuffixHash: true
