version: 1
description: An instance group that never settles is destroyed.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/6126
    - https://github.com/hashicorp/terraform-provider-google/pull/16943
  symptom: "timeout while waiting for state to become 'created'"
  broken: {terraform: 1.15.5, provider: 5.11.0}
  fixed: {terraform: 1.15.5, provider: 5.12.0}
  notes: >-
    With wait_for_instances, the broken release waits for the group to be stable before it deletes it, so a failing
    group cannot be removed.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {resource: "**/instanceGroupManagers/web"}
      view: {merge: {status: {isStable: false}, currentActions: {none: 1, verifying: 1}}}
  - run: terraform destroy -auto-approve
    expect:
      state:
        - {resource: "**/instanceGroupManagers/web", count: 0}
