version: 1
description: The deletion of an instance fails, and the instance stays.
incident:
  source: https://github.com/hashicorp/terraform-provider-google/pull/8463
  symptom: "Destroy complete! Resources: 1 destroyed."
  broken: {terraform: 1.15.5, provider: 7.33.0}
  fixed: {terraform: 1.15.5, provider: 3.51.0}
  notes: >-
    A regression. From 3.58.0 the provider forgives a failed wait if the operation turns out to be DONE, without
    looking at its error. The destroy succeeds while the instance keeps running. Found in the provider's source;
    there is no public report.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - fault:
      when: {method: compute.instances.delete}
      outcome: {code: INTERNAL_ERROR, status: 503, message: Internal error. Please try again or contact Google Support.}
  - run: terraform destroy -auto-approve
    expect:
      exit: failure
      contains: Internal error
      state:
        - {resource: "**/instances/app"}
