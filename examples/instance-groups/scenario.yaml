version: 1
description: The life cycle of autoscaled instance groups in two regions.
steps:
  - run: terraform init
  - name: Create
    run: terraform apply -auto-approve
    expect:
      state:
        - {resource: "**/instanceGroupManagers/*", count: 2}
        - {resource: "**/autoscalers/*", count: 2}
  - run: terraform plan -detailed-exitcode

  - copy: {from: changed.tfvars, to: terraform.tfvars}
  - name: Update in place
    run: terraform apply -auto-approve
    expect:
      contains: 0 added, 5 changed, 0 destroyed
      state:
        - {resource: "**/healthChecks/web", has: {httpHealthCheck.port: 8080}}
        - {resource: "**/instanceGroups/*", has: {namedPorts.0.port: 8080}, count: 2}
        - {resource: "**/autoscalers/*", has: {autoscalingPolicy.maxNumReplicas: 6}, count: 2}
  - run: terraform plan -detailed-exitcode

  - run: rm terraform.tfstate
  - copy: {from: imports.tf.example, to: imports.tf}
  - name: Import into an empty state
    run: terraform apply -auto-approve
    expect:
      # From provider 6.0 the template counts as changed, for a record of labels that only Terraform keeps.
      contains: ["6 imported, 0 added", "changed, 0 destroyed"]
  - run: terraform plan -detailed-exitcode

  - name: Destroy
    run: terraform destroy -auto-approve
    expect:
      state:
        - {resource: "**/instance*/*", count: 0}
        - {resource: "**/autoscalers/*", count: 0}
        - {resource: "**/healthChecks/*", count: 0}
        - {resource: "**/disks/*", count: 0}
