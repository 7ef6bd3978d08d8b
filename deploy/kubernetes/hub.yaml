apiVersion: apps/v1
kind: Deployment
metadata:
  name: ratsnake-hub
spec:
  # There is one database, so there is one hub. Matches go on while it restarts.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: ratsnake-hub
  template:
    metadata:
      labels:
        app: ratsnake-hub
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7290"
    spec:
      serviceAccountName: ratsnake-hub
      # Otherwise a Service's variables could pass for settings.
      enableServiceLinks: false
      securityContext:
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
      containers:
        - name: hub
          image: ratsnake-server # kustomization.yaml says where it is
          command: [ratsnake-hub]
          envFrom:
            - configMapRef:
                name: ratsnake-hub
          env:
            - name: RATSNAKE_HUB_AGONES_FLEET
              value: ratsnake
            - name: RATSNAKE_HUB_TOKEN_FILE
              value: /token/hub.token
            - name: RATSNAKE_WEB_PUBLIC_URL
              value: https://$(SITE)/
            - name: RATSNAKE_ADMIN_BIND
              value: 0.0.0.0
            - name: RATSNAKE_LOG_FORMAT
              value: json
          ports:
            - name: web
              containerPort: 7289
            - name: admin
              containerPort: 7290
          readinessProbe:
            periodSeconds: 2
            httpGet:
              path: /healthz
              port: admin
          livenessProbe:
            timeoutSeconds: 5
            failureThreshold: 6
            httpGet:
              path: /healthz
              port: admin
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
            limits:
              memory: 512Mi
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
            - name: token
              mountPath: /token
              readOnly: true
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: ratsnake-hub
        - name: token
          secret:
            secretName: ratsnake-hub
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: ratsnake-hub
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 5Gi
---
apiVersion: v1
kind: Service
metadata:
  name: ratsnake-hub
spec:
  selector:
    app: ratsnake-hub
  ports:
    - name: web
      port: 7289
      targetPort: web
