version: 1
description: A node pool is updated while its cluster is being upgraded.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/3650
    - https://github.com/hashicorp/terraform-provider-google/pull/13173
  symptom: is currently upgrading cluster prod
  broken: {terraform: 1.15.5, provider: 4.45.0}
  fixed: {terraform: 1.15.5, provider: 4.46.0}
  notes: >-
    GKE runs one operation on a cluster at a time and refuses others. The broken release fails at the first refusal,
    and the fixed one tries again.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {method: container.clusters.update, times: 2}
      reply:
        status: 400
        code: FAILED_PRECONDITION
        reason: failedPrecondition
        message: >-
          Operation operation-1700000000000-5f3a9c1e is currently upgrading cluster prod.
          Please wait and try again once it is done.
  - run: terraform apply -auto-approve
    env: {TF_VAR_max_nodes: 5}
    expect:
      state:
        - {resource: "**/nodePools/workers", has: {autoscaling.maxNodeCount: 5}}
