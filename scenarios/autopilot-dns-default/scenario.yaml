version: 1
description: An Autopilot cluster comes back with Cloud DNS settings.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/15454
    - https://github.com/hashicorp/terraform-provider-google/pull/15549
  symptom: "- dns_config { # forces replacement"
  broken: {terraform: 1.15.5, provider: 4.79.0}
  fixed: {terraform: 1.15.5, provider: 4.80.0}
  notes: >-
    New Autopilot clusters began to use Cloud DNS. The broken release sees a dns_config block that the configuration
    lacks, and replaces the whole cluster on every apply.
faults:
  - when: {resource: "**/clusters/prod"}
    view:
      merge:
        networkConfig:
          dnsConfig: {clusterDns: CLOUD_DNS, clusterDnsScope: CLUSTER_SCOPE, clusterDnsDomain: cluster.local}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
