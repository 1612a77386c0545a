version: 1
description: A cluster comes back with no shieldedNodes field.
incident:
  source: https://github.com/hashicorp/terraform-provider-google-beta/pull/1314
  symptom: resourceContainerClusterRead
  fixed: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    Most clusters have shieldedNodes, if only as an empty object, but some lack it. The bug was in the google-beta
    provider, which is not on conda-forge, so the matrix shows only that a current release copes. Played once on
    Terraform 0.12.31 with `provider = google-beta` and builds from source, the plan panics with this symptom on
    google-beta 2.18.1 and passes on 2.19.0.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault: {preset: missing-shielded-nodes}
  - run: terraform plan
    expect:
      state:
        - {resource: "**/clusters/prod", has: {shieldedNodes: null}}
