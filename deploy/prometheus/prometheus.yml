# Paths are relative to this file.

global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: detent
    authorization:
      credentials_file: metrics-token # From: detent token --role backend
    static_configs:
      - targets: ["detent:7420"]
