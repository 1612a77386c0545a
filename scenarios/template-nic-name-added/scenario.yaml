version: 1
description: An instance template's network interface comes back with a name.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/10010
    - https://github.com/hashicorp/terraform-provider-google/pull/5812
  symptom: 'Invalid address to set: []string{"network_interface", "0", "name"}'
  broken: {terraform: 1.15.5, provider: 3.0.0}
  fixed: {terraform: 1.15.5, provider: 3.25.0}
  notes: >-
    Compute began to name the interfaces of templates. The broken release has no such attribute, so the first apply
    fails. Fixed in 3.12.0.
faults:
  - when: {resource: "**/instanceTemplates/web"}
    view: {set: {properties.networkInterfaces.name: nic0}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
