version: 1
description: A cluster reports its encryption state under another name.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/pull/27040
  symptom: '"ALL_OBJECTS_ENCRYPTION_ENABLED" -> "ENCRYPTED"'
  broken: {terraform: 1.15.5, provider: 7.26.0}
  fixed: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    Asked for ENCRYPTED, some clusters report ALL_OBJECTS_ENCRYPTION_ENABLED. The broken release updates the cluster
    on every apply. Fixed in 7.30.0.
faults:
  - when: {resource: "**/clusters/prod"}
    view: {merge: {databaseEncryption: {state: ALL_OBJECTS_ENCRYPTION_ENABLED}}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
