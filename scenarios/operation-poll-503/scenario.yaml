version: 1
description: One poll of an operation gets a 503.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/pull/4605
  symptom: error while retrieving operation
  broken: {terraform: 1.15.5, provider: 3.0.0}
  fixed: {terraform: 1.15.5, provider: 3.25.0}
  notes: >-
    The broken release gives up at once, which leaves the network in the project but not in state. Fixed in 3.1.0.
faults:
  - when: {method: compute.globalOperations.get, times: 1}
    reply: {status: 503}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
