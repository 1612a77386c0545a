# What Google's descriptions, documentation and clients say of Compute, beyond the examples in the tables of rules.
- source: api InstanceGroupManager.baseInstanceName
  steps: [[instanceGroupManagers, {baseInstanceName: "vm-###"}], &members [POST instanceGroupManagers/listManagedInstances, {}]]
  has: {managedInstances.0.name: vm-001, managedInstances.1.name: vm-002}
- source: api InstanceGroupManager.baseInstanceName
  steps: [[instanceGroupManagers, {baseInstanceName: "vm-###[20]"}], *members]
  has: {managedInstances.0.name: vm-020}
- source: api StatefulPolicyPreservedStateNetworkIp
  steps:
    - [instanceGroupManagers, {baseInstanceName: "vm-#", targetSize: 1, statefulPolicy.preservedState.internalIPs.nic0.autoDelete: NEVER}]
    - [POST instanceGroupManagers/recreateInstances, {instances: [zones/us-central1-a/instances/vm-1]}]
    - [GET zones/us-central1-a/instances/vm-1, {}]
  has: {networkInterfaces.0.networkIP: 10.128.0.2}
- source: api ManagedInstance.preservedStateFromPolicy
  steps: [[instanceGroupManagers, {statefulPolicy.preservedState.disks.persistent-disk-0.autoDelete: NEVER}], *members]
  has: {managedInstances.0.preservedStateFromPolicy.disks.persistent-disk-0.autoDelete: NEVER}
- source: api InstanceGroupManagersApplyUpdatesRequest.mostDisruptiveAllowedAction
  steps:
    - [instanceGroupManagers, {}]
    - &newer [instanceTemplates, {name: newer, properties.disks.0.initializeParams.sourceImage: projects/debian-cloud/global/images/family/debian-13}]
    - [POST instanceGroupManagers/setInstanceTemplate, {instanceTemplate: global/instanceTemplates/newer}]
    - [POST instanceGroupManagers/applyUpdatesToInstances, {allInstances: true, mostDisruptiveAllowedAction: NONE}]
  error: more disruptive than
- source: api InstanceGroupManagerUpdatePolicy.mostDisruptiveAllowedAction
  steps:
    - [instanceGroupManagers, {updatePolicy: {type: PROACTIVE, minimalAction: REFRESH, mostDisruptiveAllowedAction: REFRESH}}]
    - *newer
    - [POST instanceGroupManagers/setInstanceTemplate, {instanceTemplate: global/instanceTemplates/newer}]
    - [GET instanceGroupManagers, {}]
  has: {status.versionTarget.isReached: false, currentActions.none: 2}
- source: api InstanceGroupManagerInstanceFlexibilityPolicy.instanceSelections
  steps:
    - [regionManagers, {distributionPolicy.targetShape: ANY, updatePolicy.instanceRedistributionType: NONE, instanceFlexibilityPolicy.instanceSelections.big.machineTypes: [n2-standard-8]}]
    - [POST regionManagers/listManagedInstances, {}]
  has: {managedInstances.0.propertiesFromFlexibilityPolicy.machineType: n2-standard-8}
- source: api InstanceGroupManagerResizeRequest.instances
  steps:
    - [instanceGroupManagers, {targetSize: 0}]
    - [POST /compute/beta/projects/demo/zones/us-central1-a/instanceGroupManagers/herd/resizeRequests, {name: more, instances: [{name: x}]}]
    - *members
  has: {managedInstances.0.name: x}
- source: api InstanceGroupManagerResizeRequest.resizeBy
  steps:
    - [instanceGroupManagers, {targetSize: 0}]
    - [POST /compute/beta/projects/demo/zones/us-central1-a/instanceGroupManagers/herd/resizeRequests, {name: more, resizeBy: 1, instances: [{name: x}]}]
  error: resizeBy
- source: api PerInstanceConfig.fingerprint
  steps:
    - [POST instanceGroupManagers/updatePerInstanceConfigs, {perInstanceConfigs: [{name: kept, preservedState: {metadata: {a: b}}}]}]
    - [POST instanceGroupManagers/updatePerInstanceConfigs, {perInstanceConfigs: [{name: kept, fingerprint: c3RhbGU=}]}]
  error: Invalid fingerprint
