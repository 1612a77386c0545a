version: 1
description: A cluster comes back with no notificationConfig.pubsub.
incident:
  symptom: resource_container_cluster.go:6857
  broken: {terraform: 1.15.5, provider: 7.33.0}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {resource: "**/clusters/*"}
      view: {remove: [notificationConfig.pubsub]}
  - run: terraform plan
    expect: {exit: any, lacks: "panic:"}
