version: 1
description: A node is deleted to shrink a cluster, and its group makes it again.
incident:
  source:
    - https://github.com/berkeley-dsep-infra/jupyterhub-k8s/issues/74
    - https://github.com/kubernetes-sigs/boskos/issues/19
  symptom: "nodes: 2"
  broken: {gcloud: 588.0.0}
  notes: >-
    A manager repairs a member that was deleted behind its back. The cure is in the script: `gcloud compute
    instance-groups managed delete-instances` also lowers the group's size.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 2}}
steps:
  - run: gcloud compute instances delete --quiet "$(gcloud compute instances list --limit=1 --format='value(name)')"
  - run: 'echo "nodes:" $(gcloud compute instances list --format="value(name)" | wc -l)'
    expect: {contains: "nodes: 1"}
