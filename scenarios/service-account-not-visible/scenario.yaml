version: 1
description: GKE does not see a service account that was just created.
incident:
  source: https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/issues/2002
  symptom: 'Service account "gke-nodes@demo.iam.gserviceaccount.com" does not exist'
  broken: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    A new account takes a while to reach GKE, which meanwhile refuses a pool that uses it. The provider fails,
    although a second apply would succeed.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
faults:
  - when: {method: container.nodePools.create, for: 5s}
    reply:
      status: 400
      reason: badRequest
      message: Service account "gke-nodes@demo.iam.gserviceaccount.com" does not exist.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
