version: 1
description: A cluster comes back with no shieldedNodes field.
incident:
  source: https://github.com/hashicorp/terraform-provider-google-beta/pull/1314
  symptom: resourceContainerClusterRead
  fixed: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    Most clusters have shieldedNodes, if only as an empty object, but some lack it. TODO
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault: {preset: missing-shielded-nodes}
  - run: terraform plan
    expect:
      journal:
        - {method: container.clusters.get, faulted: true}
