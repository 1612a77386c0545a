version: 1
description: A cluster's creation fails because its subnetwork is full.
incident:
  source:
    - https://github.com/hashicorp/terraform-cdk/issues/1964
    - https://github.com/hashicorp/terraform-provider-google/pull/15887
  symptom: container.clusters.delete
  broken: {terraform: 1.15.5, provider: 4.84.0}
  fixed: {terraform: 1.15.5, provider: 5.0.0}
  notes: >-
    Both releases report the failure. The broken one then deletes the cluster, and with it the means to find the
    cause. The fixed one keeps it, tainted.
faults:
  - when: {method: container.clusters.create}
    outcome:
      code: IP_SPACE_EXHAUSTED
      effect: keep
      message: >-
        requested resource is exhausted: Not all instances running in IGM after 24s. Expected 1, running 0,
        transitioning 1. Current errors: [IP_SPACE_EXHAUSTED]: Instance 'gke-prod-default-pool' creation failed:
        IP space of 'projects/demo/regions/us-central1/subnetworks/default' is exhausted.
  - when: {method: container.clusters.create, phase: done}
    mutate: {merge: {status: ERROR}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
    expect:
      exit: failure
      contains: IP_SPACE_EXHAUSTED
      journal:
        - {method: container.clusters.delete, count: 0}
  - run: terraform show
    expect: {contains: "google_container_cluster.prod: (tainted)"}
