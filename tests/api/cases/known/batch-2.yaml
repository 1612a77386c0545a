# Model-labelled cases, written from excerpts of public reports. `report` is a file in a public repository whose
# address was not kept; a search for its words finds it.
- source: hashicorp/terraform#13402
  steps: [[clusters, {initialNodeCount: null, nodeConfig.machineType: e2-small, nodePools: [{name: elm, initialNodeCount: 1}]}]]
  error: It's invalid to specify both cluster.node_config and a node pool. Please only provide a node pool.
- source: perkeep/perkeep#571
  steps: [[GET /compute/v1/projects/My%20Project/zones, {}]]
  error: Invalid value 'My Project'. Values must match the following regular expression
  reworded: true
- source: crowdsecurity/cs-cloud-firewall-bouncer#5
  steps: [[firewalls, {name: crowdsec-sinjh_itd}]]
  error: Must be a match of regex '(?:[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?)'
- source: kubernetes/kops#2132
  steps: [[instanceGroupManagers, {targetSize: null}]]
  error: Required field 'resource.targetSize' not specified
- source: opstrace/opstrace#1288
  steps: [[subnetworks, {}], [networks, {name: other}], [clusters, {network: other, subnetwork: east}]]
  error: subnetworks/east" is not valid for Network "other".
- source: hashicorp/packer#11511
  steps: [[images, {sourceDisk: "https://compute.googleapis.com/compute/v1/testing/zones/us-central1-a/disks/slab"}]]
  error: The URL is malformed.
- source: hashicorp/packer#1877
  steps: [[images, {sourceDisk: zones/us-central1-a/disks/absent}]]
  error: Referenced resource was not found.
  reworded: true
- source: mcuadros/gce-docker#3
  steps: [[disks, {type: pd-ssd}]]
  error: "Invalid value for field 'resource.type': 'pd-ssd'. The URL is malformed."
- source: digio/terraform-google-gitlab-runner#3
  steps: [[instances, {disks.0.initializeParams: {sourceImage: projects/centos-cloud/global/images/family/centos-stream-9, diskSizeGb: 10}}]]
  error: "Invalid value for field 'resource.disks[0].initializeParams.diskSizeGb': '10'. Requested disk size cannot be smaller than the image size (20 GB)"
- source: hashicorp/terraform-provider-google#7851
  steps: [[autopilot, {}], [POST /v1/projects/demo/locations/us-central1-a/clusters/oak/nodePools, {nodePool.name: elm}]]
  error: "/zones/us-central1-a/clusters/oak."
- source: loft-sh/devpod#973
  steps: [[instances, {machineType: zones/us-central1-a/machineTypes/g2-standard-4, scheduling.onHostMaintenance: MIGRATE}]]
  error: Instances with guest accelerators do not support live migration.
- source: ray-project/ray#3883
  steps: [[instances, {machineType: &n1 zones/us-central1-a/machineTypes/n1-standard-32, guestAccelerators: [{acceleratorType: nvidia-tesla-t4, acceleratorCount: 1}]}]]
  error: ""
- source: google/deepvariant#70
  steps:
    - - instances
      - machineType: *n1
        scheduling.onHostMaintenance: TERMINATE
        guestAccelerators: [{acceleratorType: zones/us-central1-a/acceleratorTypes/nvidia-tesla-v100, acceleratorCount: 1}]
  error: vCPUs can be used along with 1 accelerator cards in an instance.
- source: dstackai/dstack#2591
  steps:
    - [resourcePolicies, {groupPlacementPolicy.collocation: COLLOCATED}]
    - [instances, {machineType: *n1, resourcePolicies: [regions/us-central1/resourcePolicies/plan], scheduling: {onHostMaintenance: TERMINATE, automaticRestart: false}}]
  error: Placement policy is not applicable to machine type
- source: terraform-google-modules/terraform-google-kubernetes-engine#902
  steps: [[nodePools, {config: {machineType: n2-standard-2, localSsdCount: 1, ephemeralStorageLocalSsdConfig: {localSsdCount: 1}}}]]
  error: Can not use local SSDs as volumes when using ephemeral storage backed by local SSDs.
- source: report
  steps: [[instanceTemplates, {properties.scheduling: {preemptible: true, automaticRestart: true}}]]
  error: "Invalid value for field 'resource.properties.scheduling.preemptible': 'true'. Scheduling must have preemptible be false when AutomaticRestart is true."
