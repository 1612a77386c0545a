version: 1
description: An insert succeeds, but its reply is lost.
incident:
  source:
    - https://github.com/vmware-archive/terraforming-gcp/issues/38
    - https://github.com/hashicorp/terraform-provider-google/issues/4024
  symptom: "networks/main' already exists"
  broken: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    The provider repeats the insert with no requestId, so Compute cannot tell it from a new one and answers 409. The
    network exists outside state.
faults:
  - when: {method: compute.networks.insert, times: 1, phase: after}
    reply: {transport: reset}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
