version: 1
description: An instance group that never settles gets the update that would cure it.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/6126
    - https://github.com/hashicorp/terraform-provider-google/pull/10680
  symptom: "timeout while waiting for state to become 'created'"
  broken: {terraform: 1.15.5, provider: 4.3.0}
  fixed: {terraform: 1.15.5, provider: 4.4.0}
  notes: >-
    With wait_for_instances, the broken release waits for the group to be stable before it sends an update, so the
    update that would repair the group is never sent.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {resource: "**/instanceGroupManagers/web", until: {method: compute.instanceGroupManagers.resize}}
      view: {merge: {status: {isStable: false}, currentActions: {none: 1, verifying: 1}}}
  - run: terraform apply -auto-approve
    env: {TF_VAR_size: 1}
