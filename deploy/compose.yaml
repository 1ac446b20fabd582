# Detent with Prometheus. docs/deploy.md says how to make the two secrets.

services:
  detent:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      DETENT_DATA_DIR: /var/lib/detent
      DETENT_LOG_FORMAT: json
      DETENT_SCENE: arena
      DETENT_SECRET_FILE: /run/secrets/secret
    secrets: [secret]
    volumes:
      - worlds:/var/lib/detent
    ports:
      - 127.0.0.1:7420:7420 # Add TLS before opening it to others.
    ulimits:
      nofile: 131072
    stop_grace_period: 60s # Time to write every world's last checkpoint.
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  prometheus:
    image: prom/prometheus:v3.5.0
    secrets:
      - source: metrics-token
        target: /etc/prometheus/metrics-token
    volumes:
      - ./prometheus/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - metrics:/prometheus
    ports:
      - 127.0.0.1:9090:9090
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

secrets:
  secret:
    file: secrets/secret
  metrics-token:
    file: secrets/metrics-token

volumes:
  worlds:
  metrics:
