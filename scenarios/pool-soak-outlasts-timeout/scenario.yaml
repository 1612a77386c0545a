version: 1
description: A blue-green upgrade soaks for longer than the client waits.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/16770
    - https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/issues/1734
  symptom: "timeout while waiting for state to become 'DONE'"
  broken: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    The new nodes are in place, but the operation runs until the soak ends, and the provider cannot be told to stop
    waiting there. The clock runs 180 times as fast, so the 10 s timeout stands for 30 minutes.
timing: {mode: realistic, speed: 180}
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1, initialClusterVersion: "1.35"}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform apply -auto-approve
    env: {TF_VAR_node_version: "1.35"}
