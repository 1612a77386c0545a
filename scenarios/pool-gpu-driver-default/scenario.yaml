version: 1
description: GKE picks a GPU driver for a node pool that names none.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/pull/18835
  symptom: '- gpu_driver_version = "DEFAULT"'
  broken: {terraform: 1.15.5, provider: 5.38.0}
  fixed: {terraform: 1.15.5, provider: 5.41.0}
  notes: >-
    From GKE 1.30.1 the default driver is installed unasked, and the pool says so. The broken release replaces the
    pool on every apply. Fixed in 5.40.0. The view only drops fields that GKE added later.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
faults:
  - when: {resource: "**/nodePools/workers"}
    view:
      remove: [config.resourceLabels, config.kubeletConfig]
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
