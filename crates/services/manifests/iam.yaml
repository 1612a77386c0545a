title: Identity and Access Management (IAM)
versions:
  v1:
    methods:
      - '\.serviceAccounts\.(keys\.)?\w+$'
      - 's\.roles\.'
      - '\.workloadIdentityPools\.(?!.*(keys|workloadSources))'
    terraform: [IAM, IAM_BETA]
protos:
  - google/iam/admin/v1/iam.proto
