version: 1
description: A cluster comes back with no networkConfig.
incident:
  symptom: resource_container_cluster.go:3341
  broken: {terraform: 1.15.5, provider: 7.33.0}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {resource: "**/clusters/*"}
      view: {remove: [networkConfig]}
  - run: terraform plan
    expect: {exit: any, lacks: "panic:"}
