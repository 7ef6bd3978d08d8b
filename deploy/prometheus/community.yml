global:
  scrape_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: ratsnake
    static_configs:
      - targets: ["server1:7288", "server2:7288", "server3:7288", "server4:7288"]

  - job_name: ratsnake-hub
    static_configs:
      - targets: ["hub:7290"]
