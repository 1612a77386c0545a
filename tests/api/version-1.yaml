# Uses every key of version 1. Each release must go on reading this file as it is.
version: 1
description: Every key of the format.
incident:
  source: [https://example.com/report]
  symptom: it broke
  broken: {terraform: 0.12.31, provider: 2.18.1}
  fixed: {terraform: 1.15.5, provider: 7.33.0}
  notes: Not a real case.
seed: 7
start: 2026-01-01T00:00:00Z
timing: {mode: manual, speed: 2, durations: {compute.networks.insert: 1m30s}}
catalogue:
  regions: {mars-north1: {zones: [a], autoSubnet: 10.250.0.0/20}}
project: mine
via: endpoints
env: {GKE_VERSION: 1.30, GREETING: hello}
x-network: &network {autoCreateSubnetworks: false}
setup:
  - call: POST /compute/v1/projects/mine/global/networks
    body: {<<: *network, name: base}
faults:
  - {name: flaky, when: {method: compute.networks.get}, reply: {status: 503}}
  - {optional: true, when: {method: compute.disks.get}, delay: 1ms}
steps:
  - name: The set-up is done and unrecorded
    expect:
      state: [{resource: "**/networks/base", has: {autoCreateSubnetworks: false}, count: 1}]
      journal: [{count: 0}]
  - call: GET https://compute.googleapis.com/compute/v1/projects/mine/global/networks/base
    expect: {status: failure, journal: [{faulted: true, status: 503, project: mine}]}
  - clear: flaky
  - call: GET /compute/v1/projects/mine/zones/mars-north1-a
    timeout: 1m
    expect: {body: {name: "mars-*", absent: null}, contains: mars-north1}
  - call: POST /compute/v1/projects/mine/global/networks
    body: {<<: *network, name: slow}
    expect:
      status: [200, 201]
      state: [{resource: "**/operations/*", has: {status: RUNNING}}]
  - clock: 90s
    expect:
      state: [{resource: "**/operations/*", has: {status: RUNNING}, count: {max: 0}}]
  - fault: {when: {resource: "**/networks/slow"}, view: {merge: {description: seen}}}
    expect:
      state:
        - {resource: "**/networks/*", has: {description: seen}, served: true, count: {min: 1, max: 1}}
        - {resource: "**/networks/*", has: {description: seen}, count: 0}
  - call: GET /compute/v1/projects/mine/global/networks/slow
    expect: {body: {description: seen}}
  - clear: all
  - run: echo first > made.txt
  - copy: {from: made.txt, to: sub/copied.txt}
  - run: cat copied.txt; echo "$GKE_VERSION ${GREETING-unset} $GOOGLE_PROJECT $GOOGLE_COMPUTE_CUSTOM_ENDPOINT"; exit 3
    dir: sub
    env: {GREETING: null}
    expect: {exit: 3, contains: [first 1.30 unset mine http, /compute/v1/], lacks: hello}
  - run: sleep 600
    interrupt: {after: 100ms, signal: KILL}
    expect: {exit: 137}
  - expect:
      journal:
        - {method: compute.networks.insert, resource: "**/slow", body: {name: slow}, faulted: false, count: 1}
