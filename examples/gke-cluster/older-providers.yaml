version: 1
description: Hides what GKE has added since provider 4 and 5, which those releases take for drift.
faults:
  - when: {resource: "**/nodePools/*"}
    view: {remove: [config.resourceLabels, config.kubeletConfig]}
    optional: true
  - when: {resource: "**/clusters/*"}
    view: {remove: [privateClusterConfig.privateEndpointSubnetwork]}
    optional: true
