# Model-labelled cases from public reports, which the first rules were written from.
- source: terraform-google-modules/terraform-google-kubernetes-engine#790
  steps: [[clusters, {initialNodeCount: null, enableKubernetesAlpha: true, nodePools: [{name: elm, initialNodeCount: 1, management: {autoRepair: true, autoUpgrade: true}}]}]]
  error: not supported for clusters with enable_kubernetes_alpha
- source: nkoson/gke-tutorial#8
  steps: [[nodePools, {management: {autoRepair: true, autoUpgrade: false}}]]
  error: cannot be false when release_channel REGULAR is set
- source: kubernetes-sigs/cluster-api-provider-gcp#1089
  steps: [[PUT nodePools, {nodeVersion: v1.35.6-gke.1250000, imageType: COS_CONTAINERD}]]
  error: It should have the form 1.X, 1.X.Y
- source: terraform-google-modules/terraform-google-kubernetes-engine#2177
  steps: [[clusters, {releaseChannel.channel: STABLE}], [PUT clusters, {update.desiredMasterVersion: 1.35.6-gke.1638000}]]
  error: Master version must be one of "STABLE" channel supported versions
- source: pulumi/pulumi-google-native#418
  steps: [[PUT clusters, {projectId: demo}]]
  error: Must provide an update
- source: crossplane-contrib/provider-gcp#491
  steps: [[nodePools, {config: {machineType: n2-standard-2, sandboxConfig: {type: GVISOR}, taints: [{key: sandbox.gke.io/runtime, value: gvisor, effect: NO_SCHEDULE}]}}]]
  error: are managed by GKE and must not be manually specified
- source: GoogleCloudPlatform/magic-modules#7016
  steps: [[nodePools, {config.machineType: t2a-standard-1}], [GET nodePools, {}]]
  has: {config.taints.0.key: kubernetes.io/arch}
- source: terraform-google-modules/terraform-google-kubernetes-engine#2584
  steps: [[clusters, {monitoringConfig.componentConfig.enableComponents: [DEPLOYMENT, HPA, POD, STATEFULSET, STORAGE, SYSTEM_COMPONENTS]}], [GET clusters, {}]]
  has: {monitoringConfig.componentConfig.enableComponents.0: SYSTEM_COMPONENTS}
- source: GoogleCloudPlatform/kubeflow-distribution#422
  steps:
    - - clusters
      - loggingService: logging.googleapis.com/kubernetes
        monitoringService: monitoring.googleapis.com/kubernetes
        monitoringConfig: {componentConfig: {enableComponents: [SYSTEM_COMPONENTS]}, managedPrometheusConfig: {enabled: true}}
  error: together with logging_service or monitoring_service
- source: hashicorp/terraform-provider-google#24232
  steps: [[PUT clusters, {update.desiredClusterAutoscaling.enableNodeAutoprovisioning: true}]]
  error: must be specified when enabling node autoprovisioning
- source: terraform-google-modules/terraform-google-kubernetes-engine#2119
  steps:
    - [subnetworks, {}]
    - [subnetworks, {name: west, ipCidrRange: 10.11.0.0/24}]
    - [clusters, {network: mesh, subnetwork: east, privateClusterConfig: {enablePrivateNodes: true, masterIpv4CidrBlock: 172.20.0.0/28, privateEndpointSubnetwork: projects/demo/regions/us-central1/subnetworks/west}}]
  error: privateEndpointSubnetwork must be unset
- source: gke-labs/kube-agents#932
  steps: [["POST clusters:setNetworkPolicy", {networkPolicy: {enabled: true, provider: CALICO}}]]
  error: network policy addon must be enabled before updating the nodes
- source: turbot/steampipe-plugin-gcp#591
  steps: [[GET autopilot/nodePools, {}]]
  error: Autopilot node pools cannot be accessed or modified
- source: ansible/ansible#50252
  steps: [[clusters, {location: [us-central1-a]}]]
  error: Proto field is not repeating, cannot start list
- source: stackshy/cloudemu#1069
  steps: [[GET /v1/projects/demo/locations/us-central1-a/clusters/oak/nodePools, {}]]
  error: Not found
- source: terraform-google-modules/terraform-google-vm#64
  steps: [[regionAutoscalers, {}], ["POST regionManagers/resize?size=2", {}]]
  error: Resizing of autoscaled regional managed instance groups is not allowed
- source: GoogleCloudPlatform/magic-modules#8210
  steps:
    - [regionManagers, {targetSize: 12}]
    - [PATCH regionManagers, {updatePolicy: {type: PROACTIVE, minimalAction: REPLACE, replacementMethod: RECREATE, maxSurge: {percent: 25}, maxUnavailable: {fixed: 3}}}]
  error: maxSurge must be equal to 0 when replacement method is set to RECREATE
- source: terraform-google-modules/terraform-example-foundation#427
  steps: [[regionManagers, {updatePolicy: {type: OPPORTUNISTIC, maxSurge: {fixed: 3}, maxUnavailable: {fixed: 2}}}]]
  error: has to be either 0 or at least equal to the number of zones
- source: kubernetes/autoscaler#5496
  steps: [&add [POST instanceGroupManagers/createInstances, {instances: [{name: herd-one}]}], *add]
  error: MEMBER_ALREADY_EXISTS
- source: chainguard-dev/terraform-infra-common#935
  steps: [[instances, {machineType: zones/us-central1-a/machineTypes/e2-small, scheduling.onHostMaintenance: TERMINATE}]]
  error: do not support onHostMaintenance=TERMINATE unless they are preemptible
- source: hashicorp/packer#9033
  steps: [[instances, {disks.0.initializeParams: {sourceImage: projects/rhel-cloud/global/images/family/rhel-9, diskSizeGb: 10}}]]
  error: cannot be smaller than the image size (20 GB)
- source: kubernetes-sigs/cluster-api-provider-gcp#316
  steps: [[instances, {disks.1: {type: PERSISTENT, initializeParams: {diskType: zones/us-central1-a/diskTypes/local-ssd, diskSizeGb: 375}}}]]
  error: Cannot create local SSD as persistent disk
- source: kubernetes-sigs/cluster-api-provider-gcp#1058
  steps: [[subnetworks, {secondaryIpRanges: [{ipCidrRange: 10.20.0.0/20}]}]]
  error: Required field 'resource.secondaryIpRanges[0].rangeName' not specified
- source: hashicorp/terraform-provider-google#4458
  steps: [[firewalls, {allowed: [{IPProtocol: TCP, ports: ["8080"]}]}], [GET firewalls, {}]]
  has: {allowed.0.IPProtocol: tcp}
