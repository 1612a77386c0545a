# A zonal or regional disk, also one that an instance makes.
- field: accessMode
  must: unset
  when: {type: ["*/pd-*"]}
  unless: {accessMode: [READ_WRITE_SINGLE]}
  at: [sent]
  source: api
  try: {with: {type: zones/us-central1-a/diskTypes/pd-ssd}, bad: READ_ONLY_MANY, good: null}
- field: physicalBlockSizeBytes
  must: [0, 4096, 16384]
  source: api
  try: {bad: 512, good: 4096}
- field: sizeGb
  must: {between: [0, null]}
  at: [sent]
  source: api
  try: {bad: -1, good: 1}
- field: sourceStorageObject
  must: ["*.tar.gz", "*vmdk"]
  source: api
  try: {bad: "gs://b/disk.iso", good: "gs://b/disk.tar.gz"}
- field: sourceMachineImageDiskDeviceName
  must: unset
  when: {sourceMachineImage: unset}
  source: api
  try: {bad: boot, good: null}
- field: diskEncryptionKey.kmsKeyName
  must: existing
  at: [sent]
  strict: true
  source: api
  try: {bad: projects/demo/locations/us-central1/keyRings/r/cryptoKeys/k, good: null}
