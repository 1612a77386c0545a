version: 1
description: Compute limits the rate of reads with a 403.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/pull/11129
  symptom: "limit 'Read requests per minute'"
  broken: {terraform: 1.15.5, provider: 4.11.0}
  fixed: {terraform: 1.15.5, provider: 4.12.0}
  notes: >-
    Compute signals a rate limit with 403 rather than 429. The broken release takes that for a lasting refusal, and
    the plan fails.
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
          Quota exceeded for quota metric 'Read requests' and limit 'Read requests per minute'
          of service 'compute.googleapis.com' for consumer 'project_number:{projectNumber}'.
  - run: terraform plan -detailed-exitcode
