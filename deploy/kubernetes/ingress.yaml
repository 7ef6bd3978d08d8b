# For the cluster's default ingress controller, which has to pass WebSocket on and to write
# X-Forwarded-For. The host's name comes from kustomization.yaml.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ratsnake-hub
spec:
  tls:
    - hosts: [SITE]
      secretName: ratsnake-tls # your certificate
  rules:
    - host: SITE
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: ratsnake-hub
                port:
                  name: web
