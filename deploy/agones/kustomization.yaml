# The fleet alone, for a matchmaker of your own. ../kubernetes adds the hub to it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - fleet.yaml
  - autoscaler.yaml
images:
  - name: ratsnake-server
    newName: ratsnake-server # the name under which you pushed the image
    newTag: latest
