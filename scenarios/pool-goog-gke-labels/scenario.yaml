version: 1
description: GKE adds a resource label to every node pool.
incident:
  source:
    - https://github.com/crossplane-contrib/provider-upjet-gcp/issues/742
    - https://github.com/hashicorp/terraform-provider-google/pull/21082
  symptom: '- "goog-gke-node-pool-provisioning-model" = "on-demand" -> null'
  broken: {terraform: 1.15.5, provider: 6.18.0}
  fixed: {terraform: 1.15.5, provider: 6.18.1}
  notes: >-
    The label says whether the nodes are spot or on-demand. It is the API's normal behaviour, so the scenario has no
    fault. The broken release plans to remove it on every run, which kept Crossplane updating its pools without end.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
