version: 1
description: GKE wants the current fingerprint with a change of a cluster's labels.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/5608
    - https://github.com/hashicorp/terraform-provider-google/pull/5647
  symptom: Labels could not be set due to fingerprint mismatch
  broken: {terraform: 1.15.5, provider: 3.0.0}
  fixed: {terraform: 1.15.5, provider: 3.25.0}
  notes: >-
    This is the API's normal behaviour. The broken release sends no fingerprint and can never change the labels. Fixed
    in 3.10.0. The view only drops a field that GKE added to public clusters later.
faults:
  - when: {resource: "**/clusters/prod"}
    view: {remove: [privateClusterConfig]}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform apply -auto-approve
    env: {TF_VAR_team: search}
    expect:
      contains: 0 added, 1 changed, 0 destroyed
      state:
        - {resource: "**/clusters/prod", has: {resourceLabels.team: search}}
