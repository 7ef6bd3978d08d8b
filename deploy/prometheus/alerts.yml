groups:
  - name: ratsnake
    rules:
      - alert: RatsnakeDown
        expr: up{job="ratsnake"} == 0
        for: 1m
        annotations:
          summary: The server does not answer.

      - alert: RatsnakeTicksLate
        expr: rate(ratsnake_ticks_late_total[5m]) > 0.01 * rate(ratsnake_ticks_total[5m])
        for: 5m
        annotations:
          summary: Over 1% of ticks start late. Give the server more CPU, or lower max_players.

      - alert: RatsnakeSocketOverflows
        expr: rate(ratsnake_socket_drops_total[5m]) > 0
        for: 5m
        annotations:
          summary: The system drops datagrams before the server reads them. Raise net.core.rmem_max.

      - alert: RatsnakeStoreFails
        expr: increase(ratsnake_store_failures_total[10m]) > 0
        annotations:
          summary: Results and bans are not being saved. Check the data directory's disk.

      - alert: RatsnakeNearlyFull
        expr: ratsnake_players + ratsnake_spectators > 0.9 * ratsnake_max_players
        for: 10m
        annotations:
          summary: Over 90% of the places are taken.

      - alert: RatsnakeLostItsHub
        expr: ratsnake_hub_trouble == 1
        for: 5m
        annotations:
          summary: The hub refuses this server or does not answer it. The server's log says why.

      - alert: RatsnakeHubDown
        expr: up{job="ratsnake-hub"} == 0
        for: 1m
        annotations:
          summary: The hub does not answer. Matches go on, but nobody new finds one.

      - alert: RatsnakeHubHasNoPlace
        expr: ratsnake_hub_free_places <= ratsnake_hub_promises
        for: 2m
        annotations:
          summary: The hub has no seat to give. Its servers are full, or none reports to it.

      - alert: RatsnakeHubGetsNoServer
        expr: >-
          increase(ratsnake_hub_allocation_failures_total[2m]) > 0
          and increase(ratsnake_hub_allocations_total[2m]) == 0
        for: 3m
        annotations:
          summary: Agones gives the hub no server. The hub's log says why.

      - alert: RatsnakeHubWrongTokens
        expr: rate(ratsnake_hub_wrong_tokens_total[2m]) > 0
        for: 5m
        annotations:
          summary: A server keeps calling with a wrong token. The hub's log has its address.