- source: report
  steps:
    - [subnetworks, {secondaryIpRanges: [{rangeName: pods, ipCidrRange: 10.2.128.0/20}]}]
    - [PATCH subnetworks, {secondaryIpRanges: [{rangeName: pods, ipCidrRange: 10.2.144.0/20}]}]
  error: "Existing secondary range cannot be modified: 10.2.144.0/20."
- source: report
  steps: [[clusters, {clusterIpv4Cidr: 10.0.0.0/8, ipAllocationPolicy.useRoutes: true}]]
  error: cluster.cluster_ipv4_cidr CIDR block size must be no bigger than /9 and no smaller than /19, found /8.
- source: report
  steps: [[clusters, {releaseChannel.channel: RAPID, initialClusterVersion: 1.34.8-gke.1278000}]]
  error: Master version must be one of "RAPID" channel supported versions
- source: report
  steps:
    - - POST /v1/projects/demo/locations/europe-north1-a/clusters
      - cluster: {name: oak, initialNodeCount: 1, nodeConfig: {machineType: n1-standard-2, accelerators: [{acceleratorType: nvidia-l4, acceleratorCount: 1}]}}
  error: Accelerator type "nvidia-l4" does not exist in zone europe-north1-a.
- source: report
  steps:
    - [POST /v1/projects/demo/locations/europe-west4-a/clusters, {cluster: {name: oak, initialNodeCount: 1}}]
    - - POST /v1/projects/demo/locations/europe-west4-a/clusters/oak/nodePools
      - nodePool: {name: elm, initialNodeCount: 1, config: {machineType: ct6e-standard-1t}, placementPolicy: {tpuTopology: 1x1}}
  error: TPU topology can't be specified with single-host TPU slice pool
- source: report
  steps: [[nodePools, {initialNodeCount: 0, queuedProvisioning.enabled: true, autoscaling: {enabled: true, totalMaxNodeCount: 2, locationPolicy: ANY}}]]
  error: Queued_provisioning requires reservation affinity to be set to none.
- source: report
  steps:
    - [subnetworks, {}]
    - [networks, {name: third}]
    - [subnetworks, {name: west, network: global/networks/third, ipCidrRange: 10.11.0.0/24}]
    - [clusters, {networkConfig: {datapathProvider: ADVANCED_DATAPATH, enableMultiNetworking: true}}]
    - [nodePools, {networkConfig.additionalNodeNetworkConfigs: [{network: mesh, subnetwork: east}, {network: third, subnetwork: west}]}]
  error: Number of vCPUs (2) must be greater than or equal to the number of node interfaces (3).
- source: report
  steps: [[nodePools, {config: {machineType: n2-standard-2, sandboxConfig: {type: GVISOR}, labels: {sandbox.gke.io/runtime: gvisor}}}]]
  error: Node labels with key "sandbox.gke.io/runtime" are managed by GKE and must not be manually specified.
- source: report
  steps: [[POST /v1/projects/demo/locations/us-west1-a/clusters, {cluster: {name: oak, initialNodeCount: 1, nodeConfig: {machineType: t2a-standard-1}}}]]
  error: Invalid machine type t2a-standard-1 in zone
- source: report
  steps: [[clusters, {releaseChannel.channel: STABLE}], [nodePools, {management: {autoRepair: true, autoUpgrade: false}}]]
  error: Auto_upgrade must be true when release_channel STABLE is set.
  reworded: true
- source: report
  steps: [[clusters, {}], [DELETE clusters/nodePools/default-pool, {}], [nodePools, {config: {machineType: n2-standard-2, imageType: WINDOWS_LTSC_CONTAINERD}}]]
  error: WINDOWS_SAC and WINDOWS_LTSC image families require at least one other Linux node pool
- source: report
  steps: [[nodePools, {name: ecommerce-microservices-cluster-node-pool}]]
  error: Node_pool.name must be less than 40 characters.
- source: report
  steps: [[nodePools, {config.labels.owner: someone@example.com}]]
  error: "Invalid field 'cluster.node_config.labels.value': \"someone@example.com\". It must begin and end with an alphanumeric character"
- source: report
  steps: [[instances, {networkInterfaces.0.accessConfigs.0.natIP: "2600:1900:4150:ba95::"}]]
  error: The specified external IP address '2600:1900:4150:ba95::' was not found in region 'us-central1'.
