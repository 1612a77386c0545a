# A node pool's `config.kubeletConfig`.
- field: podPidsLimit
  must: {between: [1024, 4194303]}
  says: "Invalid podPidsLimit : value must be 1024 <= podPidsLimit <= 4194304."
  source: api
  try: {bad: 4194304, good: 4194303}
- field: containerLogMaxFiles
  must: {between: [2, 10]}
  source: api
  try: {bad: 11, good: 10}
- field: containerLogMaxWorkers
  must: {between: [1, 10]}
  source: api
  try: {bad: 11, good: 10}
- field: imageGcHighThresholdPercent
  must: {between: [10, 85]}
  source: api
  try: {bad: 86, good: 85}
- field: imageGcLowThresholdPercent
  must: {between: [10, 85]}
  source: api
  try: {bad: 9, good: 10}
- field: imageGcHighThresholdPercent
  must: {above: imageGcLowThresholdPercent}
  source: api
  try: {with: {imageGcLowThresholdPercent: 50}, bad: 50, good: 51}
- field: maxParallelImagePulls
  must: {between: [2, 5]}
  source: api
  try: {bad: 6, good: 5}
- field: evictionMaxPodGracePeriodSeconds
  must: {between: [0, 300]}
  source: api
  try: {bad: 301, good: 300}
- field: containerLogMaxSize
  must: {between: ["10Mi", "500Mi"]}
  source: api
  try: {bad: "1Gi", good: "500Mi"}
- field: containerLogMonitorInterval
  must: {between: ["3s", "300s"]}
  source: api
  try: {bad: "301s", good: "300s"}
- field: cpuCfsQuotaPeriod
  must: {between: ["1ms", "1s"]}
  source: api
  try: {bad: "9h", good: "100ms"}
- field: cpuManagerPolicy
  must: [none, static]
  source: api
  try: {bad: bogus, good: static}
- field: crashLoopBackOff.maxContainerRestartPeriod
  must: {between: ["1s", "300s"]}
  source: api
  try: {bad: "301s", good: "300s"}
- field: imageMinimumGcAge
  must: {between: ["0s", "2m"]}
  source: api
  try: {bad: "3m", good: "2m"}
- field: imageMaximumGcAge
  must: {between: ["0s", null]}
  source: api
  try: {bad: soon, good: "2h45m"}
- field: imageMaximumGcAge
  must: {above: imageMinimumGcAge}
  unless: {imageMaximumGcAge: ["0s"]}
  source: api
  try: {with: {imageMinimumGcAge: "90s"}, bad: "1m", good: "0s"}
- field: memoryManager.policy
  must: {matches: "(?i)none|static"}
  source: api
  try: {bad: dynamic, good: Static}
- field: topologyManager.policy
  must: [none, restricted, best-effort, single-numa-node]
  source: api
  try: {bad: strict, good: restricted}
- field: topologyManager.scope
  must: [container, pod]
  source: api
  try: {bad: node, good: pod}
- field: allowedUnsafeSysctls[]
  must: ["kernel.shm*", "kernel.msg*", "kernel.sem*", "fs.mqueue.*", "net.*"]
  source: api
  try: {bad: vm.swappiness, good: "net.*"}
- field: evictionMinimumReclaim[]
  must: {between: ["0%", "10%"]}
  source: api EvictionMinimumReclaim
  try: {vary: evictionMinimumReclaim.pidAvailable, bad: "11%", good: "10%"}
- field: evictionSoftGracePeriod[]
  must: {between: ["0s", null]}
  source: api EvictionGracePeriod
  try: {vary: evictionSoftGracePeriod.pidAvailable, bad: "-1s", good: "10s"}
- field: evictionSoft.imagefsAvailable
  must: {between: ["15%", "50%"]}
  source: api
  try: {with: {evictionSoftGracePeriod.imagefsAvailable: "30s"}, bad: "14%", good: "15%"}
- field: evictionSoft.imagefsInodesFree
  must: {between: ["5%", "50%"]}
  source: api
  try: {with: {evictionSoftGracePeriod.imagefsInodesFree: "30s"}, bad: "4%", good: "5%"}
- field: evictionSoft.nodefsAvailable
  must: {between: ["10%", "50%"]}
  source: api
  try: {with: {evictionSoftGracePeriod.nodefsAvailable: "30s"}, bad: "9%", good: "10%"}
- field: evictionSoft.nodefsInodesFree
  must: {between: ["5%", "50%"]}
  source: api
  try: {with: {evictionSoftGracePeriod.nodefsInodesFree: "30s"}, bad: "4%", good: "5%"}
- field: evictionSoft.pidAvailable
  must: {between: ["10%", "50%"]}
  source: api
  try: {with: {evictionSoftGracePeriod.pidAvailable: "30s"}, bad: "9%", good: "10%"}
- field: evictionSoft.memoryAvailable
  must: {between: ["100Mi", null]}
  source: api
  try: {with: {evictionSoftGracePeriod.memoryAvailable: "30s"}, bad: "99Mi", good: "100Mi"}
