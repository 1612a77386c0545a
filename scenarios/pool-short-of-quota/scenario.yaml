version: 1
description: A regional node pool needs three times the CPUs that a new project may have.
incident:
  source: https://github.com/kaiwaehner/hivemq-mqtt-tensorflow-kafka-realtime-iot-machine-learning-training-inference/issues/48
  symptom: "request requires '72.0' and is short '48.0'. project has a quota of '24.0' with '24.0' available."
  broken: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    node_count is for each zone, so the pool has nine nodes. The cure is in the configuration, or a larger quota. The
    report is also short of one external address, which GKE names in the same error.
setup:
  - call: POST /v1/projects/demo/locations/us-central1/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
  - call: DELETE /v1/projects/demo/locations/us-central1/clusters/prod/nodePools/default-pool
faults:
  - shortage: {of: quota, metric: CPUS, limit: 24}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
