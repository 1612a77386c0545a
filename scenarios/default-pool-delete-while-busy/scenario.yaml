version: 1
description: A new cluster is busy when its default node pool is to be removed.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/issues/10366
  symptom: Error deleting default node pool
  broken: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    GKE can start work of its own on a cluster that has just been created. The provider retries this refusal for
    other pools, but not for the default one, and a healthy cluster is tainted.
faults:
  - when: {method: container.nodePools.delete, times: 1}
    reply:
      status: 400
      code: FAILED_PRECONDITION
      reason: failedPrecondition
      message: >-
        Operation operation-1700000000000-5f3a9c1e is currently creating a node pool for cluster prod.
        Please wait and try again once it is done.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
