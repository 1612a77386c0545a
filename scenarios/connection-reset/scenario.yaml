version: 1
description: The connection is reset during a read.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/3957
    - https://github.com/hashicorp/terraform-provider-google/pull/5902
  symptom: connection reset by peer
  broken: {terraform: 1.15.5, provider: 3.0.0}
  fixed: {terraform: 1.15.5, provider: 3.25.0}
  notes: >-
    The broken release fails the plan. Go quietly repeats a GET that fails on a reused connection, so the fault
    fires several times. Fixed for every request in 3.14.0.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {method: compute.networks.get, times: 3}
      reply: {transport: reset}
  - run: terraform plan -detailed-exitcode
