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
  why: Instances with guest accelerators do not support live migration.
  source: memory
  try:
    with: {guestAccelerators: [{acceleratorType: zones/us-central1-a/acceleratorTypes/nvidia-tesla-t4, acceleratorCount: 1}], scheduling.onHostMaintenance: TERMINATE, machineType: zones/us-central1-a/machineTypes/n1-standard-4}
    bad: MIGRATE
    good: TERMINATE
- field: scheduling.onHostMaintenance
  must: [TERMINATE]
  when: {machineType: ["*/h*", "*/x*"], $machine.cannotMigrate: true}
  why: The machine type does not support live migration.
  source: memory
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
  why: Setting minimum CPU platform is not supported for the selected machine type.
  source: memory
  try: {with: {machineType: zones/us-central1-a/machineTypes/e2-small}, bad: Intel Skylake, good: null}
- field: disks[].type
  must: {not: [SCRATCH]}
  when: {machineType: ["*/e2-*"]}
  why: The machine type does not support local SSDs.
  source: provider resource_container_node_pool_test.go
  try:
    with: {disks.1.type: SCRATCH}
    vary: machineType
    bad: zones/us-central1-a/machineTypes/e2-small
    good: zones/us-central1-a/machineTypes/n2-standard-2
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
  why: The boot disk's architecture is not compatible with the machine type's.
  source: memory
  try:
    vary: machineType
    bad: zones/us-central1-a/machineTypes/t2a-standard-1
    good: zones/us-central1-a/machineTypes/t2d-standard-1
- field: shieldedInstanceConfig.enableSecureBoot
  must: false
  unless: {"disks.0.guestOsFeatures[].type": [UEFI_COMPATIBLE]}
  why: Shielded VM Config can only be set when using a UEFI-compatible disk.
  source: memory
  try:
    with: {disks.0.initializeParams.sourceImage: projects/debian-cloud/global/images/debian-9-stretch-v20220621}
    bad: true
    good: false
- field: shieldedInstanceConfig.enableVtpm
  must: false
  unless: {"disks.0.guestOsFeatures[].type": [UEFI_COMPATIBLE]}
  why: Shielded VM Config can only be set when using a UEFI-compatible disk.
  source: memory
  try:
    with: {disks.0.initializeParams.sourceImage: projects/debian-cloud/global/images/debian-9-stretch-v20220621}
    bad: true
    good: false
- field: confidentialInstanceConfig.enableConfidentialCompute
  must: false
  when: {machineType: ["*/e2-*", "*/n1-*", "*/n2-*"]}
  why: The machine type does not support Confidential VM.
  source: memory
  try:
    with: {confidentialInstanceConfig.enableConfidentialCompute: true}
    vary: machineType
    bad: zones/us-central1-a/machineTypes/n2-standard-2
    good: zones/us-central1-a/machineTypes/n2d-standard-2
