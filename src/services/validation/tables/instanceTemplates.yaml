# An instance template. See also `instanceProperties`.
- field: properties.disks[].initializeParams.diskType
  must: {not: ["*/*"]}
  because: DiskType '{value}' must be a valid resource name (not an url).
  source: ansible-collections/google.cloud#516
  try: {bad: zones/us-central1-a/diskTypes/pd-ssd, good: pd-ssd}
