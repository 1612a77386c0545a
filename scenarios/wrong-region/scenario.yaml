version: 1
description: An instance group manager lies outside the provider's region.
incident:
  source: https://github.com/hashicorp/terraform/issues/9344
  fixed: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    Terraform 0.7.1 to 0.7.5, which had the provider built in, looked for a manager only in the zones of the
    provider's region. They dropped the one in us-east1-b from state and aimed both autoscalers at the other. The
    report's configuration fails on 0.7.5 and applies on 0.7.0; that was tried with builds from source. Neither release
    is packaged, so the call steps make their requests, and a current release shows the correct behaviour.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - run: terraform plan -detailed-exitcode
  - name: A manager answers in its own zone
    call: GET /compute/v1/projects/demo/zones/us-east1-b/instanceGroupManagers/web-us-east1-b
  - name: It is unknown in the provider's region
    call: GET /compute/v1/projects/demo/zones/europe-west1-d/instanceGroupManagers/web-us-east1-b
    expect: {status: 404, contains: notFound}
  - name: An autoscaler cannot have a target in another zone
    call: POST /compute/v1/projects/demo/zones/us-east1-b/autoscalers
    body:
      name: misplaced
      target: projects/demo/zones/europe-west1-d/instanceGroupManagers/web-europe-west1-d
      autoscalingPolicy: {maxNumReplicas: 2}
    expect:
      status: 400
      contains: resource.target
      state:
        - {resource: "**/autoscalers/*", count: 2}
