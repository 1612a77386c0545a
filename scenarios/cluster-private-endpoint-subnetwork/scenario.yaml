version: 1
description: A private cluster names a subnetwork that GKE made for its endpoint.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/pull/17687
  symptom: 'subnetworks/gke-prod-pe-subnet" -> null # forces replacement'
  broken: {terraform: 1.15.5, provider: 5.22.0}
  fixed: {terraform: 1.15.5, provider: 5.23.0}
  notes: >-
    Given only a range for the control plane, GKE creates a subnetwork for it and reports that. The broken release
    replaces the cluster on every apply.
faults:
  - when: {resource: "**/clusters/prod"}
    view:
      merge:
        privateClusterConfig:
          privateEndpointSubnetwork: projects/demo/regions/us-central1/subnetworks/gke-prod-pe-subnet
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
