version: 1
description: An Autopilot cluster comes back with the Gateway API on.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/pull/14576
  symptom: '- channel = "CHANNEL_STANDARD" -> null'
  broken: {terraform: 1.15.5, provider: 4.65.0}
  fixed: {terraform: 1.15.5, provider: 4.66.0}
  notes: >-
    The broken release plans to remove the gateway_api_config block on every run. The view also drops fields that
    GKE added only later.
faults:
  - when: {resource: "**/clusters/prod"}
    view:
      remove: [networkConfig.dnsConfig]
      merge: {networkConfig: {gatewayApiConfig: {channel: CHANNEL_STANDARD}}}
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
