# Finds a place for one player: on a server that is in use if there is room, else on a fresh one.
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
