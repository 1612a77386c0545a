version: 1
description: A regional group's rollout stalls, and the next apply would take it back.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/10648
    - https://github.com/hashicorp/terraform-provider-google/issues/10792
    - https://github.com/GoogleCloudPlatform/magic-modules/pull/5584
  symptom: "timeout while waiting for state to become 'created'"
  broken: {terraform: 1.15.5, provider: 4.5.0}
  fixed: {terraform: 1.15.5, provider: 4.6.0}
  notes: >-
    With wait_for_instances, the broken release waits for the stalled rollout to end before it sends the template that
    would end it. In the reports the new members fail their health checks; here they get no machine.
faults:
  - {preset: stockout, with: {machineType: n2-standard-2}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - name: Start a rollout that stalls
    run: terraform apply -auto-approve
    env: {TF_VAR_machine_type: n2-standard-2}
    expect: {exit: failure}
  - run: terraform apply -auto-approve
    expect:
      state:
        - {resource: "**/instances/*", count: 3}
