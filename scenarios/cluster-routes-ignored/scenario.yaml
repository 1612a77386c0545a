version: 1
description: GKE builds a VPC-native cluster unless the request says useRoutes.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/pull/10686
  symptom: '"VPC_NATIVE" -> "ROUTES"'
  broken: {terraform: 1.15.5, provider: 4.3.0}
  fixed: {terraform: 1.15.5, provider: 4.4.0}
  notes: >-
    When VPC-native became the default, useIpAliases: false stopped being enough for a routes-based cluster. The
    broken release sends only that, gets the wrong kind of cluster and plans to replace it.
faults:
  - when: {method: container.clusters.create, body: {cluster.ipAllocationPolicy.useRoutes: null}, phase: done}
    mutate: {merge: {ipAllocationPolicy: {useIpAliases: true, useRoutes: null}}}
    optional: true
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
