# A community on one machine: a hub behind HTTPS, and a server for each of four cores. In this folder,
# put a line such as SITE=snakes.example.org in a file named .env, and then:
#   docker compose -f community.yaml up -d
#   docker compose -f community.yaml --profile monitoring up -d    and Grafana on http://127.0.0.1:3000
name: ratsnake-community

x-program: &program
  image: ratsnake-server
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # which rotates, unlike the default

x-server: &server
  <<: *program
  pull_policy: never # the hub's service builds it
  depends_on:
    hub:
      condition: service_healthy # by then it has made its token
  stop_grace_period: 360s # for a drain

x-settings: &settings
  RATSNAKE_CONFIG: /etc/ratsnake/server.ini
  RATSNAKE_SERVER_PUBLIC_ADDRESS: ${SITE:-localhost}
  RATSNAKE_SERVER_ON_SIGTERM: drain
  RATSNAKE_HUB_URL: http://hub:7289/
  RATSNAKE_HUB_TOKEN_FILE: /hub/hub.token
  # For Prometheus. No admin port is published, so only this file's containers reach them.
  RATSNAKE_ADMIN_BIND: 0.0.0.0

services:
  hub:
    <<: *program
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    entrypoint: [ratsnake-hub]
    environment:
      RATSNAKE_CONFIG: /etc/ratsnake/hub.ini
      RATSNAKE_ADMIN_BIND: 0.0.0.0
      RATSNAKE_WEB_PUBLIC_URL: https://${SITE:-localhost}/
      # Caddy alone. Trusting the whole network would include its gateway, and so any visitor.
      RATSNAKE_WEB_TRUSTED_PROXIES: 172.28.88.2
    volumes: ["hub:/data", "./config:/etc/ratsnake:ro"]

  # For one more core, copy a server, and add it to the volumes and to prometheus/community.yml.
  # Only UDP is published, since the hub serves the page and relays WebSocket.
  server1:
    <<: *server
    ports: ["7291:7291/udp"]
    environment:
      <<: *settings
      RATSNAKE_SERVER_NAME: Ratsnake 1
      RATSNAKE_SERVER_PORT: 7291
    volumes: ["server1:/data", "hub:/hub:ro", "./config:/etc/ratsnake:ro"]

  server2:
    <<: *server
    ports: ["7292:7292/udp"]
    environment:
      <<: *settings
      RATSNAKE_SERVER_NAME: Ratsnake 2
      RATSNAKE_SERVER_PORT: 7292
    volumes: ["server2:/data", "hub:/hub:ro", "./config:/etc/ratsnake:ro"]

  server3:
    <<: *server
    ports: ["7293:7293/udp"]
    environment:
      <<: *settings
      RATSNAKE_SERVER_NAME: Ratsnake 3
      RATSNAKE_SERVER_PORT: 7293
    volumes: ["server3:/data", "hub:/hub:ro", "./config:/etc/ratsnake:ro"]

  server4:
    <<: *server
    ports: ["7294:7294/udp"]
    environment:
      <<: *settings
      RATSNAKE_SERVER_NAME: Ratsnake 4
      RATSNAKE_SERVER_PORT: 7294
    volumes: ["server4:/data", "hub:/hub:ro", "./config:/etc/ratsnake:ro"]

  caddy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      SITE: ${SITE:-localhost}
      SERVER: hub:7289
    volumes: ["./caddy:/etc/caddy:ro", "certificates:/data"]
    networks:
      default:
        ipv4_address: 172.28.88.2

  prometheus:
    extends:
      file: compose.yaml
      service: prometheus
    command: ["--config.file=/etc/prometheus/community.yml", "--storage.tsdb.path=/prometheus"]

  grafana:
    extends:
      file: compose.yaml
      service: grafana

networks:
  default:
    ipam:
      config:
        # The other containers get the upper half, so that none takes Caddy's address.
        - subnet: 172.28.88.0/24
          ip_range: 172.28.88.128/25

volumes:
  certificates:
  hub:
  metrics:
  server1:
  server2:
  server3:
  server4:
