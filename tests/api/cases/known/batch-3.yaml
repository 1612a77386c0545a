# Model-labelled cases, written from excerpts of public reports.
- source: DataDog/integrations-core#4762
  steps: [[clusters, {initialClusterVersion: 1.13.7-gke.8}]]
  error: Master version "1.13.7-gke.8" is unsupported.
- source: hashicorp/terraform-provider-google#860
  steps: [["POST clusters:setNetworkPolicy", {networkPolicy: {enabled: true, provider: CALICO}}]]
  error: he network policy addon must be enabled before updating the nodes.
- source: GoogleCloudPlatform/cloud-foundation-toolkit#799
  steps: [["POST clusters:setAddons", {}]]
  error: Addons_config must be specified.
- source: terraform-google-modules/terraform-google-kubernetes-engine#1395
  steps: [[clusters, {addonsConfig.cloudRunConfig.disabled: false}]]
  error: the addon requires you to use minor version 1.22 or older.
  reworded: true
- source: GoogleCloudPlatform/k8s-config-connector#3480
  steps: [[PUT nodePools, {}]]
  error: At least one of ['node_version', 'image_type',
- source: GoogleCloudPlatform/k8s-config-connector#358
  steps: [[nodePools, {}], [PUT clusters, {update.desiredNodeVersion: "-"}]]
  error: Node_pool_id must be specified.
- source: terraform-google-modules/terraform-google-vm#46
  steps: [[GET global/instanceTemplates/projects%2Fp%2Fglobal%2FinstanceTemplates%2Fsquid, {}]]
  error: Values must match the following regular expression
  reworded: true
- source: pulumi/pulumi-gcp#680
  steps: [[regionManagers, {}], [DELETE instanceTemplates, {}]]
  error: global/instanceTemplates/mould' is already being used by
- source: rancher/harvester-cloud#249
  steps: [[instances, {machineType: zones/us-central1-a/machineTypes/n2-standard-16, disks.0.initializeParams.diskType: &hyper zones/us-central1-a/diskTypes/hyperdisk-balanced}]]
  error: hyperdisk-balanced disk type cannot be used by n2-standard-16 machine type.
- source: ComputeCanada/magic_castle#81
  steps: [[instances, {disks.0.initializeParams: {sourceImage: projects/rocky-linux-cloud/global/images/family/rocky-linux-8, diskSizeGb: 10}}]]
  error: "'resource.disks[0].initializeParams.diskSizeGb': '10'. Requested disk size cannot be smaller than the image size (20 GB)"
- source: hashicorp/terraform-provider-google#3713
  steps: [[instances, {disks.0.initializeParams.diskType: pd-ssd}]]
  error: "initializeParams.diskType': 'pd-ssd'. The URL is malformed"
- source: hashicorp/terraform-provider-google#8148
  steps: [[instances, {machineType: zones/us-central1-a/machineTypes/e2-medium, disks.1.type: SCRATCH}]]
  error: "[e2-medium, local-ssd] features are not compatible for creating instance."
- source: terraform-google-modules/terraform-google-vm#187
  steps: [[regionManagers, {statefulPolicy.preservedState.disks.persistent-disk-0: {}, updatePolicy: {type: PROACTIVE, instanceRedistributionType: NONE}}]]
  error: ""
- source: GoogleCloudPlatform/cloud-foundation-fabric#890
  steps: [[disks, {}], [instanceTemplates, {properties.disks.1: {source: slab, mode: READ_ONLY, autoDelete: true}}]]
  error: ""
- source: terraform-google-modules/terraform-google-vm#28
  steps: [[regionManagers, {}], [regionManagers, {}]]
  error: regions/us-central1/instanceGroupManagers/herd' already exists
- source: terraform-google-modules/terraform-google-network#20
  steps:
    - &ranged [subnetworks, {secondaryIpRanges: [{rangeName: first, ipCidrRange: 192.168.64.0/24}]}]
    - [PATCH subnetworks, {secondaryIpRanges: [{rangeName: pods, ipCidrRange: 192.168.64.0/24}]}]
  error: "Invalid IPCidrRange: 192.168.64.0/24 conflicts with existing subnetwork 'east' in region 'us-central1'."
- source: hashicorp/terraform-provider-google#2570
  steps: [*ranged, [PATCH subnetworks, {secondaryIpRanges: [{rangeName: second, ipCidrRange: 192.168.60.0/24}]}]]
  error: Cannot add and remove secondary IP ranges in the same request.
- source: hashicorp/terraform-provider-google#7474
  steps: [*ranged, [PATCH subnetworks, {secondaryIpRanges: [{rangeName: first, ipCidrRange: 10.45.0.0/16}]}]]
  error: ""
- source: terraform-google-modules/terraform-google-kubernetes-engine#2075
  steps: [[autopilot, {nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig: {}}]]
  error: Setting node_pool_defaults.node_config_defaults.node_kubelet_config is not allowed on GKE Autopilot clusters
- source: gruntwork-io/terraform-google-gke#62
  steps: [*ranged, [clusters, {initialNodeCount: 3, network: mesh, subnetwork: east, ipAllocationPolicy.clusterSecondaryRangeName: first}]]
  error: IP_SPACE_EXHAUSTED
- source: google/cloud-forensics-utils#530
  steps:
    - [disks, {type: *hyper}]
    - &c3 [instances, {machineType: zones/us-central1-a/machineTypes/c3-highcpu-4}]
    - [POST instances/attachDisk, {source: zones/us-central1-a/disks/slab, mode: READ_ONLY}]
  error: hyperdisk-balanced disk type cannot be attached in read-only mode.
- source: mcuadros/gce-docker#4
  steps: [[GET zones/us-central1-a/disks/068f888f4198dd087bca932dd14979156f5cc5b5f458cc7469591cd4a4a88672, {}]]
  error: Values must match the following regular expression
- source: kubernetes-sigs/gcp-compute-persistent-disk-csi-driver#1314
  steps:
    - [POST /compute/v1/projects/disk-project/zones/us-central1-a/disks, {name: slab}]
    - [POST instances/attachDisk, {source: projects/disk-project/zones/us-central1-a/disks/slab}]
  error: ""
- source: gardener/gardener-extension-provider-gcp#340
  steps: [[GET zones/UNSPECIFIED/disks/slab, {}]]
  error: "Invalid value for field 'zone': 'UNSPECIFIED'. Must be a match of regex"
- source: kubernetes-sigs/gcp-compute-persistent-disk-csi-driver#1212
  steps: [[disks, {}], *c3, [POST instances/attachDisk, {source: zones/us-central1-a/disks/slab}]]
  error: "[pd-standard] features are not compatible for creating instance"
  reworded: true
- source: kubernetes-sigs/gcp-compute-persistent-disk-csi-driver#2182
  steps: [[disks, {type: *hyper, sizeGb: 5, provisionedIops: 2000}]]
  error: Requested provisioned IOPS cannot be smaller than 2500.
- source: kubernetes/kubernetes#61132
  steps: [[nodePools, {config: {machineType: n1-standard-2, accelerators: [{acceleratorType: nvidia-tesla-t4, acceleratorCount: 1}]}}], [GET nodePools, {}]]
  has: {config.taints.0.key: nvidia.com/gpu}
