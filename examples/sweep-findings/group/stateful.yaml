version: 1
description: An instance group manager comes back with no status.stateful.
incident:
  symptom: resource_compute_instance_group_manager.go:2202
  broken: {terraform: 1.15.5, provider: 7.33.0}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {resource: "**/instanceGroupManagers/*"}
      view: {remove: [status.stateful]}
  - run: terraform plan
    expect: {exit: any, lacks: "panic:"}
