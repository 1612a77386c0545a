version: 1
description: A lost state write and a stuck lock, and the way out of each.
setup:
  - call: POST /storage/v1/b?project=demo
    body: {name: team-state, versioning: {enabled: true}}
steps:
  - run: terraform init

  - fault:
      name: lost-write
      when: {method: storage.objects.insert, resource: "b/team-state/o/**/*.tfstate"}
      reply: {status: 403}
  - name: The network is made, and the state that says so is not saved
    run: terraform apply -auto-approve
    expect: {exit: 1, contains: Failed to persist state to backend}
  - clear: lost-write
  - run: terraform state push errored.tfstate
  - run: terraform plan -detailed-exitcode

  - fault:
      when: {method: storage.objects.delete, resource: "b/team-state/o/**/*.tflock", times: 1}
      reply: {status: 403}
  - name: The lock is not released
    run: terraform plan || true
    expect: {contains: Error releasing the state lock}
  - run: terraform plan
    expect: {exit: 1, contains: Error acquiring the state lock}
  - run: |
      terraform force-unlock -force "$(terraform plan -no-color 2>&1 | sed -n 's/^ *ID: *//p')"

  - run: terraform destroy -auto-approve
    expect:
      state:
        - {resource: "**/networks/main", count: 0}
        - {resource: "b/team-state/o/network/default.tflock", count: 0}
