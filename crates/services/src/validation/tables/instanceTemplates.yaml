# An instance template. See also `instanceProperties`.
- field: properties.disks[].initializeParams.diskType
  must: {not: ["*/*"]}
  because: DiskType '{value}' must be a valid resource name (not an url).
  source: ansible-collections/google.cloud#516
  try: {bad: zones/us-central1-a/diskTypes/pd-ssd, good: pd-ssd}
- field: properties.guestAccelerators[].acceleratorType
  must: {not: ["*/*"]}
  because: Accelerator type '{value}' must be a valid resource name (not an url).
  source: report
  try: {bad: zones/us-central1-a/acceleratorTypes/nvidia-tesla-t4, good: nvidia-tesla-t4}
- field: properties.networkInterfaces
  must: {distinct: subnetwork}
  says: "Invalid value for field '{field}': ''. Subnetworks must be distinct for NICs in the same instance."
  source: report
  try: {bad: {repeat: 2, of: {subnetwork: regions/us-central1/subnetworks/default}}, good: [{}]}
- field: properties.disks[].autoDelete
  must: false
  when: {"properties.disks[].mode": [READ_ONLY], "properties.disks[].source": set}
  why: A disk that is attached read-only cannot be deleted automatically.
  source: GoogleCloudPlatform/cloud-foundation-fabric#890
  try: {with: {properties.disks.1: {source: slab, mode: READ_ONLY}}, vary: properties.disks.1.autoDelete, bad: true, good: false}
