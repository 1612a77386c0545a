version: 1
description: The list of zones takes more than one page.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/pull/7045
  symptom: 'zones = "us-central1-a"'
  broken: {terraform: 1.15.5, provider: 3.25.0}
  fixed: {terraform: 1.15.5, provider: 3.51.0}
  notes: >-
    The broken release reads only the first page, so the google_compute_zones data source silently misses zones.
    Fixed in 3.36.0.
faults:
  - when: {method: compute.zones.list}
    page: 1
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
    expect: {contains: 'zones = "us-central1-a us-central1-b us-central1-c us-central1-f"'}
