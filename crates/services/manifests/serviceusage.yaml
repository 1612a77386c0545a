title: Service Usage
versions:
  v1:
    methods:
      - '\.services\.'
      - '\.operations\.get'
    terraform: [SERVICE_USAGE]
  v1beta1:
    methods:
      - 'generateServiceIdentity'
      - '\.operations\.get'
protos:
  - google/api/serviceusage/v1/serviceusage.proto
