version: 1
description: A cluster comes back with an empty userManagedKeysConfig.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/pull/20314
  symptom: "- user_managed_keys_config {"
  broken: {terraform: 1.15.5, provider: 6.11.0}
  fixed: {terraform: 1.15.5, provider: 6.11.1}
  notes: >-
    GKE began to return this object, with nothing in it, on clusters that never asked for it. The broken release
    plans to remove the block on every run. The reply's shape is inferred from the fix.
faults:
  - when: {resource: "**/clusters/prod"}
    view: {merge: {userManagedKeysConfig: {}}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
