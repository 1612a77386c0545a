version: 1
description: The operation of an interrupted apply is discarded.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/16043
    - https://github.com/hashicorp/terraform-provider-google/pull/18380
  symptom: google_compute_instance_group_manager.web will be created
  broken: {terraform: 1.15.5, provider: 5.33.0}
  fixed: {terraform: 1.15.5, provider: 5.34.0}
  notes: >-
    An interrupted apply saves the name of its operation, to resume the wait later. The broken release never clears
    that name. Once Compute discards the operation, the provider takes the 404 for the manager's, drops a healthy
    group from state and plans it again.
faults:
  - name: slow-create
    when: {method: compute.instanceGroupManagers.insert}
    hold: forever
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
    interrupt: {call: {method: compute.zoneOperations.get}}
  - clear: slow-create
  - run: terraform apply -auto-approve -refresh-only
  - fault:
      when: {method: compute.zoneOperations.get}
      reply: {status: 404, reason: notFound, message: "The resource '{resource}' was not found"}
      optional: true
  - run: terraform plan -detailed-exitcode
