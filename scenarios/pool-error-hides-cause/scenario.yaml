version: 1
description: A new node pool gets no machines, and the error does not say why.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/10823
    - https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/issues/1324
  symptom: was created in the error state
  broken: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    The operation names the stockout, but the provider prints only the pool's status. The reports cannot show
    their own cause, so the stockout is a choice.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
faults:
  - preset: stockout
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
    expect: {exit: failure, contains: GCE_STOCKOUT}
