version: 1
description: An instance template comes back with no properties.
incident:
  symptom: resource_compute_instance_template.go:1898
  broken: {terraform: 1.15.5, provider: 7.33.0}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {resource: "**/instanceTemplates/*"}
      view: {remove: [properties]}
  - run: terraform plan
    expect: {exit: any, lacks: "panic:"}
