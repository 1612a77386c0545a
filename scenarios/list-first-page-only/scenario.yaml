version: 1
description: A list of networks takes more than one page.
incident:
  source:
    - https://github.com/ansible/ansible/issues/59135
    - https://github.com/apache/libcloud/pull/1203
  symptom: 'networks = "apps"'
  broken: {terraform: 1.15.5, provider: 7.33.0}
  notes: >-
    Compute returns 500 items a page, so a client that ignores nextPageToken works until a project grows. The
    reports are about other clients; the provider's google_compute_networks data source has the same flaw.
setup:
  - call: POST /compute/v1/projects/demo/global/networks
    body: {name: apps, autoCreateSubnetworks: false}
  - call: POST /compute/v1/projects/demo/global/networks
    body: {name: data, autoCreateSubnetworks: false}
faults:
  - when: {method: compute.networks.list}
    page: 1
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
    expect: {contains: 'networks = "apps data default"'}
