# A node pool's `config`, with its defaults.
- field: machineType
  must: {not: [f1-micro]}
  says: Node pools of f1-micro machines are not supported due to insufficient memory.
  source: nkoson/gke-tutorial#7
  try: {bad: f1-micro, good: g1-small}
- field: machineType
  must: {not: [e2-medium]}
  when: {accelerators: set}
  says: Cannot use default machine type (e2-medium) with GPUs; choose a different machine type.
  source: hashicorp/terraform-provider-google#8387
  try:
    with: {accelerators: [{acceleratorType: nvidia-tesla-t4, acceleratorCount: 1}]}
    bad: null
    good: n1-standard-2
- field: imageType
  must: {not: [COS, UBUNTU, WINDOWS_LTSC, WINDOWS_SAC]}
  when: {$pool.version: {fromMinor: 24}}
  says: Creation of node pools using node images based on Docker container runtimes is not supported in GKE v1.24+.
  source: gruntwork-io/terraform-google-gke#140
  try: {bad: COS, good: UBUNTU_CONTAINERD}
- field: linuxNodeConfig.hugepages.hugepageSize1g
  must: unset
  when: {$machine.series: [e2, n1]}
  says: "1G hugepages was set but the nodepool machine type({machineType}) does not support this configuration."
  source: terraform-google-modules/terraform-google-kubernetes-engine#2223
  try: {with: {linuxNodeConfig.hugepages.hugepageSize1g: 1}, vary: machineType, bad: e2-medium, good: c2d-standard-2}
- field: linuxNodeConfig.cgroupMode
  must: {not: [CGROUP_MODE_V1]}
  when: {$pool.version: {fromMinor: 35}}
  says: Node pools with cgroupv1 is not supported from version 1.35.
  source: provider resource_container_cluster_test.go
  try: {bad: CGROUP_MODE_V1, good: CGROUP_MODE_V2}
- field: metadata{}
  must: {not: [cluster-location, cluster-name, cluster-uid, configure-sh, containerd-configure-sh, enable-os-login, gci-ensure-gke-docker, gci-metrics-enabled, gci-update-strategy, instance-template, kube-env, startup-script, user-data, disable-address-manager, windows-startup-script-ps1, common-psm1, k8s-node-setup-psm1, install-ssh-psm1, user-profile-psm1]}
  why: This metadata key is reserved by GKE.
  source: api
  try: {bad: {startup-script: x}, good: {script: x}}
- field: metadata{}
  must: {matches: "[a-zA-Z0-9_-]{1,128}"}
  source: api
  try: {bad: {a.b: x}, good: {a_b: x}}
- field: metadata[]
  must: {most: 32768}
  source: api
  try: {vary: metadata.big, bad: {repeat: 32769, of: x}, good: {repeat: 32768, of: x}}
- field: labels{}
  must: {matches: "([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?"}
  why: It is not a valid Kubernetes label key.
  source: api
  try: {bad: {a b: x}, good: {example.com/a: x}}
- field: labels[]
  must: {matches: "[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?"}
  says: "Invalid field 'cluster.node_config.labels.value': \"{value}\". It must begin and end with an alphanumeric character ([a-z0-9A-Z]) with dashes (-), underscores (_), dots (.), and alphanumerics between."
  source: report
  try: {vary: labels.team, bad: a/b, good: a.b}
- field: labels
  must: {mostBytes: 1024}
  source: api
  try:
    bad: {repeat: 60, of: twenty-letters-or-so, keyed: true}
    good: {repeat: 10, of: twenty-letters-or-so, keyed: true}
- field: taints[].key
  must: {matches: "([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?"}
  why: It is not a valid Kubernetes taint key.
  source: api NodeConfig.taints
  try: {with: {taints.0.effect: NO_SCHEDULE}, bad: a b, good: example.com/a}
- field: taints[].value
  must: {matches: "[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?"}
  why: It is not a valid Kubernetes taint value.
  source: api NodeConfig.taints
  try: {with: {taints.0.effect: NO_SCHEDULE, taints.0.key: k}, bad: a b, good: a}
- field: taints[].key
  must: {not: [sandbox.gke.io/runtime]}
  at: [sent]
  says: "Node taints with key \"{value}\" are managed by GKE and must not be manually specified."
  source: crossplane-contrib/provider-gcp#491
  try:
    with: {taints.0.effect: NO_SCHEDULE, machineType: n2-standard-2, sandboxConfig.type: GVISOR}
    bad: sandbox.gke.io/runtime
    good: team
- field: tags[]
  must: label
  source: api
  try: {bad: Web, good: web}
