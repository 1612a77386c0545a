version: 1
description: An instance is deleted between the plan and the apply.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/11530
    - https://github.com/hashicorp/terraform-provider-google/pull/11602
  symptom: resourceComputeInstanceUpdate
  broken: {terraform: 1.15.5, provider: 4.19.0}
  fixed: {terraform: 1.15.5, provider: 4.20.0}
  notes: >-
    The update begins by reading the instance. On a 404 the broken release takes the name for its error message from
    the instance it did not get, and panics. The fixed one forgets the instance, so the next apply makes it again.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -out=change.tfplan -var team=search
  - call: DELETE /compute/v1/projects/demo/zones/us-central1-a/instances/app
  - run: terraform apply change.tfplan
    expect: {exit: any, lacks: "panic:"}
  - run: terraform apply -auto-approve -var team=search
    expect:
      state:
        - {resource: "**/instances/app", has: {labels.team: search}}
