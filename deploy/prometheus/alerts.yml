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