- source: api InstanceGroupManagersDeleteInstancesRequest.skipInstancesOnValidationError
  steps: [[POST instanceGroupManagers/deleteInstances, {instances: [zones/us-central1-b/instances/x], skipInstancesOnValidationError: true}]]
  error: zone
- source: api Autoscaler.scalingScheduleStatus
  steps: [[autoscalers, {autoscalingPolicy.scalingSchedules.day: {schedule: "0 8 * * *", durationSec: 300, minRequiredReplicas: 1}}], [GET autoscalers, {}]]
  has: {autoscalingPolicy.scalingSchedules.day.timeZone: UTC, scalingScheduleStatus.day.state: READY}
- source: api AutoscalingPolicyLoadBalancingUtilization.utilizationTarget
  steps: [[autoscalers, {autoscalingPolicy.loadBalancingUtilization: {}}], [GET autoscalers, {}]]
  has: {autoscalingPolicy.loadBalancingUtilization.utilizationTarget: 0.8}
- source: api Autoscaler.autoscalingPolicy
  steps: [[autoscalers, {autoscalingPolicy.customMetricUtilizations: []}], [GET autoscalers, {}]]
  has: {autoscalingPolicy.cpuUtilization.utilizationTarget: 0.6}
- source: api InstanceTemplate.sourceInstance
  steps:
    - - instances
      - machineType: zones/us-central1-a/machineTypes/n1-standard-4
        guestAccelerators: [{acceleratorType: zones/us-central1-a/acceleratorTypes/nvidia-tesla-t4, acceleratorCount: 1}]
        minCpuPlatform: Intel Skylake
        networkInterfaces.0.accessConfigs: [{name: nat}]
        scheduling.onHostMaintenance: TERMINATE
        shieldedInstanceConfig.enableSecureBoot: true
    - - instanceTemplates
      - properties: null
        sourceInstance: zones/us-central1-a/instances/ash
        sourceInstanceParams.diskConfigs: [{deviceName: persistent-disk-0, instantiateFrom: CUSTOM_IMAGE, customImage: &image projects/debian-cloud/global/images/family/debian-13}]
    - [GET instanceTemplates, {}]
  has:
    properties.disks.0.initializeParams.sourceImage: *image
    properties.guestAccelerators.0.acceleratorType: nvidia-tesla-t4
    properties.minCpuPlatform: Intel Skylake
    properties.networkInterfaces.0.accessConfigs.0.name: nat
    properties.shieldedInstanceConfig.enableSecureBoot: true
- source: report
  steps: [[instances, {machineType: zones/us-central1-a/machineTypes/g2-custom-4-20480, guestAccelerators: [{acceleratorType: zones/us-central1-a/acceleratorTypes/nvidia-l4, acceleratorCount: 1}]}]]
  has: {status: DONE}
- source: api AttachedDiskInitializeParams.diskType
  steps:
    - [instances, {machineType: zones/us-central1-a/machineTypes/n4a-custom-2-8192, disks.0.initializeParams.sourceImage: projects/debian-cloud/global/images/family/debian-12-arm64}]
    - ["GET zones/us-central1-a/disks?filter=type%20eq%20.*hyperdisk-balanced", {}]
  has: {items.0.name: ash}
- source: api AttachedDiskInitializeParams.diskName
  steps: [[disks, {}], [instances, {disks.1.initializeParams.diskName: slab}], [GET instances, {}]]
  has: {disks.1.diskSizeGb: "20"}
- source: api instances.updateDisplayDevice
  steps: [[PATCH instances/updateDisplayDevice, {enableDisplay: true}]]
  error: is not ready
- source: api Metadata.items
  steps: [[instances, {metadata.items.0.key: big, metadata.items.0.value: {repeat: 300000, of: x}}]]
  error: is too large
- source: api Metadata.items
  steps:
    - - instances
      - metadata.items: [{key: a}, {key: b}, {key: c}]
        metadata.items.0.value: &long {repeat: 200000, of: x}
        metadata.items.1.value: *long
        metadata.items.2.value: *long
  error: is too large
