version: 1
description: An Autopilot cluster comes back with vertical pod autoscaling on.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/pull/11167
  symptom: "- vertical_pod_autoscaling {"
  broken: {terraform: 1.15.5, provider: 4.12.0}
  fixed: {terraform: 1.15.5, provider: 4.13.0}
  notes: >-
    The broken release plans to remove the vertical_pod_autoscaling block on every run. The view also drops fields
    that GKE added only later.
faults:
  - when: {resource: "**/clusters/prod"}
    view:
      remove: [networkConfig.dnsConfig]
      merge: {verticalPodAutoscaling: {enabled: true}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
