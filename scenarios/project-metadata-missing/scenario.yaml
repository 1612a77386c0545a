version: 1
description: A project comes back with no commonInstanceMetadata.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/pull/26630
  symptom: nil pointer dereference
  broken: {terraform: 1.15.5, provider: 7.26.0}
  fixed: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    The provider reads the project's metadata before it adds an item. The broken release assumes that the field is
    there. Fixed in 7.27.0.
faults:
  - when: {resource: projects/demo, until: {method: compute.projects.setCommonInstanceMetadata}}
    view: {remove: [commonInstanceMetadata]}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
