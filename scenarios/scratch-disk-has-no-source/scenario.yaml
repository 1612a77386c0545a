version: 1
description: A scratch disk has no source.
incident:
  source:
    - https://github.com/hashicorp/terraform-provider-google/issues/24606
    - https://github.com/hashicorp/terraform-provider-google/pull/25641
  symptom: "interface conversion: interface {} is nil, not string"
  broken: {terraform: 1.15.5, provider: 7.14.0}
  fixed: {terraform: 1.15.5, provider: 7.15.0}
  notes: >-
    Before it deletes a disk, the provider goes through the disks of each instance that uses it. A local SSD has no
    source, which is normal, and the broken release panics on it.
steps:
  - run: terraform init
  - run: terraform apply -auto-approve
  - name: Start an instance that has a local SSD and uses the disk
    call: POST /compute/v1/projects/demo/zones/us-central1-a/instances
    body:
      name: app
      machineType: zones/us-central1-a/machineTypes/n2-standard-2
      networkInterfaces: [{network: global/networks/default}]
      disks:
        - {boot: true, initializeParams: {sourceImage: projects/debian-cloud/global/images/family/debian-12}}
        - {type: SCRATCH, autoDelete: true, initializeParams: {diskType: zones/us-central1-a/diskTypes/local-ssd}}
        - {source: projects/demo/zones/us-central1-a/disks/data}
  - run: terraform destroy -auto-approve
    expect:
      state:
        - {resource: "**/disks/data", count: 0}
