title: Certificate Manager
must_be_enabled: true
versions:
  v1:
    methods:
      - '\.(certificates|certificateMaps|dnsAuthorizations|trustConfigs)\.'
      - 'operations\.get'
    terraform: [CERTIFICATE_MANAGER]
