# The hub counts places itself, so Agones only has to keep servers Ready for it to allocate.
- op: replace
  path: /spec/policy
  value:
    type: Buffer
    buffer:
      bufferSize: 2
      minReplicas: 2
      maxReplicas: 40
