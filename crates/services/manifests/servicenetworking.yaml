title: Service Networking
must_be_enabled: true
versions:
  v1:
    methods:
      - '\.connections\.'
      - 'operations\.get'
    terraform: [SERVICE_NETWORKING]