- source: report
  steps: [[subnetworks, {ipCidrRange: 10.0.1.0/23}]]
  error: "Invalid value for field 'resource.ipCidrRange': '10.0.1.0/23'. Must be a CIDR address range."
- source: report
  steps: [[firewalls, {network: projects/shared/global/networks/default}]]
  error: Cross project referencing is not allowed for this resource.
- source: report
  steps: [[regionManagers, {updatePolicy.maxSurge.fixed: 1}]]
  error: ""
- source: report
  steps: [[instanceTemplates, {properties.scheduling: {provisioningModel: SPOT, instanceTerminationAction: DELETE}}], [instanceGroupManagers, {}]]
  error: Spot virtual machines with termination action set to DELETE cannot be used with Managed Instance Groups.
- source: report
  steps: [[instanceTemplates, {properties.guestAccelerators: [{acceleratorType: zones/us-central1-a/acceleratorTypes/nvidia-tesla-t4, acceleratorCount: 1}], properties.scheduling.onHostMaintenance: TERMINATE}]]
  error: Accelerator type 'zones/us-central1-a/acceleratorTypes/nvidia-tesla-t4' must be a valid resource name
- source: report
  steps: [[instanceTemplates, {properties.networkInterfaces: {repeat: 2, of: {subnetwork: regions/us-central1/subnetworks/default}}}]]
  error: Subnetworks must be distinct for NICs in the same instance.
- source: report
  steps: [[clusters, {nodeConfig.diskSizeGb: 10}]]
  error: Disk cannot be smaller than the chosen image
- source: report
  steps: [[instances, {disks.1: {boot: true, initializeParams: {sourceImage: projects/debian-cloud/global/images/family/debian-12}}}]]
  error: Boot disk must be the first disk attached to the instance.
- source: report
  steps: [[instances, {disks.0.initializeParams.sourceImage: global/images/debian-7-backports}]]
  error: The referenced image resource cannot be found.
- source: report
  steps:
    - [clusters, {releaseChannel.channel: UNSPECIFIED}]
    - - POST clusters:setMaintenancePolicy
      - maintenancePolicy.window.maintenanceExclusions.freeze: {startTime: "2030-01-01T00:00:00Z", endTime: "2030-01-05T00:00:00Z", maintenanceExclusionOptions: {scope: NO_MINOR_UPGRADES}}
  error: could not apply to cluster in STATIC channel, only no_upgrades exclusions are allowed in STATIC channel.
- source: report
  steps:
    - - POST clusters:setMaintenancePolicy
      - maintenancePolicy.window.maintenanceExclusions: {repeat: 4, keyed: true, of: {startTime: "203#-01-01T00:00:00Z", endTime: "203#-01-02T00:00:00Z"}}
  error: Number of active maintenance exclusions exceeds limit (3).
- source: report
  steps: [[POST clusters:setLogging, {loggingService: logging.googleapis.com}]]
  error: is not supported in clusters running Kubernetes 1.15 or above.
- source: report
  steps: [[POST clusters:startIpRotation, {}], [POST clusters:completeIpRotation, {}]]
  error: Node pool "default-pool" requires recreation.
  differs: A rotation recreates no nodes here, so it can be completed at once.
- source: report
  steps: [[instances, {machineType: zones/us-central1-a/machineTypes/t2a-standard-1}]]
  error: "Invalid resource usage: 'Requested boot disk architecture (X86_64) is not compatible with machine type architecture (ARM64).'"
- source: report
  steps: [[instances, {deletionProtection: true}], [DELETE instances, {}]]
  error: "Invalid resource usage: 'Resource cannot be deleted if it's protected against deletion."
- source: report
  steps: [[instances, {machineType: zones/us-central1-a/machineTypes/h4d-standard-192, scheduling.onHostMaintenance: MIGRATE}]]
  error: "Scheduling must have onHostMaintenance be one of the following valid types: [TERMINATE]. But was MIGRATE"
- source: report
  steps:
    - - instances
      - machineType: zones/us-central1-a/machineTypes/a4x-highgpu-4g
        disks.0.initializeParams.sourceImage: projects/debian-cloud/global/images/family/debian-12-arm64
        scheduling.provisioningModel: SPOT
  error: Preemptible VMs are not supported for this VM family.
