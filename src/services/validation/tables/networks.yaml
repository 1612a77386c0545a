# A network.
- field: mtu
  must: {between: [1300, 8896]}
  source: api
  try: {bad: 8897, good: 8896}
- field: internalIpv6Range
  must: {within: ["fd20::/20"]}
  at: [sent]
  source: api
  try: {with: {enableUlaInternalIpv6: true}, bad: "fd00:1:2::/48", good: "fd20:1:2::/48"}
- field: internalIpv6Range
  must: {prefix: [48, 48]}
  at: [sent]
  source: api
  try: {with: {enableUlaInternalIpv6: true}, bad: "fd20:1:2::/64", good: "fd20:1:2::/48"}
- field: IPv4Range
  must: cidr
  at: [sent]
  source: api
  try: {bad: banana, good: null}
- field: routingConfig.bgpAlwaysCompareMed
  must: false
  when: {routingConfig.bgpBestPathSelectionMode: [LEGACY]}
  because: Field bgp_always_compare_med is not supported for LEGACY BGP Best Path Selection algorithm.
  source: provider resource_compute_network_test.go
  try: {bad: true, good: false}
