apiVersion: 1

providers:
  - name: ratsnake
    type: file
    options:
      path: /etc/grafana/provisioning/dashboards
