version: 1
description: GKE upgrades a node pool whose version is in the configuration.
incident:
  source: https://github.com/jetstack/terraform-google-gke-cluster/pull/71
  symptom: "~ version ="
  broken: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    With auto-upgrade on, GKE moves the pool on and Terraform plans to move it back. The cure is in the
    configuration: leave the version out, or ignore changes to it.
setup:
  - call: POST /v1/projects/demo/locations/us-central1-a/clusters
    body: {cluster: {name: prod, initialNodeCount: 1}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {resource: "**/nodePools/workers"}
      mutate: {merge: {version: 1.99.0-gke.1000}}
  - run: terraform plan -detailed-exitcode
