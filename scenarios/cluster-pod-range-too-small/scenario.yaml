version: 1
description: A regional cluster's pod range has room for one of its three nodes.
incident:
  source: https://github.com/gruntwork-io/terraform-google-gke/issues/62
  symptom: "Current errors: [IP_SPACE_EXHAUSTED]: Instance 'gke-prod-default-pool-"
  broken: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    Each node takes a /24 of the pod range, and the module had cut a /24 out of the /20 that it was given. No fault is
    added. The cure is in the configuration.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
