title: Network Security
must_be_enabled: true
versions:
  v1:
    methods: &methods
      - '\.(addressGroups|backendAuthenticationConfigs|securityProfile\w+|\w+TlsPolicies|gatewaySecurityPolicies)\.'
      - '\.mirroring\w+\.'
      - 'operations\.get'
    terraform: [NETWORK_SECURITY]
  v1beta1:
    methods: *methods
