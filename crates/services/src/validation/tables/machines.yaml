# What an instance's machine type allows. A manager's instance that breaks one is reported through the manager.
- field: guestAccelerators[].acceleratorType->name
  must: {listed: "$machine.accelerators[]"}
  says: "[{$machine.name}, {value}] features are not compatible for creating instance."
  source: report
  try:
    with: {guestAccelerators: [{acceleratorType: zones/us-central1-a/acceleratorTypes/nvidia-tesla-t4, acceleratorCount: 1}], scheduling.onHostMaintenance: TERMINATE}
    vary: machineType
    bad: zones/us-central1-a/machineTypes/n2-standard-4
    good: zones/us-central1-a/machineTypes/n1-standard-4
- field: guestAccelerators[].acceleratorCount
  must: {atMost: "guestAccelerators[].acceleratorType->maximumCardsPerInstance"}
  source: api AcceleratorType.maximumCardsPerInstance
  try:
    with: {guestAccelerators: [{acceleratorType: zones/us-central1-a/acceleratorTypes/nvidia-tesla-t4, acceleratorCount: 1}], scheduling.onHostMaintenance: TERMINATE, machineType: zones/us-central1-a/machineTypes/n1-standard-4}
    bad: 8
    good: 4
- field: scheduling.onHostMaintenance
  must: [TERMINATE]
  when: {guestAccelerators: set}
  says: Instances with guest accelerators do not support live migration.
  reason: badRequest
  source: loft-sh/devpod#973
  try:
    with: {guestAccelerators: [{acceleratorType: zones/us-central1-a/acceleratorTypes/nvidia-tesla-t4, acceleratorCount: 1}], scheduling.onHostMaintenance: TERMINATE, machineType: zones/us-central1-a/machineTypes/n1-standard-4}
    bad: MIGRATE
    good: TERMINATE
- field: scheduling.onHostMaintenance
  must: [TERMINATE]
  when: {machineType: ["*/h*", "*/x*"], $machine.cannotMigrate: true}
  because: "Scheduling must have onHostMaintenance be one of the following valid types: [TERMINATE]. But was {value}"
  source: report
  try: {with: {machineType: zones/us-central1-a/machineTypes/h3-standard-88}, bad: MIGRATE, good: TERMINATE}
- field: scheduling.onHostMaintenance
  must: [MIGRATE]
  when: {machineType: ["*/e2-*"]}
  unless: {scheduling.preemptible: true, scheduling.instanceTerminationAction: set}
  because: e2 instances do not support onHostMaintenance=TERMINATE unless they are preemptible.
  source: chainguard-dev/terraform-infra-common#935
  try: {with: {machineType: zones/us-central1-a/machineTypes/e2-small}, bad: TERMINATE, good: MIGRATE}
- field: minCpuPlatform
  must: unset
  when: {machineType: ["*/e2-*"]}
  says: Setting minimum CPU platform is not supported for the selected machine type {$machine.name}.
  source: report
  try: {with: {machineType: zones/us-central1-a/machineTypes/e2-small}, bad: Intel Skylake, good: null}
- field: disks[].type
  must: {not: [SCRATCH]}
  when: {"disks[].type": [SCRATCH], $machine.localSsdCounts: {most: 1}}
  says: "[{$machine.name}, local-ssd] features are not compatible for creating instance."
  source: hashicorp/terraform-provider-google#8148
  try:
    with: {disks.1.type: SCRATCH}
    vary: machineType
    bad: zones/us-central1-a/machineTypes/e2-small
    good: zones/us-central1-a/machineTypes/n2-standard-2
- field: $localSsds
  must: {among: "$machine.localSsdCounts[]"}
  when: {"disks[].type": [SCRATCH]}
  says: Number of local SSDs for an instance of type {$machine.name} should be one of {$machine.localSsdCounts}, while [{value}] is requested.
  source: report
  try:
    with: {disks.1.type: SCRATCH}
    vary: machineType
    bad: zones/us-central1-a/machineTypes/n2-standard-16
    good: zones/us-central1-a/machineTypes/n2-standard-8
- field: disks[].source->type->name
  must: {listed: "$machine.persistentDisks[]"}
  when: {machineType: {not: ["*/e2-*", "*/n1-*", "*/n2-*"]}}
  unless: {"disks[].source->type->name": ["hyperdisk-*"]}
  says: "{value} disk type cannot be used by {$machine.name} machine type."
  source: report
  try:
    with: {disks.0.initializeParams.diskType: zones/us-central1-a/diskTypes/pd-balanced}
    vary: machineType
    bad: zones/us-central1-a/machineTypes/n4-standard-4
    good: zones/us-central1-a/machineTypes/n2-standard-4
- field: disks.0.architecture
  must: {among: $machine.architecture}
  says: "Invalid resource usage: 'Requested boot disk architecture ({value}) is not compatible with machine type architecture ({$machine.architecture}).'."
  reason: invalidResourceUsage
  source: report
  try:
    vary: machineType
    bad: zones/us-central1-a/machineTypes/t2a-standard-1
    good: zones/us-central1-a/machineTypes/t2d-standard-1
