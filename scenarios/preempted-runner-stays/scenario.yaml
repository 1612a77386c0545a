version: 1
description: A preempted instance stops, and stays with its disk.
incident:
  source: https://github.com/related-sciences/gce-github-runner/pull/67
  symptom: runner TERMINATED
  broken: {gcloud: 588.0.0}
  notes: >-
    A CI runner deletes itself when its job ends. One that is preempted never gets that far, and its disk goes on
    costing money. The cure is in the script: `--provisioning-model=SPOT --instance-termination-action=DELETE`.
steps:
  - run: gcloud compute instances create runner --preemptible
  - fault: {preset: preemption}
  - run: gcloud compute instances list --format='value(name,status)'
    expect:
      lacks: runner
      state:
        - {resource: "**/disks/*", count: 0}