- field: linuxNodeConfig.sysctls{}
  must: [fs.aio-max-nr, fs.file-max, fs.inotify.max_user_instances, fs.inotify.max_user_watches, fs.nr_open, kernel.core_pattern, kernel.dmesg_restrict, kernel.keys.maxbytes, kernel.keys.maxkeys, kernel.kptr_restrict, kernel.perf_event_paranoid, kernel.sched_rt_runtime_us, kernel.shmall, kernel.shmmax, kernel.shmmni, kernel.softlockup_panic, kernel.sysrq, kernel.yama.ptrace_scope, net.core.busy_poll, net.core.busy_read, net.core.netdev_max_backlog, net.core.optmem_max, net.core.rmem_default, net.core.rmem_max, net.core.somaxconn, net.core.wmem_default, net.core.wmem_max, net.ipv4.neigh.default.gc_thresh1, net.ipv4.neigh.default.gc_thresh2, net.ipv4.neigh.default.gc_thresh3, net.ipv4.tcp_congestion_control, net.ipv4.tcp_ecn, net.ipv4.tcp_max_orphans, net.ipv4.tcp_max_tw_buckets, net.ipv4.tcp_mtu_probing, net.ipv4.tcp_rmem, net.ipv4.tcp_syn_retries, net.ipv4.tcp_tw_reuse, net.ipv4.tcp_wmem, net.netfilter.nf_conntrack_acct, net.netfilter.nf_conntrack_buckets, net.netfilter.nf_conntrack_max, net.netfilter.nf_conntrack_tcp_timeout_close_wait, net.netfilter.nf_conntrack_tcp_timeout_established, net.netfilter.nf_conntrack_tcp_timeout_time_wait, vm.dirty_background_bytes, vm.dirty_background_ratio, vm.dirty_bytes, vm.dirty_expire_centisecs, vm.dirty_ratio, vm.dirty_writeback_centisecs, vm.max_map_count, vm.min_free_kbytes, vm.overcommit_memory, vm.overcommit_ratio, vm.swappiness, vm.vfs_cache_pressure, vm.watermark_scale_factor]
  why: This kernel parameter is not supported.
  source: api
  try: {bad: {made.up: "1"}, good: {net.core.somaxconn: "1024"}}
- field: linuxNodeConfig.diskIoScheduler.nodeAttachedDiskIoScheduler
  must: [mq-deadline, bfq, kyber, none]
  source: api
  try: {bad: cfq, good: bfq}
- field: linuxNodeConfig.diskIoScheduler.nodeSystemIoScheduler
  must: [mq-deadline, bfq, kyber, none]
  source: api
  try: {bad: cfq, good: bfq}
- field: linuxNodeConfig.nodeVfioConfig.dmaEntryLimit
  must: {between: [65535, 4194304]}
  source: api
  try: {bad: 4194305, good: 4194304}
- field: linuxNodeConfig.customNodeInit.initScript.gcpSecretManagerSecretUri
  must: unset
  when: {linuxNodeConfig.customNodeInit.initScript.gcsUri: set}
  source: api
  try:
    with: {linuxNodeConfig.customNodeInit.initScript.gcsUri: "gs://b/o"}
    bad: projects/1/secrets/s/versions/1
    good: null
- field: linuxNodeConfig.customNodeInit.initScript.gcsUri
  must: ["gs://*/*"]
  source: api
  try: {bad: "https://b/o", good: "gs://b/o"}
- field: bootDiskKmsKey
  must: ["*projects/*/locations/*/keyRings/*/cryptoKeys/*"]
  source: api
  try: {bad: k, good: projects/demo/locations/us-central1/keyRings/r/cryptoKeys/k}
- field: containerdConfig.registryHosts
  must: {most: 25}
  source: api
  try: {bad: {repeat: 26, of: {server: "r#.example"}}, good: {repeat: 25, of: {server: "r#.example"}}}
- field: containerdConfig.registryHosts[].hosts
  must: {most: 10}
  source: api
  try:
    with: {containerdConfig.registryHosts.0.server: r.example}
    bad: {repeat: 11, of: {host: "h#.example"}}
    good: {repeat: 10, of: {host: "h#.example"}}
- field: containerdConfig.registryHosts[].server
  must: {matches: "[^*/]+"}
  source: api
  try: {bad: "https://r.example", good: "r.example:5000"}
- field: containerdConfig.registryHosts[].hosts[].host
  must: {matches: "(https?://)?[^*/]+(/[^*/][^*]*|/)?"}
  source: api
  try:
    with: {containerdConfig.registryHosts.0.server: r.example}
    bad: "ftp://h.example"
    good: "https://h.example/v2"
- field: containerdConfig.registryHosts[].hosts[].dialTimeout
  must: {between: ["0s", "180s"]}
  source: api
  try: {with: {containerdConfig.registryHosts.0.server: r.example}, bad: "181s", good: "180s"}
