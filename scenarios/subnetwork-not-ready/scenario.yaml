version: 1
description: A new subnetwork is not ready for its first instance.
incident:
  source:
    - https://github.com/GoogleCloudPlatform/gke-migration-to-containers/issues/63
    - https://github.com/hashicorp/terraform-provider-google/pull/10498
  symptom: "is not ready, resourceNotReady"
  broken: {terraform: 1.15.5, provider: 4.0.0}
  fixed: {terraform: 1.15.5, provider: 4.1.0}
  notes: >-
    Compute refuses an instance while it is still working on the subnetwork. The broken release fails, although a
    second apply would succeed.
faults:
  - when: {method: compute.instances.insert, times: 1}
    reply:
      status: 400
      reason: resourceNotReady
      message: The resource 'projects/demo/regions/us-central1/subnetworks/apps' is not ready
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
