version: 1
description: A security policy's rule gains an empty exprOptions.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/pull/24353
  symptom: flattenMatchExprOptions
  broken: {terraform: 1.15.5, provider: 7.2.0}
  fixed: {terraform: 1.15.5, provider: 7.3.0}
  notes: >-
    Compute began to return exprOptions with no recaptchaOptions inside. The broken release panics on it, in
    configurations that nobody had changed.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {resource: "**/securityPolicies/edge"}
      view: {set: {rules.match.exprOptions: {}}}
  - run: terraform plan
