version: 1
description: An instance group that never settles is refreshed.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/6126
    - https://github.com/hashicorp/terraform-provider-google/pull/9832
  symptom: "timeout while waiting for state to become 'created'"
  broken: {terraform: 1.15.5, provider: 3.51.0}
  fixed: {terraform: 1.15.5, provider: 3.88.0}
  notes: >-
    One instance never passes its health check. With wait_for_instances, the broken release waits for the group on
    every read, so even a plan hangs until it times out. Fixed in 3.81.0.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {resource: "**/instanceGroupManagers/web"}
      view: {merge: {status: {isStable: false}, currentActions: {none: 1, verifying: 1}}}
  - run: terraform plan
