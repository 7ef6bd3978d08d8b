# Keeps at least one server's worth of places free, with 2 to 40 servers.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: ratsnake
spec:
  fleetName: ratsnake
  policy:
    type: Counter
    counter:
      key: players
      bufferSize: 256
      minCapacity: 512
      maxCapacity: 10240
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 15
