# In this folder:
#   docker compose up -d                         the server
#   docker compose --profile monitoring up -d    and Prometheus, on http://127.0.0.1:9090
name: ratsnake

services:
  server:
    image: ratsnake-server
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    ports:
      - "7287:7287/udp"
    environment:
      RATSNAKE_CONFIG: /etc/ratsnake/server.ini
      # For Prometheus. The port is not published, so only this file's containers reach it.
      RATSNAKE_ADMIN_BIND: 0.0.0.0
    volumes:
      - data:/data
      # A folder, since a mounted file goes stale when an editor replaces it.
      - ./config:/etc/ratsnake:ro
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local # which rotates, unlike the default

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v2.53.0
    restart: unless-stopped
    ports:
      - "127.0.0.1:9090:9090"
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - metrics:/prometheus

volumes:
  data:
  metrics:
