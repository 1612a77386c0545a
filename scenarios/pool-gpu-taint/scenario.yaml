version: 1
description: GKE adds a taint to a node pool with GPUs.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/7928
    - https://github.com/hashicorp/terraform-provider-google/pull/15959
  symptom: '- key = "nvidia.com/gpu" # forces replacement'
  broken: {terraform: 1.15.5, provider: 4.84.0}
  fixed: {terraform: 1.15.5, provider: 5.0.0}
  notes: >-
    This is the API's normal behaviour. The broken release owns the whole list of taints as soon as the
    configuration has one, so the added taint replaces the pool on every apply. The fixed one tracks only the taints
    it set. The view only drops fields that GKE added later.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
faults:
  - when: {resource: "**/nodePools/workers"}
    view:
      remove: [config.resourceLabels, config.kubeletConfig, config.accelerators.gpuDriverInstallationConfig]
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
