# In this folder:
#   docker compose up -d                         the server
#   docker compose --profile monitoring up -d    and Prometheus, with Grafana on http://127.0.0.1:3000
#   docker compose --profile https up -d         and Caddy, for HTTPS
# For HTTPS, first put a line such as SITE=snakes.example.org in a file named .env here.
# For a hub with a server on each core, see community.yaml.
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
      - "7287:7287/tcp"
    environment:
      RATSNAKE_CONFIG: /etc/ratsnake/server.ini
      # For Prometheus. The port is not published, so only this file's containers reach it.
      RATSNAKE_ADMIN_BIND: 0.0.0.0
      # The link in the log, and the name that leads WebRTC here.
      RATSNAKE_WEB_PUBLIC_URL: ${SITE:+https://${SITE}/}
      # Caddy alone. Trusting the whole network would include its gateway, and so any visitor.
      RATSNAKE_WEB_TRUSTED_PROXIES: 172.28.87.2
    volumes:
      - data:/data
      # A folder, since a mounted file goes stale when an editor replaces it.
      - ./config:/etc/ratsnake:ro
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local # which rotates, unlike the default

  caddy:
    profiles: [https]
    image: caddy:2
    restart: unless-stopped
    ports:
      - "80:80"
      - "443:443"
    environment:
      SITE: ${SITE:-localhost}
    volumes:
      - ./caddy:/etc/caddy:ro
      - certificates:/data
    networks:
      default:
        ipv4_address: 172.28.87.2

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v2.53.0
    restart: unless-stopped
    ports:
      - "127.0.0.1:9090:9090"
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - metrics:/prometheus

  grafana:
    profiles: [monitoring]
    image: grafana/grafana:11.1.0
    restart: unless-stopped
    ports:
      - "127.0.0.1:3000:3000"
    environment:
      # Only this machine reaches it, and it only shows the dashboard, so nobody logs in.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/ratsnake.json
    volumes:
      - ./grafana/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./grafana/datasources:/etc/grafana/provisioning/datasources:ro

networks:
  default:
    ipam:
      config:
        # The other containers get the upper half, so that none takes Caddy's address.
        - subnet: 172.28.87.0/24
          ip_range: 172.28.87.128/25

volumes:
  certificates:
  data:
  metrics:
