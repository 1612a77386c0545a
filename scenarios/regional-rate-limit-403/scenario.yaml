version: 1
description: Compute limits the rate of reads per region.
incident:
  source:
    - https://github.com/scylladb/scylla-cluster-tests/issues/7940
    - https://github.com/hashicorp/terraform-provider-google/pull/11508
  symptom: "limit 'Read requests per minute per region'"
  broken: {terraform: 1.15.5, provider: 7.33.0}
  fixed: {terraform: 1.15.5, provider: 4.18.0}
  notes: >-
    A regression. Releases 4.12.0 to 4.18.0 retry this limit. From 4.19.0 the provider retries only limits whose
    name ends in "per minute", and this one does not. The report is about a Python client that met the same reply.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {method: compute.networks.get, times: 2}
      reply:
        status: 403
        reason: rateLimitExceeded
        domain: usageLimits
        message: >-
          Quota exceeded for quota metric 'Read requests' and limit 'Read requests per minute per region'
          of service 'compute.googleapis.com' for consumer 'project_number:{projectNumber}'.
  - run: terraform plan -detailed-exitcode
