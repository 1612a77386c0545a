# Model-labelled cases, written from excerpts of public reports. A source is a GitHub issue or pull request.
- source: kaiwaehner/hivemq-mqtt-tensorflow-kafka-realtime-iot-machine-learning-training-inference#47
  steps: [[nodePools, {management: {autoUpgrade: false, autoRepair: false}}]]
  error: cannot be false when release_channel REGULAR is set
- source: hashicorp/terraform#15002
  steps: [[clusters, {}], [POST /v1/projects/demo/zones/us-central1-b/clusters/oak/nodePools, {nodePool.name: elm}]]
  error: was not found
  reworded: true
- source: ansible-collections/google.cloud#378
  steps: [[images, {sourceDisk: null}]]
  error: Must specify exactly one source for an image.
- source: AudiusProject/apps#3125
  steps: [[instances, {name: <test>}]]
  error: Must be a match of regex '(?:[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?)'
- source: bsteuber/lizzie-gcloud-setup#6
  steps: [[GET zones/europe-west2-c/acceleratorTypes/nvidia-tesla-v100, {}]]
  error: acceleratorTypes/nvidia-tesla-v100' was not found
- source: googleapis/google-api-python-client#608
  steps: [[POST zones/us-central1-a/instances, {}]]
  error: Required field 'resource' not specified
  reworded: true
- source: terraform-google-modules/terraform-google-kubernetes-engine#1220
  steps: [[clusters, {addonsConfig.cloudRunConfig.disabled: false}]]
  error: Cloud Run for Anthos is no longer available as a GKE add-on
- source: GoogleCloudPlatform/ai-on-gke#820
  steps: [[autopilot, {nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig.insecureKubeletReadonlyPortEnabled: false}]]
  error: Setting node_pool_defaults.node_config_defaults.node_kubelet_config is not allowed on GKE Autopilot clusters.
- source: GoogleCloudPlatform/microservices-demo#588
  steps: [[clusters, {initialNodeCount: null, autopilot.enabled: true}]]
  error: Autopilot clusters must be regional clusters.
- source: terraform-google-modules/terraform-google-kubernetes-engine#1564
  steps: [[autopilot, {verticalPodAutoscaling.enabled: false}]]
  error: ""
- source: hashicorp/terraform#18781
  steps: [[instanceGroupManagers, {instanceTemplate: null}]]
  error: Required field 'instanceTemplate' not specified
- source: hashicorp/terraform-provider-google#5252
  steps: [[instances, {}], [instanceGroupManagers, {instanceTemplate: null, versions.0.instanceTemplate: zones/us-central1-a/instances/ash}]]
  error: Unexpected resource collection 'instances'.
- source: hashicorp/terraform-provider-google#7895
  steps: [[networks, {}], [clusters, {network: mesh, subnetwork: projects/demo/regions/us-central1/subnetworks/default}]]
  error: is not valid for Network "mesh"
- source: Privatehive/gcp-hosted-github-runner#7
  steps:
    - [subnetworks, {ipCidrRange: 10.0.1.0/29}]
    - [instances, {name: a, networkInterfaces: &east [{subnetwork: regions/us-central1/subnetworks/east}]}]
    - [instances, {name: b, networkInterfaces: *east}]
    - [instances, {name: c, networkInterfaces: *east}]
    - [instances, {name: d, networkInterfaces: *east}]
    - [instances, {name: e, networkInterfaces: *east}]
  error: subnetworks/east' is exhausted.
- source: hashicorp/terraform-provider-google#2140
  steps: [[instances, {networkInterfaces: *east}]]
  error: The referenced subnetwork resource cannot be found.
- source: AppScale/appscale-tools#339
  steps: [[firewalls, {network: projects/other/global/networks/default}]]
  error: Cross-project references for this resource type are not allowed.
  reworded: true
- source: hashicorp/terraform#16482
  steps: [[GET regions/us-central1/addresses/projects%2Fp%2Fregions%2Fus-east1%2Faddresses%2Flb, {}]]
  error: Values must match the following regular expression
  reworded: true
- source: hashicorp/terraform-provider-google#9649
  steps: [[globalAddresses, {purpose: VPC_PEERING, prefixLength: 16}]]
  error: The field cannot be specified with external address.
- source: google/osv.dev#5629
  steps: [[nats, {}], [nats, {name: second}]]
  error: Can not create new Nats since a Nat with option ALL_SUBNETWORKS_ALL_IP_RANGES exists.
- source: hashicorp/terraform-provider-google#7662
  steps: [[peers, {interfaces.0.ipRange: null}]]
  error: is specified, but IP address is not specified.
- source: terraform-google-modules/terraform-google-cloud-nat#74
  steps: [[nats, {nats.0.natIpAllocateOption: MANUAL_ONLY, nats.0.natIps: [regions/us-central1/addresses/34.83.95.163]}]]
  error: addresses/34.83.95.163' was not found
- source: hashicorp/terraform-provider-google#16040
  steps: [[nats, {nats.0.type: PRIVATE, nats.0.natIpAllocateOption: null, nats.0.rules: [{ruleNumber: 100, match: "nexthop.is_hybrid", action: {}}]}]]
  error: ""
