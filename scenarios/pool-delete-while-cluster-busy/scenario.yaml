version: 1
description: A node pool is deleted while its cluster is being upgraded.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/6334
    - https://github.com/hashicorp/terraform-provider-google/pull/6335
  symptom: is currently upgrading cluster prod
  broken: {terraform: 1.15.5, provider: 3.0.0}
  fixed: {terraform: 1.15.5, provider: 3.25.0}
  notes: >-
    The broken release gives up after 30 seconds, whatever the configured timeout. The fixed one tries until that
    timeout.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {method: container.nodePools.delete, for: 40s}
      reply:
        status: 400
        code: FAILED_PRECONDITION
        reason: failedPrecondition
        message: >-
          Operation operation-1700000000000-5f3a9c1e is currently upgrading cluster prod.
          Please wait and try again once it is done.
  - run: terraform destroy -auto-approve
    expect:
      state:
        - {resource: "**/nodePools/workers", count: 0}
