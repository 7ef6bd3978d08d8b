global:
  scrape_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: ratsnake
    static_configs:
      - targets: ["server:7288"]
