version: 1
description: Someone else changes an instance's labels just before the client does.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/3275
    - https://github.com/skypilot-org/skypilot/issues/4571
  symptom: Labels fingerprint either invalid or resource labels have changed
  broken: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    The fingerprint that the provider holds is now stale, so Compute answers 412. A correct client reads the
    instance again and repeats the write; the provider fails.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {method: compute.instances.setLabels, times: 1}
      mutate: {merge: {labels: {scanned: "true"}}}
  - run: terraform apply -auto-approve
    env: {TF_VAR_team: search}
