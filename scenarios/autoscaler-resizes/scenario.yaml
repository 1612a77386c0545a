version: 1
description: The autoscaler grows a node pool whose size is in the configuration.
incident:
  source: https://github.com/crossplane-contrib/provider-upjet-gcp/issues/340
  symptom: "node_count = 3 -> 1"
  broken: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    The provider derives node_count from the size of the pool's instance groups, so it plans to take the new nodes
    away. The cure is in the configuration: use initial_node_count, or ignore changes to node_count.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {resource: "**/instanceGroupManagers/*", owner: "**/nodePools/workers"}
      mutate: {merge: {targetSize: 3}}
  - run: terraform plan -detailed-exitcode
