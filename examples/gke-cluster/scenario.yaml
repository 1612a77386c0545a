version: 1
description: The life cycle of a regional private cluster with two node pools.
steps:
  - run: terraform init
  - name: Create
    run: terraform apply -auto-approve
    expect:
      state:
        - {resource: "**/nodePools/*", count: 2}
        - {resource: "**/instanceGroupManagers/*", count: 6}
        - {resource: "**/instances/*", count: 3}
  - run: terraform plan -detailed-exitcode

  - copy: {from: changed.tfvars, to: terraform.tfvars}
  - name: Update in place
    run: terraform apply -auto-approve
    expect:
      contains: 0 added, 3 changed, 0 destroyed
      state:
        - {resource: "**/clusters/prod", has: {resourceLabels.stage: production}}
        - {resource: "**/nodePools/services", has: {config.labels.stage: production}}
        - {resource: "**/nodePools/batch", has: {autoscaling.maxNodeCount: 5}}
  - run: terraform plan -detailed-exitcode

  - run: rm terraform.tfstate
  - copy: {from: imports.tf.example, to: imports.tf}
  - name: Import into an empty state
    run: terraform apply -auto-approve
    expect:
      # The one change is the cluster's remove_default_node_pool and deletion_protection, which no API stores.
      contains: 5 imported, 0 added, 1 changed, 0 destroyed
  - run: terraform plan -detailed-exitcode

  - name: Destroy
    run: terraform destroy -auto-approve
    expect:
      state:
        - {resource: "**/clusters/**", count: 0}
        - {resource: "**/instance*/*", count: 0}
        - {resource: "**/disks/*", count: 0}
        - {resource: "**/firewalls/gke-*", count: 0}
        - {resource: "**/subnetworks/nodes", count: 0}
        - {resource: "**/networks/main", count: 0}
