version: 1
description: Polling an operation hits a rate limit while the operation succeeds.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/8655
    - https://github.com/hashicorp/terraform-provider-google/pull/8746
  symptom: "quota group 'OperationReadGroup'"
  broken: {terraform: 1.15.5, provider: 3.51.0}
  fixed: {terraform: 1.15.5, provider: 3.88.0}
  notes: >-
    The broken release gives up at the first refused poll, which leaves the network in the project but not in state.
    Fixed in 3.62.0. Release 4.19.0 dropped the retry as obsolete.
faults:
  - when: {method: compute.globalOperations.get, times: 1}
    reply:
      status: 403
      reason: rateLimitExceeded
      domain: usageLimits
      message: >-
        Quota exceeded for quota group 'OperationReadGroup' and limit 'Operation read requests per 100 seconds'
        of service 'compute.googleapis.com' for consumer 'project_number:{projectNumber}'.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
