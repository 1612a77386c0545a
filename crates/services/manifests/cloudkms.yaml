title: Cloud Key Management Service (KMS)
must_be_enabled: true
versions:
  v1:
    methods:
      - '\.keyRings\.(?!importJobs)'
    terraform: [KMS]
protos:
  - google/cloud/kms/v1/service.proto
