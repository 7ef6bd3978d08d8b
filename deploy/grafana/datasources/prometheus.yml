apiVersion: 1

datasources:
  - name: Prometheus
    uid: ratsnake
    type: prometheus
    access: proxy
    url: http://prometheus:9090
    isDefault: true
