# For a matchmaker of your own: holds a place for one player, on a server that is in use if there is
# room, else on a fresh one. The place is held until somebody joins, or for server.claim_seconds.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  selectors:
    - matchLabels:
        agones.dev/fleet: ratsnake
      gameServerState: Allocated
      counters:
        players:
          minAvailable: 1
    - matchLabels:
        agones.dev/fleet: ratsnake
      gameServerState: Ready
      counters:
        players:
          minAvailable: 1
  # Without this, allocations in quick succession would all be given the same free place.
  counters:
    players:
      action: Increment
      amount: 1
