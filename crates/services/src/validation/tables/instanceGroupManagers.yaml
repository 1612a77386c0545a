# A zonal or regional manager.
- field: baseInstanceName
  must: {matches: "[a-z]([-a-z0-9]{0,57}|[-a-z0-9]{0,51}-#{1,10}(\\[[0-9]{1,10}\\])?)"}
  at: [sent]
  source: api
  try: {with: {targetSize: 0}, bad: Bad_Name, good: "vm-###"}
- field: autoHealingPolicies
  must: {most: 1}
  source: api
  try: {bad: {repeat: 2, of: {initialDelaySec: 60}}, good: {repeat: 1, of: {initialDelaySec: 60}}}
- field: autoHealingPolicies[].initialDelaySec
  must: {between: [0, 3600]}
  source: api
  try: {bad: 3601, good: 3600}
- field: standbyPolicy.initialDelaySec
  must: {between: [0, 3600]}
  source: api
  try: {bad: 3601, good: 3600}
- field: updatePolicy.maxSurge.percent
  must: {between: [0, 100]}
  at: [sent]
  source: api FixedOrPercent.percent
  try: {bad: 500, good: 50}
- field: updatePolicy.maxSurge.fixed
  must: {between: [0, null]}
  at: [sent]
  source: api FixedOrPercent.fixed
  try: {bad: -1, good: 2}
- field: updatePolicy.maxSurge.percent
  must: [0]
  when: {$scope: [regional], targetSize: {between: [0, 9]}}
  unless: {updatePolicy.maxSurge.percent: {among: $old.updatePolicy.maxSurge.percent}}
  why: A percentage needs a group of at least 10 instances.
  source: api InstanceGroupManagerUpdatePolicy.maxSurge
  try: {call: regionManagers, with: {updatePolicy.maxSurge.percent: 20}, vary: targetSize, bad: 2, good: 10}
- field: updatePolicy.maxUnavailable.percent
  must: {between: [0, 100]}
  at: [sent]
  source: api FixedOrPercent.percent
  try: {bad: 500, good: 50}
- field: updatePolicy.maxUnavailable.fixed
  must: {between: [0, null]}
  at: [sent]
  source: api FixedOrPercent.fixed
  try: {bad: -1, good: 2}
- field: updatePolicy.maxUnavailable.percent
  must: [0]
  when: {$scope: [regional], targetSize: {between: [0, 9]}}
  unless: {updatePolicy.maxUnavailable.percent: {among: $old.updatePolicy.maxUnavailable.percent}}
  why: A percentage needs a group of at least 10 instances.
  source: api InstanceGroupManagerUpdatePolicy.maxUnavailable
  try: {call: regionManagers, with: {updatePolicy.maxUnavailable.percent: 20}, vary: targetSize, bad: 2, good: 10}
- field: versions[].targetSize.percent
  must: {between: [0, 100]}
  source: api FixedOrPercent.percent
  try:
    with: {instanceTemplate: null, versions: [{instanceTemplate: global/instanceTemplates/mould}, {name: canary, instanceTemplate: global/instanceTemplates/mould}]}
    vary: versions.1.targetSize.percent
    bad: 101
    good: 50
- field: versions[].instanceTemplate->properties.scheduling.instanceTerminationAction
  must: {not: [DELETE]}
  when: {"versions[].instanceTemplate->properties.scheduling.provisioningModel": [SPOT]}
  because: Spot virtual machines with termination action set to DELETE cannot be used with Managed Instance Groups.
  source: report
  try:
    after: [[instanceTemplates, {}], [instanceTemplates, {name: spot, properties.scheduling: {provisioningModel: SPOT, instanceTerminationAction: DELETE}}]]
    vary: instanceTemplate
    bad: global/instanceTemplates/spot
    good: global/instanceTemplates/mould
- field: updatePolicy.instanceRedistributionType
  must: {not: [PROACTIVE]}
  when: {distributionPolicy.targetShape: [BALANCED, ANY_SINGLE_ZONE]}
  at: [sent]
  source: docs Set a target distribution shape
  try: {call: regionManagers, with: {distributionPolicy.targetShape: BALANCED}, bad: PROACTIVE, good: NONE}
- field: distributionPolicy.zones[].zone
  must: {among: "$old.distributionPolicy.zones[].zone"}
  why: The zones of a group are chosen when it is created.
  source: docs Set a target distribution shape
  try:
    after: [[regionManagers, {distributionPolicy.zones: [{zone: zones/us-central1-a}]}]]
    call: PATCH regionManagers
    bad: zones/us-central1-c
    good: zones/us-central1-a
- field: updatePolicy.replacementMethod
  must: {not: [SUBSTITUTE]}
  when: {"statefulPolicy.preservedState[]": set, updatePolicy.type: [PROACTIVE]}
  source: gcloud api_lib/compute/managed_instance_groups_utils.py
  try:
    with: {statefulPolicy.preservedState.internalIPs.nic0: {autoDelete: NEVER}, updatePolicy.type: PROACTIVE}
    bad: SUBSTITUTE
    good: RECREATE
- field: updatePolicy.instanceRedistributionType
  must: {not: [PROACTIVE]}
  when: {"statefulPolicy.preservedState[]": set}
  why: A stateful regional group must have instance redistribution disabled.
  source: gcloud api_lib/compute/managed_instance_groups_utils.py
  try:
    call: regionManagers
    with: {statefulPolicy.preservedState.internalIPs.nic0: {autoDelete: NEVER}}
    bad: PROACTIVE
    good: NONE
- field: $resource.updatePolicy.instanceRedistributionType
  must: {not: [PROACTIVE]}
  at: [patchPerInstanceConfigs, updatePerInstanceConfigs]
  why: A stateful regional group must have instance redistribution disabled.
  source: gcloud api_lib/compute/managed_instance_groups_utils.py
  try:
    after: [[instanceGroupManagers, {name: herd, baseInstanceName: zonal}]]
    call: "POST {}/updatePerInstanceConfigs"
    with: {perInstanceConfigs: [{name: kept, preservedState: {metadata: {a: b}}}]}
    bad: regionManagers
    good: instanceGroupManagers
- field: instances
  must: unset
  when: {allInstances: true}
  at: [applyUpdatesToInstances]
  source: api InstanceGroupManagersApplyUpdatesRequest.allInstances
  try:
    call: POST instanceGroupManagers/applyUpdatesToInstances
    with: {allInstances: true}
    bad: [zones/us-central1-a/instances/herd-1]
    good: null
- field: $autoscalers[].autoscalingPolicy.mode
  must: ["OFF"]
  when: {$scope: [regional]}
  at: [resize]
  status: 412
  says: Resizing of autoscaled regional managed instance groups is not allowed.
  source: terraform-google-modules/terraform-google-vm#64
  try:
    after: [[regionAutoscalers, {}]]
    call: "POST {}/resize?size=3"
    bad: regionManagers
    good: instanceGroupManagers
- field: versions
  must: {distinct: name}
  source: api
  try:
    with: {instanceTemplate: null, versions: {repeat: 2, of: {name: main, instanceTemplate: global/instanceTemplates/mould}}, versions.1.targetSize.fixed: 1}
    vary: versions.1.name
    bad: main
    good: canary
