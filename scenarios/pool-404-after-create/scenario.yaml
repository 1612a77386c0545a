version: 1
description: A node pool is not found just after it was created.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/issues/20087
  symptom: already exists
  broken: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    The provider takes the 404 as final and forgets the pool, and the next apply collides with it. The report does
    not say which call got the 404; the scenario fails the reads that follow the create.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
faults:
  - name: lag
    when: {method: container.nodePools.get, resource: "**/nodePools/workers", after: {method: container.nodePools.create}}
    reply: {status: 404, message: "Not found: {resource}."}
    optional: true
  - name: lag
    when: {resource: "**/nodePools/workers"}
    view: {hide: true}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
    expect: {exit: any}
  - clear: lag
  - run: terraform apply -auto-approve
