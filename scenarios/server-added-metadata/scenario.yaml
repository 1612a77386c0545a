version: 1
description: GKE adds a metadata entry to every node pool.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/issues/3233
  symptom: 'metadata.disable-legacy-endpoints: "true" => "" (forces new resource)'
  broken: {terraform: 0.11.14, provider: 1.20.0}
  fixed: {terraform: 0.12.31, provider: 2.18.1}
  notes: >-
    From GKE 1.12, every pool gets the metadata entry disable-legacy-endpoints. That is the API's normal behaviour,
    so the scenario has no fault. The broken release takes the entry for drift and wants to replace the pool on
    every apply.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
