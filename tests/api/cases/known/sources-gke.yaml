# What Google's descriptions, documentation and clients say of GKE, beyond the examples in the tables of rules.
- source: docs Configure maximum Pods per node
  steps: [[nodePools, {maxPodsConstraint.maxPodsPerNode: 512}], [GET nodePools, {}]]
  has: {podIpv4CidrSize: 22}
- source: api nodePools.rollback
  steps: [[nodePools, {version: "1.34"}], [PUT nodePools, {nodeVersion: "-"}], ["POST nodePools:rollback", {}], [GET nodePools, {}]]
  has: {version: 1.35.6-gke.1250000}
- source: api Operation.operationType
  steps: [[clusters, {initialClusterVersion: "1.34", releaseChannel.channel: REGULAR}], [PUT clusters, {update.desiredMasterVersion: "1.35"}]]
  has: {operationType: UPGRADE_MASTER}
- source: api Operation.operationType
  steps: [[PUT clusters, {update.desiredNodeVersion: "-"}]]
  has: {operationType: UPGRADE_NODES}
- source: api Cluster.currentNodeVersion
  steps: [[nodePools, {version: 1.35.1}], [GET clusters, {}]]
  has: {currentNodeVersion: 1.35.1-gke.1396002}
- source: hashicorp/terraform-provider-google#6910
  steps: [[nodePools, {config: {machineType: n2-standard-2, sandboxConfig: {type: GVISOR}}}], [GET nodePools, {}]]
  has: {config.taints.0.key: sandbox.gke.io/runtime, config.labels: {sandbox.gke.io/runtime: gvisor}}
- source: GoogleCloudPlatform/cloud-foundation-fabric#374
  steps: [[nodePools, {config: {machineType: n2-standard-2, imageType: WINDOWS_LTSC_CONTAINERD}}], [GET nodePools, {}]]
  has: {config.taints.0.key: node.kubernetes.io/os}
- source: docs GPUs in Standard pools
  steps: [[clusters, {nodeConfig: &gpu {machineType: n1-standard-2, accelerators: [{acceleratorType: nvidia-tesla-t4, acceleratorCount: 1}]}}], [GET clusters, {}]]
  has: {nodeConfig.machineType: n1-standard-2, nodeConfig.taints: null}
- source: docs GPUs in Standard pools
  steps: [[nodePools, {config: *gpu}], [GET nodePools, {}]]
  has: {config.taints.0.key: nvidia.com/gpu}
- source: code 2i2c-org/infrastructure, terraform/gcp/cluster.tf
  steps: [[nodePools, {config: *gpu, config.taints: [{key: nvidia.com/gpu, value: present, effect: NO_SCHEDULE}]}], [GET nodePools, {}]]
  has: {config.taints.0.key: nvidia.com/gpu, config.taints.1: null}
- source: api NodeNetworkConfig.podCidrOverprovisionConfig
  steps: [[nodePools, {maxPodsConstraint.maxPodsPerNode: 30, networkConfig.podCidrOverprovisionConfig.disable: true}], [GET nodePools, {}]]
  has: {podIpv4CidrSize: 27}
- source: docs VPC-native clusters
  steps: [[clusters, {initialNodeCount: 9, ipAllocationPolicy.clusterIpv4CidrBlock: /21}]]
  error: ""
- source: docs VPC-native clusters
  steps:
    - [subnetworks, {secondaryIpRanges: [{rangeName: small, ipCidrRange: 10.20.0.0/26}]}]
    - [clusters, {network: mesh, subnetwork: east}]
    - [nodePools, {networkConfig.podRange: small}]
  error: Pod secondary range "small" must have a CIDR block of at least /24
- source: api NetworkInterface.networkIP
  steps: [[clusters, {}], [instances, {networkInterfaces.0.networkIP: 10.128.0.2}]]
  error: is already being used by another resource
- source: docs Use release channels
  steps: [[clusters, {releaseChannel.channel: RAPID}], [PUT clusters, {update.desiredReleaseChannel.channel: STABLE}]]
  error: ""
- source: report
  steps: [[nodePools, {config: *gpu, config.machineType: e2-standard-4}]]
  error: features are not compatible for creating instance
- source: report
  steps: [[nodePools, {config: {machineType: c3-standard-4, diskType: pd-standard}}]]
  error: pd-standard disk type cannot be used by c3-standard-4
- source: report
  steps: [[PUT nodePools, {machineType: n4-standard-4}]]
  error: pd-balanced disk type cannot be used by n4-standard-4
- source: provider resource_container_node_pool_test.go
  steps: [[PUT nodePools, {upgradeSettings: {maxSurge: 0, maxUnavailable: 0}}]]
  error: at least one of them must be greater than zero
- source: api NodeNetworkConfig.podRange
  steps: [[PUT nodePools, {nodeNetworkConfig.podIpv4CidrBlock: 10.9.0.0/16, nodeNetworkConfig.podRange: other}], [GET nodePools, {}]]
  has: {networkConfig.podIpv4CidrBlock: 10.48.0.0/14}
- source: api TimeWindow.startTime
  steps: [[clusters, {maintenancePolicy.window.maintenanceExclusions.freeze: {startTime: tomorrow, endTime: "2030-01-02T00:00:00Z"}}]]
  error: ""
- source: api NodeConfig.maxRunDuration
  steps: [[nodePools, {config.maxRunDuration: 1h}]]
  error: ""
- source: api TimeWindow.startTime
  steps: [[clusters, {maintenancePolicy.window.maintenanceExclusions.freeze: {startTime: "2030-01-01T00:00:00-04:00", endTime: "2030-01-02T00:00:00Z"}}], [GET clusters, {}]]
  has: {maintenancePolicy.window.maintenanceExclusions.freeze.startTime: "2030-01-01T04:00:00Z"}
- source: api ClusterUpdate.desiredPrivateClusterConfig
  steps: [[PUT clusters, {update.desiredPrivateClusterConfig.enablePrivateNodes: true}], [GET clusters, {}]]
  has: {name: oak, privateClusterConfig.enablePrivateNodes: null}
- source: docs GPU locations
  steps: [[POST /v1/projects/demo/locations/europe-west2-a/clusters, {cluster: {name: oak, initialNodeCount: 1, nodeConfig: *gpu}}]]
  has: {status: DONE}
- source: docs Use release channels
  steps: [[clusters, {releaseChannel.channel: UNSPECIFIED}], [nodePools, {management: {autoRepair: false, autoUpgrade: false}}]]
  has: {status: DONE}
- source: provider test TestAccContainerCluster_nodeAutoprovisioning
  steps: [[clusters, {autoscaling: {enableNodeAutoprovisioning: false, resourceLimits: [{resourceType: cpu, maximum: 2}]}}]]
