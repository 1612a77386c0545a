version: 1
description: GKE adds a kubelet setting to a node pool that has none.
incident:
  source:
    - https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/issues/2193
    - https://github.com/hashicorp/terraform-provider-google/pull/19817
  symptom: must be specified
  broken: {terraform: 1.15.5, provider: 6.6.0}
  fixed: {terraform: 1.15.5, provider: 6.7.0}
  notes: >-
    The broken release plans to remove the kubelet_config block. The update it sends for that has no field in it, so
    GKE refuses it and the diff can never be applied. The view also drops a label that GKE added only later.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
faults:
  - when: {resource: "**/nodePools/workers"}
    view:
      remove: [config.resourceLabels]
      merge: {config: {kubeletConfig: {insecureKubeletReadonlyPortEnabled: false}}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