- source: docs Subnets
  steps: [[instances, {networkInterfaces.0.networkIP: 10.128.0.1}]]
  error: reserved
- source: docs Subnets
  steps: [[instances, {networkInterfaces.0.networkIP: 10.128.15.255}]]
  error: reserved
- source: api Instance.machineType
  steps: [[instances, {machineType: zones/us-central1-a/machineTypes/custom-0-0}]]
  error: does not exist
- source: api Instance.machineType
  steps: [[instances, {machineType: zones/us-central1-a/machineTypes/banana-custom-2-4096}]]
  error: does not exist
- source: api NetworkInterface.fingerprint
  steps: [["PATCH instances/updateNetworkInterface?networkInterface=nic0", {fingerprint: null}]]
  error: Required field 'resource.fingerprint' not specified
- source: api SubnetworksExpandIpCidrRangeRequest.ipCidrRange
  steps: [[POST subnetworks/expandIpCidrRange, {ipCidrRange: /16}], [GET subnetworks, {}]]
  has: {ipCidrRange: 10.10.0.0/16}
- source: api subnetworks.patch
  steps:
    - [subnetworks, {purpose: REGIONAL_MANAGED_PROXY, role: ACTIVE}]
    - [subnetworks, {name: spare, ipCidrRange: 10.11.0.0/24, purpose: REGIONAL_MANAGED_PROXY, role: BACKUP}]
    - [PATCH regions/us-central1/subnetworks/spare, {role: ACTIVE}]
    - [GET subnetworks, {}]
  has: {role: BACKUP}
- source: api SubnetworkSecondaryRange.ipCidrRange
  steps:
    - [networks, {enableUlaInternalIpv6: true}]
    - [subnetworks, {stackType: IPV4_IPV6, ipv6AccessType: INTERNAL, secondaryIpRanges: [{rangeName: six, ipVersion: IPV6}]}]
    - ["GET regions/us-central1/subnetworks?filter=secondaryIpRanges.ipCidrRange%20eq%20fd20.*64", {}]
  has: {items.0.name: east}
- source: api instances.list
  steps: [[instances, {name: v}], ["GET zones/us-central1-a/instances?filter=name%20eq%20%5CpL", {}]]
  has: {items.0.name: v}
- source: docs GPU locations
  steps: [[GET zones/europe-west3-b/acceleratorTypes/nvidia-tesla-t4, {}]]
  has: {maximumCardsPerInstance: 4}
- source: docs Regions and zones
  steps:
    - [GET zones/europe-west2-a/machineTypes/g2-standard-4, {}]
    - [GET zones/europe-west2-a/machineTypes/n4d-standard-4, {}]
    - [GET zones/europe-west2-a/machineTypes/m2-ultramem-208, {}]
    - [GET zones/us-central1-a/machineTypes/a2-ultragpu-2g, {}]
    - [GET zones/us-central1-a/machineTypes/m3-megamem-64, {}]
  has: {guestCpus: 64}
- source: docs GPU machine types
  steps: [[GET zones/us-central1-a/machineTypes/g2-standard-24, {}]]
  has: {accelerators.0.guestAcceleratorCount: 2}
- source: docs GPU machine types
  steps: [[GET zones/us-central1-a/machineTypes/g2-standard-96, {}]]
  has: {accelerators.0.guestAcceleratorCount: 8}
- source: docs General-purpose machine family
  steps: [[GET zones/us-central1-a/machineTypes/n2-highmem-128, {}]]
  has: {memoryMb: 884736}
- source: api MachineType.architecture
  steps: [[GET zones/us-central1-a/machineTypes/t2a-standard-4, {}]]
  has: {architecture: ARM64}
- source: docs General-purpose machine family
  steps: [[instances, {machineType: zones/us-central1-a/machineTypes/n2-highcpu-128}]]
  error: does not exist
- source: terraform-google-modules/terraform-google-vm
  steps: [[instances, {disks.0.initializeParams.sourceImage: projects/rocky-linux-cloud/global/images/family/rocky-linux-9-optimized-gcp}]]
  has: {status: DONE}
