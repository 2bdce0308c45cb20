# Scrapes a cluster whose nodes have certificates of your own (--tls-cert).
rule_files:
  - alerts.yml

scrape_configs:
  # One job for each cluster, with a name that begins with strait.
  - job_name: strait
    scrape_interval: 15s
    scheme: https
    authorization:
      # From: strait add token prometheus, role viewer
      credentials_file: /etc/prometheus/strait.token
    tls_config:
      ca_file: /etc/prometheus/authority.crt
    static_configs:
      - targets: [node1.example.com:7809, node2.example.com:7809, node3.example.com:7809]
