version: 1
description: A cluster has too many operations running to take a new node pool.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/15579
    - https://github.com/hashicorp/terraform-provider-google/pull/15820
  symptom: error creating NodePool
  broken: {terraform: 1.15.5, provider: 4.82.0}
  fixed: {terraform: 1.15.5, provider: 4.83.0}
  notes: >-
    The broken release retries a 429 only within the time limit of one request, which the configuration shortens
    from two minutes. The fixed one goes on until the pool's own timeout.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
faults:
  - when: {method: container.nodePools.create, for: 8s}
    reply:
      status: 429
      message: >-
        Too many operations: cluster "prod" hits the concurrent operations quota 5, please try again later.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
