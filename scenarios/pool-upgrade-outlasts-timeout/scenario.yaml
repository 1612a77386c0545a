version: 1
description: A large node pool is upgraded one node at a time, for longer than the client waits.
incident:
  source:
    - https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/issues/939
    - https://github.com/hashicorp/terraform/issues/18850
  symptom: "Error waiting for updating GKE node pool version: timeout while waiting for state to become 'DONE'"
  broken: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    The apply fails while the upgrade goes on. The cure is in the configuration: a longer timeout or a larger
    max_surge. The clock runs 60 times as fast, so the 10 s timeout stands for 10 minutes.
timing: {mode: realistic, speed: 60}
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1, initialClusterVersion: "1.35"}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform apply -auto-approve
    env: {TF_VAR_node_version: "1.35"}