- field: shieldedInstanceConfig.enableSecureBoot
  must: false
  unless: {"disks.0.guestOsFeatures[].type": [UEFI_COMPATIBLE]}
  why: Shielded VM Config can only be set when using a UEFI-compatible disk.
  source: provider compute_instance.html.markdown
  try:
    with: {disks.0.initializeParams.sourceImage: projects/debian-cloud/global/images/debian-9-stretch-v20220621}
    bad: true
    good: false
- field: shieldedInstanceConfig.enableVtpm
  must: false
  unless: {"disks.0.guestOsFeatures[].type": [UEFI_COMPATIBLE]}
  why: Shielded VM Config can only be set when using a UEFI-compatible disk.
  source: provider compute_instance.html.markdown
  try:
    with: {disks.0.initializeParams.sourceImage: projects/debian-cloud/global/images/debian-9-stretch-v20220621}
    bad: true
    good: false
- field: confidentialInstanceConfig.enableConfidentialCompute
  must: false
  when: {machineType: ["*/e2-*", "*/n1-*", "*/n2-*"]}
  why: The machine type does not support Confidential VM.
  source: memory Confidential VM
  try:
    with: {confidentialInstanceConfig.enableConfidentialCompute: true}
    vary: machineType
    bad: zones/us-central1-a/machineTypes/n2-standard-2
    good: zones/us-central1-a/machineTypes/n2d-standard-2
- field: guestAccelerators.0.acceleratorCount
  must: {among: "$machine.cardCounts[]"}
  why: The number of cards must be one of {$machine.cardCounts}.
  source: memory GPU machine types
  try: {with: {guestAccelerators: [{acceleratorType: zones/us-central1-a/acceleratorTypes/nvidia-tesla-t4, acceleratorCount: 1}], scheduling.onHostMaintenance: TERMINATE, machineType: zones/us-central1-a/machineTypes/n1-standard-4}, bad: 3, good: 2}
- field: guestAccelerators.0.acceleratorCount
  must: unset
  when: {guestAccelerators: set, $machine.cpus: {above: $machine.mostCpus}}
  because: At most {$machine.mostCpus} vCPUs can be used along with {value} accelerator cards in an instance.
  source: google/deepvariant#70
  try: {with: {guestAccelerators: [{acceleratorType: zones/us-central1-a/acceleratorTypes/nvidia-tesla-t4, acceleratorCount: 1}], scheduling.onHostMaintenance: TERMINATE, machineType: zones/us-central1-a/machineTypes/n1-standard-64}, bad: 2, good: 4}
- field: machineType
  must: {not: ["*/e2-*", "*/n1-*"]}
  when: {resourcePolicies: set, "resourcePolicies[]->groupPlacementPolicy.collocation": [COLLOCATED]}
  says: Placement policy is not applicable to machine type {$machine.name}.
  source: dstackai/dstack#2591
  try:
    after: [[resourcePolicies, {groupPlacementPolicy.collocation: COLLOCATED}]]
    with: {resourcePolicies: [regions/us-central1/resourcePolicies/plan]}
    bad: zones/us-central1-a/machineTypes/n1-standard-2
    good: zones/us-central1-a/machineTypes/c2-standard-4
- field: scheduling.preemptible
  must: false
  when: {machineType: ["*/a4x-*"]}
  because: Preemptible VMs are not supported for this VM family.
  source: report
  try:
    with: {machineType: zones/us-central1-a/machineTypes/a4x-highgpu-4g, disks.0.initializeParams.sourceImage: projects/debian-cloud/global/images/family/debian-12-arm64}
    bad: true
    good: false
- field: networkInterfaces[].nicType
  must: {not: [GVNIC]}
  unless: {"disks.0.guestOsFeatures[].type": [GVNIC]}
  because: NetworkInterface NicType can only be set to GVNIC on instances with GVNIC GuestOsFeature.
  source: docs Troubleshoot Google Virtual NIC
  try:
    with: {disks.0.initializeParams.sourceImage: projects/debian-cloud/global/images/debian-9-stretch-v20220621}
    bad: GVNIC
    good: VIRTIO_NET
- field: $interfaces
  must: {atMost: $machine.mostInterfaces}
  when: {networkInterfaces.2: set}
  why: An instance can have two network interfaces, or one for each vCPU.
  source: memory Multiple network interfaces
  try:
    after: [[subnetworks, {}], [subnetworks, {name: west, ipCidrRange: "10.11.0.0/24"}]]
    with: {networkInterfaces.1.subnetwork: regions/us-central1/subnetworks/east, networkInterfaces.2.subnetwork: regions/us-central1/subnetworks/west}
    vary: machineType
    bad: zones/us-central1-a/machineTypes/n2-standard-2
    good: zones/us-central1-a/machineTypes/n2-standard-4
- field: disks[].source->type->name
  must: {not: {among: "$machine.lacksHyperdisks[]"}}
  says: "{value} disk type cannot be used by {$machine.name} machine type."
  source: rancher/harvester-cloud#249
  try:
    with: {disks.0.initializeParams.diskType: zones/us-central1-a/diskTypes/hyperdisk-balanced}
    vary: machineType
    bad: zones/us-central1-a/machineTypes/n2-standard-4
    good: zones/us-central1-a/machineTypes/n4-standard-4
