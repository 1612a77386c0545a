version: 1
description: Compute limits the rate of calls under a name the client does not know.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/pull/11508
  symptom: "limit 'Queries per minute'"
  broken: {terraform: 1.15.5, provider: 4.18.0}
  fixed: {terraform: 1.15.5, provider: 4.19.0}
  notes: >-
    The broken release retries only the limit on read requests. The fixed one retries any limit whose name ends in
    "per minute".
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
          Quota exceeded for quota metric 'Queries' and limit 'Queries per minute'
          of service 'compute.googleapis.com' for consumer 'project_number:{projectNumber}'.
  - run: terraform plan -detailed-exitcode
