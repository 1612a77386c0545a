version: 1
description: An item of a project's metadata has a key and no value.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/pull/28008
  symptom: nil pointer dereference
  broken: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    Another tool can store such an item, and the provider then panics on reading any item of the project. The fix is
    in 7.39.0, which is not on conda-forge.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {resource: projects/demo}
      view: {append: {commonInstanceMetadata.items: [{key: maintenance}]}}
  - run: terraform plan -detailed-exitcode
