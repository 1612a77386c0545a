version: 1
description: A cluster comes back with no legacyAbac field.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/blob/v7.33.0/google/services/container/resource_container_cluster.go
  symptom: resourceContainerClusterRead
  broken: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    The provider reads legacyAbac.enabled without checking that legacyAbac is there, as it once did with
    shieldedNodes. No report shows GKE leaving this field out; the scenario shows what would happen if it did.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {resource: "**/clusters/prod"}
      view: {remove: [legacyAbac]}
  - run: terraform plan
