version: 1
description: A stockout fails the creation of a node pool, and the pool stays.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/6287
    - https://github.com/hashicorp/terraform-provider-google/pull/10137
  symptom: "Error 409: Already exists"
  broken: {terraform: 1.15.5, provider: 3.51.0}
  fixed: {terraform: 1.15.5, provider: 3.88.0}
  notes: >-
    The zone has no machines, so the operation fails, but the pool exists in an error state. The broken release
    leaves it out of state, and the next apply collides with it. The fixed one keeps it as tainted and replaces it.
    Fixed in 3.87.0.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
faults:
  - when: {method: container.nodePools.create, times: 1}
    outcome:
      code: GCE_STOCKOUT
      effect: keep
      message: >-
        Google Compute Engine: Not all instances running in IGM after 1m6s. Expected 1, running 0, transitioning 1.
        Current errors: [GCE_STOCKOUT]: Instance 'gke-prod-workers' creation failed: The zone
        'projects/demo/zones/us-central1-a' does not have enough resources available to fulfill the request.
  - when: {method: container.nodePools.create, times: 1, phase: done}
    mutate: {merge: {status: ERROR}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
    expect: {exit: failure}
  - run: terraform apply -auto-approve
    expect:
      state:
        - {resource: "**/nodePools/workers", has: {status: RUNNING}}
