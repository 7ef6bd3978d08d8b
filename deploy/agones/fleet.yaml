apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: ratsnake
spec:
  # No replicas: the autoscaler sets them, and each `kubectl apply` would set them back.
  scheduling: Packed
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7287
          protocol: TCPUDP # one number for both: the page and WebSocket, ENet and WebRTC
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      counters:
        # The server keeps both numbers up to date. The autoscaler plans with this capacity, so
        # keep it equal to max_players.
        players:
          count: 0
          capacity: 256
      template:
        metadata:
          labels:
            app: ratsnake
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7288"
        spec:
          # Otherwise a Service's variables could pass for settings.
          enableServiceLinks: false
          # SIGTERM drains: server.drain_seconds, and then time to hand in the results.
          terminationGracePeriodSeconds: 360
          containers:
            - name: server
              image: ratsnake-server # kustomization.yaml says where it is
              env:
                - name: RATSNAKE_SERVER_MAX_PLAYERS
                  value: "256"
                - name: RATSNAKE_SERVER_ON_SIGTERM
                  value: drain
                - name: RATSNAKE_ADMIN_BIND
                  value: 0.0.0.0
                - name: RATSNAKE_LOG_FORMAT
                  value: json
              ports:
                - name: admin
                  containerPort: 7288
              resources:
                # No CPU limit: throttling would make ticks late.
                requests:
                  cpu: 250m
                  memory: 64Mi
                limits:
                  memory: 256Mi
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities:
                  drop: [ALL]
                seccompProfile:
                  type: RuntimeDefault
              volumeMounts:
                - name: data
                  mountPath: /data
          volumes:
            - name: data
              emptyDir: {}