- source: cloudpilot-ai/karpenter-provider-gcp#155
  steps: [[instances, {scheduling.instanceTerminationAction: DELETE}]]
  error: You cannot specify a termination action for a VM instance that has the standard provisioning model
- source: hashicorp/terraform-provider-google#4801
  steps: [[instances, {disks.1.initializeParams: {diskType: pd-standard, diskSizeGb: 20}}]]
  error: "Invalid value for field 'resource.disks[1].initializeParams.diskType': 'pd-standard'"
- source: GoogleCloudPlatform/compute-image-tools#426
  steps: [[disks, {}], [instances, {disks.1: {type: SCRATCH, source: zones/us-central1-a/disks/slab}}]]
  error: No source can be specified for local SSD.
- source: hashicorp/terraform-provider-google#1747
  steps: [[instances, {disks.0.initializeParams.diskType: zones/us-central1-a/diskTypes/local-ssd}]]
  error: ""
- source: terraform-google-modules/terraform-google-kubernetes-engine#153
  steps:
    - [clusters, {privateClusterConfig: &private {enablePrivateNodes: true, enablePrivateEndpoint: true}, masterAuthorizedNetworksConfig: {enabled: true, cidrBlocks: [{cidrBlock: 0.0.0.0/0}]}}]
  error: is not a reserved network, which is required for private endpoints
- source: GoogleCloudPlatform/magic-modules#8338
  steps: [[clusters, {privateClusterConfig: *private}]]
  error: Master authorized networks must be enabled if private endpoint is enabled.
- source: hashicorp/terraform-provider-google#10198
  steps:
    - [clusters, {privateClusterConfig: *private, masterAuthorizedNetworksConfig.enabled: true}]
    - [PUT clusters, {update.desiredMasterAuthorizedNetworksConfig.enabled: false}]
  error: Master authorized networks must be enabled if private endpoint is enabled.
- source: terraform-google-modules/terraform-google-kubernetes-engine#2078
  steps: [[clusters, {privateClusterConfig: *private, masterAuthorizedNetworksConfig: {enabled: true, gcpPublicCidrsAccessEnabled: true}}]]
  error: cannot be enabled if private endpoint is enabled.
- source: gitpod-io/gitpod-gke-guide#21
  steps: [[clusters, {network: absent}]]
  error: etwork "absent" does not exist.
- source: fabianlee/gcp-gke-clusters-ingress#2
  steps: [[clusters, {ipAllocationPolicy: {useIpAliases: true, clusterSecondaryRangeName: pods}}]]
  error: Pod secondary range "pods" not found in network
- source: hashicorp/terraform-provider-google#8387
  steps: [[nodePools, {config.accelerators: [{acceleratorType: nvidia-tesla-t4, acceleratorCount: 1}]}]]
  error: Cannot use default machine type (e2-medium) with GPUs; choose a different machine type.
- source: nkoson/gke-tutorial#7
  steps: [[nodePools, {config.machineType: f1-micro}]]
  error: Node pools of f1-micro machines are not supported due to insufficient memory.
- source: terraform-google-modules/terraform-google-kubernetes-engine#2223
  steps: [[nodePools, {config.linuxNodeConfig.hugepages.hugepageSize1g: 2}]]
  error: 1G hugepages was set but the nodepool machine type(e2-medium) does not support this configuration.
- source: jetstack/terraform-google-gke-cluster#28
  steps: [[nodePools, {version: 1.13.6-gke.5}]]
  error: Node version "1.13.6-gke.5" is unsupported.
- source: ansible-collections/google.cloud#516
  steps: [[instanceTemplates, {properties.disks.0.initializeParams.diskType: "https://compute.googleapis.com/compute/v1/projects/demo/zones/us-central1-a/diskTypes/pd-ssd"}]]
  error: must be a valid resource name (not an url).
- source: GoogleCloudDataproc/bdutil#108
  steps: [[networks, {}], [instances, {networkInterfaces.0.network: global/networks/mesh}]]
  error: Subnetwork should be specified for custom subnetmode network
- source: hashicorp/terraform#1024
  steps: [[POST instances/deleteAccessConfig?accessConfig=nat&networkInterface=External, {}]]
  error: Must be a valid network interface name
- source: fog/fog#2377
  steps: [[instances, {networkInterfaces.0.accessConfigs.0.natIP: "true"}]]
  error: "Invalid value for field 'resource.networkInterfaces[0].accessConfigs[0].natIP': 'true'."
- source: F5Networks/f5-google-gdm-templates#78
  steps:
    - [instances, {networkInterfaces.0.aliasIpRanges.0.ipCidrRange: 10.128.2.248/29}]
    - [instances, {name: second, networkInterfaces.0.aliasIpRanges.0.ipCidrRange: 10.128.2.248/29}]
  error: IP '10.128.2.248/29' is already being used by another resource.
- source: hashicorp/terraform-provider-google#435
  steps: [[addresses, {}], [instances, {networkInterfaces.0.accessConfigs.0.natIP: spot}]]
  error: The specified external IP address 'spot' was not found in region 'us-central1'.
