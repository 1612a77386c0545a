version: 1
description: The life cycle of the resources around a cluster, in a dozen APIs.
steps:
  - run: terraform init
  - name: Create
    run: terraform apply -auto-approve
    expect:
      state:
        - {resource: "**/subnetworks/nodes", has: {ipCidrRange: 10.0.0.0/20}}
        - {resource: "projects/demo/global/networks/main", has: {peerings.0.state: ACTIVE}}
  - run: terraform plan -detailed-exitcode

  - run: echo 'note = "second"' > terraform.tfvars
  - name: Update in place
    run: terraform apply -auto-approve
    expect: {contains: "0 added, 24 changed, 0 destroyed"}
  - run: terraform plan -detailed-exitcode

  - name: Destroy
    run: terraform destroy -auto-approve
    expect:
      state:
        - {resource: "**/networks/main", count: 0}
        - {resource: "**/managedZones/**", count: 0}
        - {resource: "**/locations/*/hubs/**", count: 0}
        - {resource: "**/workloadIdentityPools/*", has: {state: DELETED}}
