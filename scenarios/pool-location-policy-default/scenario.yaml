version: 1
description: GKE fills in the location policy of an autoscaled node pool.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/pull/13283
  symptom: '- location_policy = "BALANCED" -> null'
  broken: {terraform: 1.15.5, provider: 4.47.0}
  fixed: {terraform: 1.15.5, provider: 4.48.0}
  notes: >-
    This is the API's normal behaviour, so the scenario has no fault. The broken release plans to unset the policy
    on every run.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
