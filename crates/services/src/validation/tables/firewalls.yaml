# A firewall rule.
- field: priority
  must: {between: [0, 65535]}
  source: api
  try: {bad: 65536, good: 65535}
- field: sourceRanges[]
  must: cidr
  source: api
  try: {bad: banana, good: "10.0.0.0/8"}
- field: destinationRanges[]
  must: cidr
  source: api
  try: {bad: banana, good: "10.0.0.0/8"}
- field: sourceTags[]
  must: label
  source: api Tags.items
  try: {bad: Web, good: web}
- field: targetTags[]
  must: label
  source: api Tags.items
  try: {bad: Web, good: web}
- field: sourceTags
  must: unset
  when: {direction: [EGRESS]}
  source: api Firewall.direction
  try: {with: {direction: EGRESS}, bad: [web], good: null}
- field: sourceServiceAccounts
  must: unset
  when: {sourceTags: set}
  source: api
  try: {with: {sourceTags: [web]}, bad: ["app@demo.iam.gserviceaccount.com"], good: null}
- field: sourceServiceAccounts
  must: unset
  when: {targetTags: set}
  source: api
  try: {with: {targetTags: [web]}, bad: ["app@demo.iam.gserviceaccount.com"], good: null}
- field: targetServiceAccounts
  must: unset
  when: {sourceTags: set}
  source: api
  try: {with: {sourceTags: [web]}, bad: ["app@demo.iam.gserviceaccount.com"], good: null}
- field: targetServiceAccounts
  must: unset
  when: {targetTags: set}
  source: api
  try: {with: {targetTags: [web]}, bad: ["app@demo.iam.gserviceaccount.com"], good: null}
- field: logConfig.metadata
  must: unset
  when: {logConfig.enable: [false]}
  at: [insert]
  source: api
  try: {with: {logConfig.metadata: INCLUDE_ALL_METADATA}, vary: logConfig.enable, bad: false, good: true}
- field: network->project
  must: {among: $project}
  at: [insert]
  says: "Invalid value for field 'resource.network': '{network}'. Cross project referencing is not allowed for this resource."
  source: report
  try: {bad: projects/other/global/networks/default, good: global/networks/default}
- field: params.resourceManagerTags{}
  must: ["*/*"]
  at: [insert]
  source: api
  try: {bad: {env: prod}, good: {demo/env: prod}}
- field: allowed
  must: set
  unless: {denied: set}
  why: Exactly one of allowed or denied must be specified.
  source: gcloud compute firewall-rules create
  try: {bad: null, good: [{IPProtocol: udp}]}
- field: sourceServiceAccounts
  must: unset
  when: {direction: [EGRESS]}
  source: memory VPC firewall rules
  try: {with: {direction: EGRESS}, bad: ["app@demo.iam.gserviceaccount.com"], good: null}
- field: sourceRanges[]
  must: {not: ["*:*"]}
  when: {"$own.sourceRanges[]": ["*.*"]}
  reason: badRequest
  says: Mixture of IPv4 and IPv6 in the same rule is not allowed.
  source: report
  try: {with: {sourceRanges: ["10.0.0.0/8"]}, vary: sourceRanges.1, bad: "::/0", good: "0.0.0.0/0"}
- field: destinationRanges[]
  must: {not: ["*:*"]}
  when: {"$own.destinationRanges[]": ["*.*"]}
  reason: badRequest
  says: Mixture of IPv4 and IPv6 in the same rule is not allowed.
  source: report
  try: {with: {direction: EGRESS, destinationRanges: ["10.0.0.0/8"]}, vary: destinationRanges.1, bad: "::/0", good: "0.0.0.0/0"}
