version: 1
description: An apply that should wait for a rollout ends as the rollout begins.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/issues/3378
  symptom: Apply complete!
  broken: {terraform: 1.15.5, provider: 3.25.0}
  fixed: {terraform: 1.15.5, provider: 3.88.0}
  notes: >-
    With wait_for_instances, the broken release counts the members that have no action under way, and the old member
    is one. In the report the rollout had yet to touch that member; here it serves while its replacement starts.
timing: {mode: realistic, speed: 3, durations: {"compute.*": 0s, compute.instances.insert: 30s}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform apply -auto-approve
    env: {TF_VAR_machine_type: e2-medium}
    expect:
      state:
        - {resource: "**/instanceGroupManagers/web", served: true, has: {status.isStable: true}}
