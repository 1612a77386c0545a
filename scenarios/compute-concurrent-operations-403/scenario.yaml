version: 1
description: A project has too many Compute operations running.
incident:
  source:
    - https://github.com/GoogleCloudPlatform/pbmm-on-gcp-onboarding/issues/391
    - https://github.com/hashicorp/terraform-provider-google/pull/26417
  symptom: CONCURRENT_OPERATIONS_QUOTA_EXCEEDED
  broken: {terraform: 1.15.5, provider: 7.21.0}
  fixed: {terraform: 1.15.5, provider: 7.25.0}
  notes: >-
    Only the details of this 403 say that it will pass. The broken release does not read them, and the apply fails.
    Fixed in 7.24.0.
faults:
  - when: {method: compute.networks.insert, times: 1}
    reply:
      status: 403
      reason: rateLimitExceeded
      domain: usageLimits
      message: Rate Limit Exceeded
      details:
        - "@type": type.googleapis.com/google.rpc.ErrorInfo
          reason: CONCURRENT_OPERATIONS_QUOTA_EXCEEDED
          domain: compute.googleapis.com
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