- field: containerdConfig.privateRegistryAccessConfig.certificateAuthorityDomainConfig[].fqdns[]
  must: {matches: "[^*]+"}
  source: api
  try: {bad: "*.example", good: r.example}
- field: kubeletConfig.shutdownGracePeriodSeconds
  must: [0, 30, 120]
  source: api
  try: {with: {spot: true}, bad: 60, good: 30}
- field: kubeletConfig.shutdownGracePeriodSeconds
  must: unset
  unless: {spot: true, preemptible: true}
  source: api
  try: {with: {kubeletConfig.shutdownGracePeriodSeconds: 30}, vary: spot, bad: false, good: true}
- field: kubeletConfig.shutdownGracePeriodCriticalPodsSeconds
  must: {atMost: kubeletConfig.shutdownGracePeriodSeconds}
  source: api
  try: {with: {spot: true, kubeletConfig.shutdownGracePeriodSeconds: 30}, bad: 31, good: 30}
- field: resourceManagerTags.tags{}
  must: ["*/*"]
  source: api
  try: {bad: {env: prod}, good: {demo/env: prod}}
- field: serviceAccount
  must: existing
  strict: true
  says: "Service account \"{value}\" does not exist."
  source: GoogleCloudPlatform/software-delivery-workshop#34
  try: {bad: "nodes@demo.iam.gserviceaccount.com", good: default}
- field: bootDiskKmsKey
  must: existing
  strict: true
  source: api
  try: {bad: projects/demo/locations/us-central1/keyRings/r/cryptoKeys/k, good: null}
- field: labels{}
  must: {not: [sandbox.gke.io/runtime]}
  at: [sent]
  says: "Node labels with key \"{value}\" are managed by GKE and must not be manually specified."
  source: report
  try: {bad: {sandbox.gke.io/runtime: gvisor}, good: {runtime: gvisor}}
- field: localSsdCount
  must: unset
  when: {ephemeralStorageLocalSsdConfig.localSsdCount: set}
  says: Can not use local SSDs as volumes when using ephemeral storage backed by local SSDs.
  source: terraform-google-modules/terraform-google-kubernetes-engine#902
  try: {with: {machineType: n1-standard-2, ephemeralStorageLocalSsdConfig.localSsdCount: 1}, bad: 1, good: 0}
- field: linuxNodeConfig.swapConfig{}
  must: [enabled]
  unless: {linuxNodeConfig.swapConfig.enabled: true}
  says: Swap is disabled, no other swapConfig fields can be set.
  source: recording container-nodepool-error-update
  try: {with: {linuxNodeConfig.swapConfig.bootDiskProfile.swapSizeGib: 5}, vary: linuxNodeConfig.swapConfig.enabled, bad: false, good: true}
- field: workloadMetadataConfig.mode
  must: {not: [GKE_METADATA]}
  unless: {$cluster.workloadIdentityConfig.workloadPool: set}
  why: Workload Identity must be enabled on the cluster to use GKE_METADATA.
  source: api WorkloadMetadataConfig.mode
  try: {bad: GKE_METADATA, good: GCE_METADATA}
- field: imageType
  must: [COS_CONTAINERD]
  when: {sandboxConfig.type: [GVISOR]}
  source: docs GKE Sandbox
  try: {with: {machineType: n2-standard-2, sandboxConfig.type: GVISOR}, bad: UBUNTU_CONTAINERD, good: COS_CONTAINERD}
- field: machineType
  must: {not: [e2-*, n1-*, n2-*]}
  when: {confidentialNodes.enabled: true}
  at: [sent]
  why: The machine type does not support Confidential GKE Nodes.
  source: memory Confidential GKE Nodes
  try: {with: {confidentialNodes.enabled: true}, bad: e2-medium, good: n2d-standard-2}
- field: reservationAffinity.values
  must: set
  when: {reservationAffinity.consumeReservationType: [SPECIFIC_RESERVATION]}
  source: gcloud api_lib/container/api_adapter.py
  try: {vary: reservationAffinity.consumeReservationType, bad: SPECIFIC_RESERVATION, good: ANY_RESERVATION}
- field: kubeletConfig.shutdownGracePeriodCriticalPodsSeconds
  must: unset
  unless: {kubeletConfig.shutdownGracePeriodSeconds: set}
  source: api
  try: {bad: 10, good: null}
- field: diskSizeGb
  must: {between: [12, null]}
  when: {imageType: [COS_CONTAINERD], $pool.version: {fromMinor: 35}}
  says: "Invalid value for field 'resource.properties.disks[0].initializeParams.diskSizeGb': '{value}'. Disk cannot be smaller than the chosen image '{nodeImageConfig.image}' (12.0 GB)."
  source: report
  try: {bad: 11, good: 12}
