# A subnetwork.
- field: ipCidrRange
  must: {outside: ["10.128.0.0/9"]}
  when: {network->autoCreateSubnetworks: true}
  at: [insert]
  because: Extended subnetworks in auto subnet mode networks cannot overlap with 10.128.0.0/9.
  source: cloudfoundry/bosh-google-cpi-release#238
  try: {with: {network: global/networks/default}, bad: "10.250.0.0/24", good: "10.10.0.0/24"}
- field: ipCidrRange
  must: {outside: ["0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/4"]}
  source: api
  try: {bad: "169.254.1.0/24", good: "100.64.0.0/24"}
- field: ipCidrRange
  must: {prefix: [0, 26]}
  when: {purpose: ["*_MANAGED_PROXY", INTERNAL_HTTPS_LOAD_BALANCER]}
  source: docs Proxy-only subnets
  try: {with: {purpose: REGIONAL_MANAGED_PROXY, role: ACTIVE}, bad: "10.10.0.0/28", good: "10.10.0.0/26"}
- field: role
  must: {not: [ACTIVE]}
  when: {purpose: {among: "$activePurposes[]"}}
  at: [insert]
  why: The network already has an active subnetwork of this purpose in the region.
  source: docs Proxy-only subnets
  try:
    after: [[subnetworks, {purpose: REGIONAL_MANAGED_PROXY, role: ACTIVE}]]
    with: {purpose: REGIONAL_MANAGED_PROXY, role: ACTIVE, name: second, ipCidrRange: "10.11.0.0/24"}
    bad: ACTIVE
    good: BACKUP
- field: logConfig.enable
  must: false
  when: {purpose: [REGIONAL_MANAGED_PROXY]}
  source: api
  try: {with: {purpose: REGIONAL_MANAGED_PROXY, role: ACTIVE}, bad: true, good: false}
- field: logConfig.flowSampling
  must: {between: [0, 1]}
  source: api
  try: {with: {logConfig.enable: true}, bad: 50, good: 0.5}
- field: logConfig.aggregationInterval
  must: unset
  when: {logConfig.enable: [false]}
  at: [insert]
  source: api
  try: {with: {logConfig.aggregationInterval: INTERVAL_1_MIN}, vary: logConfig.enable, bad: false, good: true}
- field: logConfig.filterExpr
  must: unset
  when: {logConfig.enable: [false]}
  at: [insert]
  source: api
  try: {with: {logConfig.filterExpr: "true"}, vary: logConfig.enable, bad: false, good: true}
- field: logConfig.flowSampling
  must: unset
  when: {logConfig.enable: [false]}
  at: [insert]
  source: api
  try: {with: {logConfig.flowSampling: 0.5}, vary: logConfig.enable, bad: false, good: true}
- field: logConfig.metadata
  must: unset
  when: {logConfig.enable: [false]}
  at: [insert]
  source: api
  try: {with: {logConfig.metadata: INCLUDE_ALL_METADATA}, vary: logConfig.enable, bad: false, good: true}
- field: logConfig.metadataFields
  must: unset
  unless: {logConfig.metadata: [CUSTOM_METADATA]}
  at: [insert]
  source: api
  try:
    with: {logConfig.enable: true, logConfig.metadataFields: [src_vpc]}
    vary: logConfig.metadata
    bad: INCLUDE_ALL_METADATA
    good: CUSTOM_METADATA
- field: ipCidrRange
  must: {among: $resource.ipCidrRange}
  at: [patch]
  why: This field cannot be modified.
  source: api
  try: {call: PATCH subnetworks, bad: "10.10.0.0/23", good: "10.10.0.0/24"}
- field: description
  must: {listed: $resource.description}
  at: [patch]
  why: This field cannot be modified.
  source: api
  try: {after: [[subnetworks, {description: old}]], call: PATCH subnetworks, bad: new, good: old}
- field: ipCidrRange
  must: {not: {among: $resource.ipCidrRange}}
  at: [expandIpCidrRange]
  why: The new range must be larger than the old range.
  source: api SubnetworksExpandIpCidrRangeRequest.ipCidrRange
  try: {call: POST subnetworks/expandIpCidrRange, bad: "10.10.0.0/24", good: "10.10.0.0/23"}
- field: ipCidrRange
  must: {apart: "$routes[].destRange"}
  when: {allowSubnetCidrRoutesOverlap: false}
  at: [insert]
  why: It conflicts with a static route of the network.
  source: api Subnetwork.allowSubnetCidrRoutesOverlap
  try:
    after: [[networks, {}], [routes, {network: global/networks/mesh}]]
    with: {ipCidrRange: "10.0.0.0/8"}
    vary: allowSubnetCidrRoutesOverlap
    bad: false
    good: true
- field: secondaryIpRanges[].rangeName
  must: set
  at: [sent]
  reason: required
  says: Required field '{field}' not specified
  source: kubernetes-sigs/cluster-api-provider-gcp#1058
  try: {with: {secondaryIpRanges.0.ipCidrRange: "10.20.0.0/20"}, bad: null, good: pods}
- field: secondaryIpRanges[].rangeName
  must: label
  at: [sent]
  source: api
  try: {with: {secondaryIpRanges.0.ipCidrRange: "10.20.0.0/20"}, bad: Pods, good: pods}
- field: secondaryIpRanges
  must: {distinct: rangeName}
  at: [sent]
  why: Secondary range names must be unique.
  source: api SubnetworkSecondaryRange.rangeName
  try:
    bad: [{rangeName: a, ipCidrRange: "10.20.0.0/20"}, {rangeName: a, ipCidrRange: "10.21.0.0/20"}]
    good: [{rangeName: a, ipCidrRange: "10.20.0.0/20"}, {rangeName: b, ipCidrRange: "10.21.0.0/20"}]
- field: params.resourceManagerTags{}
  must: ["*/*"]
  at: [insert]
  source: api
  try: {bad: {env: prod}, good: {demo/env: prod}}
- field: network->project
  must: {among: $project}
  at: [insert]
  says: "Invalid value for field 'resource.network': '{network}'. Cross project referencing is not allowed for this resource."
  source: memory Shared VPC
  try: {bad: projects/other/global/networks/default, good: global/networks/default}
- field: ipCidrRange
  must: aligned
  at: [sent]
  because: Must be a CIDR address range.
  source: report
  try: {bad: "10.0.1.0/23", good: "10.0.0.0/23"}
- field: secondaryIpRanges[].ipCidrRange
  must: aligned
  at: [sent]
  because: Must be a CIDR address range.
  source: report
  try: {with: {secondaryIpRanges.0.rangeName: pods}, bad: "10.20.1.0/20", good: "10.20.0.0/20"}
- field: secondaryIpRanges[].ipCidrRange
  must: {prefix: [64, 64]}
  when: {"secondaryIpRanges[].ipVersion": [IPV6]}
  at: [sent]
  source: api
  try: {with: {secondaryIpRanges.0: {rangeName: six, ipVersion: IPV6}}, bad: "fd20:1::/56", good: null}
