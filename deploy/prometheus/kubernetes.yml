# For a Prometheus in the fleet's namespace, whose account may list and watch pods.
global:
  scrape_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # The label `job` becomes ratsnake or ratsnake-hub, as the alerts expect.
  - job_name: ratsnake
    kubernetes_sd_configs:
      - role: pod
        namespaces:
          own_namespace: true
    relabel_configs:
      - source_labels: [__meta_kubernetes_pod_label_app, __meta_kubernetes_pod_container_port_name]
        regex: ratsnake(-hub)?;admin
        action: keep
      - source_labels: [__meta_kubernetes_pod_label_app]
        target_label: job
      - source_labels: [__meta_kubernetes_pod_name]
        target_label: instance
