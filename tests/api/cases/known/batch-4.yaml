# Model-labelled cases, written from excerpts of public reports. `report` is a file in a public repository whose
# address was not kept; a search for its words finds it.
- source: terraform-google-modules/terraform-google-kubernetes-engine#2222
  steps: [[PUT nodePools, {}]]
  error: At least one of ['node_version', 'image_type', 'updated_node_pool', 'locations',
  reworded: true
- source: openshift/cluster-api-provider-gcp#14
  steps: [[instances, {disks.0.initializeParams.diskType: zones/us-central1-a/diskTypes/pd-standardasdasd}]]
  error: The referenced diskType resource cannot be found.
- source: kubernetes-sigs/cluster-api-provider-gcp#1099
  steps: [[PUT nodePools, {nodeVersion: v1.27.3-gke.100}]]
  error: Version "v1.27.3-gke.100" is invalid. It should have the form 1.X, 1.X.Y, 1.X.Y-.*, 'latest'
- source: GoogleCloudPlatform/k8s-config-connector#310
  steps: [[instanceTemplates, {properties.networkInterfaces: null}]]
  error: ""
- source: GoogleCloudPlatform/compute-phabricator#2
  steps: [[GET regions/us-west1/addresses/us-west1, {}]]
  error: regions/us-west1/addresses/us-west1' was not found
- source: mesosphere-backup/dcos-gce#16
  steps: [[instances, {disks.0.initializeParams.sourceImage: projects/demo/global/images/centos-cloud/centos-7-v20161027}]]
  error: ""
- source: btcpayserver/btcpayserver-googlecloud#7
  steps: [[instances, {networkInterfaces.0.network: global/networks/absent}]]
  error: The referenced network resource cannot be found.
- source: report
  steps: [[subnetworks, {network: global/networks/shared}]]
  error: global/networks/shared' was not found
- source: report
  steps: [[firewalls, {}], [firewalls, {}]]
  error: global/firewalls/gate' already exists
- source: report
  steps: [[disks, {}], [POST zones/us-central1-a/disks/slab/createSnapshot, {name: shot}], [disks, {name: small, sizeGb: 10, sourceSnapshot: global/snapshots/shot}]]
  error: Requested disk size cannot be smaller than the snapshot size (20 GB)
- source: report
  steps: [[POST zones/asia-east1/disks, {name: slab}]]
  error: "Invalid value for field 'zone': 'asia-east1'. Unknown zone."
- source: report
  steps: [[globalAddresses, {networkTier: STANDARD}]]
  error: ""
- source: report
  steps: [[instanceTemplates, {properties.scheduling: {provisioningModel: SPOT, instanceTerminationAction: DELETE}}], [regionManagers, {}]]
  error: Spot virtual machines with termination action set to DELETE cannot be used with Managed Instance Groups.
- source: report
  steps: [[instanceGroupManagers, {instanceTemplate: global/instanceTemplates/regional}]]
  error: Invalid value for field 'resource.instanceTemplate'
  reworded: true
- source: report
  steps: [[POST regions/us-west3-b/instanceGroups/herd/setNamedPorts, {}]]
  error: "Invalid value for field 'region': 'us-west3-b'. Unknown region."
- source: report
  steps: [[PUT clusters, {update.desiredMasterVersion: 1.34.9-gke.1287000}]]
  error: "Master cannot be upgraded to \"1.34.9-gke.1287000\": specified version is not newer than the current version."
- source: report
  steps: [[clusters, {privateClusterConfig: &private {enablePrivateNodes: true, masterIpv4CidrBlock: 172.16.8.0/28}}], [clusters, {name: second, privateClusterConfig: *private}]]
  error: "Conflicting IP cidr range: Invalid IPCidrRange: 172.16.8.0/28 conflicts with existing subnetwork"
  reworded: true
- source: report
  steps:
    - [subnetworks, {ipCidrRange: 172.16.8.0/24}]
    - [POST networks/addPeering, {networkPeering: {name: out, network: global/networks/default}}]
    - [POST global/networks/default/addPeering, {networkPeering: {name: back, network: global/networks/mesh}}]
    - [clusters, {privateClusterConfig: *private}]
  error: conflicts with an existing subnet in one of the peered VPCs.
  reworded: true
- source: report
  steps: [[subnetworks, {ipCidrRange: 10.10.0.0/29}], [clusters, {initialNodeCount: 5, network: mesh, subnetwork: east}]]
  error: IP_SPACE_EXHAUSTED
- source: report
  steps: [[clusters, {privateClusterConfig: {enablePrivateNodes: true, enablePrivateEndpoint: true}, masterAuthorizedNetworksConfig: {enabled: true, cidrBlocks: [{cidrBlock: 203.0.114.7/32}]}}]]
  error: is not a reserved network, which is required for private endpoints.
- source: report
  steps:
    - [instances, {scheduling: {instanceTerminationAction: DELETE, maxRunDuration: {seconds: 7200}}}]
    - [POST instances/setScheduling, {instanceTerminationAction: DELETE, maxRunDuration.seconds: 259200}]
  error: Max run duration cannot be changed while the instance is running.
- source: report
  steps: [[POST instances/stop, {}], [POST instances/setMachineType, {machineType: zones/us-central1-a/machineTypes/t2a-standard-1}]]
  error: "Invalid resource usage: 'Requested boot disk architecture (X86_64) is not compatible with machine type architecture"
- source: report
  steps: [[instanceTemplates, {}], [instanceTemplates, {}]]
  error: instanceTemplates/mould' already exists
- source: report
  steps: [[subnetworks, {}], [addresses, {addressType: INTERNAL, subnetwork: regions/us-central1/subnetworks/east}], [DELETE subnetworks, {}]]
  error: is already being used by
- source: hashicorp/terraform-provider-google#1274
  steps: [[nodePools, {}], [PUT clusters, {update.desiredNodeVersion: "-"}]]
  error: Node pool id must be specified if cluster has more than one node pool.
  reworded: true
- source: skypilot-org/skypilot#4571
  steps: [&label [POST instances/setLabels, {labelFingerprint: 42WmSpB8rSM=, labels.a: b}], *label]
  error: Labels fingerprint either invalid or resource labels have changed
- source: googleapis/google-cloud-go#654
  steps: [[POST instances/setMetadata, {items: [{key: a, value: test}]}]]
  error: ""
- source: Homebrew/actions#249
  steps: [[GET /compute/v1/projects/ubuntu-os-cloud/zones/europe-west1-b/imageFamilyViews/ubuntu-2004-lts, {}]]
  error: The resource 'projects/ubuntu-os-cloud/zones/europe-west1-b/imageFamilyViews/ubuntu-2004-lts' was not found
  reworded: true
- source: report
  steps: [[instances, {machineType: zones/us-central1-a/machineTypes/e2-nonesuch}]]
  error: Machine type with name 'e2-nonesuch' does not exist in zone 'us-central1-a'.
- source: report
  steps: [[instances, {labels.created: "2020-07-31T19:20:20Z"}]]
  error: "Invalid value for field 'resource.labels': ''. Label value '2020-07-31T19:20:20Z' violates format constraints."
