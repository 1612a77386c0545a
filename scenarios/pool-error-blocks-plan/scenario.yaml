version: 1
description: A node pool is running with errors.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/4116
    - https://github.com/hashicorp/terraform-provider-google/pull/6115
  symptom: 'has status "RUNNING_WITH_ERROR"'
  broken: {terraform: 1.15.5, provider: 3.0.0}
  fixed: {terraform: 1.15.5, provider: 3.25.0}
  notes: >-
    The broken release reads a pool only while it is RUNNING. It retries for two minutes and then fails, so the pool
    cannot be planned or even destroyed. Fixed in 3.18.0.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {resource: "**/nodePools/workers"}
      mutate:
        merge:
          status: RUNNING_WITH_ERROR
          statusMessage: "[ZONE_RESOURCE_POOL_EXHAUSTED_WITH_DETAILS]: Instance creation failed"
  - run: terraform destroy -auto-approve
    expect:
      state:
        - {resource: "**/nodePools/workers", count: 0}
