title: IAM Service Account Credentials
versions:
  v1:
    methods:
      - '\.generateAccessToken'
    terraform: [IAM_CREDENTIALS]
protos:
  - google/iam/credentials/v1/iamcredentials.proto
