version: 1
description: A zone has no machine for a group that gcloud is waiting for.
incident:
  source: https://github.com/gcloudrig/gcloudrig/issues/8
  symptom: "Waiting for group to become stable, current operations: creating: 1"
  broken: {gcloud: 588.0.0}
  notes: >-
    The resize succeeds, and the group retries its one member for ever. gcloud repeats that it is creating, and the
    reporter found the cause only in the console. The report's script had no timeout.
faults:
  - preset: stockout
steps:
  - run: gcloud compute instance-templates create rig --machine-type=n1-standard-4
  - run: gcloud compute instance-groups managed create rig --template=rig --size=0
  - run: gcloud compute instance-groups managed resize rig --size=1
  - run: gcloud compute instance-groups managed wait-until rig --stable --timeout=5
    expect: {exit: failure, contains: does not have enough resources}
